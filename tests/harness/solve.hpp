// Runs jobs inside the test program.
#pragma once

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <span>

#include "harness/result.hpp"
#include "integrate/task.hpp"

template <class T>
struct doctest::StringMaker<std::vector<T>> {
  static String convert(const std::vector<T>& values) {
    return fmt::format("{:.300}", fmt::format("{}", values)).c_str();
  }
};

// Checks that a text has a part, and shows both if it has not.
#define CHECK_CONTAINS(whole, part)                 \
  do {                                              \
    const std::string said = whole;                 \
    INFO(said, " should have ", std::string(part)); \
    CHECK(said.find(part) != std::string::npos);    \
  } while (false)

namespace gpusolve::testing {

using std::numbers::pi;
using namespace std::complex_literals;

// "cpu" or "gpu"
std::string& device_name();

// A job's text, and changes to it as --set takes them.
struct Job {
  std::string text;
  Names settings = {};
  std::filesystem::path folder = {};  // of its input files

  Job with(const Names& more) const;
  Document document() const;
};

// u_t = a u_xx on a ring, from sin(x).
Job heat_job();
// The same between two walls at 0 and pi.
Job rod_job();

// u_t = -a u with no grid, from 1, in chosen steps.
Job decay_job();

// Ways to run a job that must not change its result.
struct Tweaks {
  std::function<Plan(const Program&, Plan)> plan = nullptr;
  Pace pace = {};
  int devices = 1;
};

// `select` is given the number of runs.
Outcome solve_into(const std::filesystem::path& path, const Job& job, const Tweaks& tweaks = {},
                   const std::function<Selection(long long)>& select = nullptr);
Result solve(const Job& job, const Tweaks& tweaks = {});

// The message of the Refusal that the work ends in, or "accepted".
std::string refusal_of(const std::function<void()>& work);
std::string refusal_of(const Job& job);

// From the errors at two sizes of step or cell, of which the second is half the first.
inline double order_of(double coarse, double fine) { return std::log2(coarse / fine); }

// From the errors with this step and with half of it.
double order_in_time(const Job& job, double step, const Exact& exact, const std::string& field = "u");
// From the errors with this many cells and with twice as many.
double order_in_space(const Job& job, int cells, bool periodic, const Exact& exact,
                      const std::string& field = "u");

}  // namespace gpusolve::testing

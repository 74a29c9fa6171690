// Runs jobs inside the test program.
#pragma once

#include <doctest/doctest.h>
#include <fmt/ranges.h>

#include <cmath>
#include <numbers>
#include <span>

#include "harness/result.hpp"
#include "integrate/sweep/batch.hpp"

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

// "cpu" or "gpu"
std::string& device_name();

// A job's text, and changes to it as --set takes them.
struct Job {
  std::string text;
  Names settings = {};

  Job with(const Names& more) const;
  Document document() const;
};

// u_t = a u_xx on a ring, from sin(x).
Job heat_job();
// The same between two walls at 0 and pi.
Job rod_job();

// Ways to run a job that must not change its result.
struct Tweaks {
  std::function<Plan(const Program&, Plan)> plan = nullptr;
  std::function<void(Campaign&)> campaign = nullptr;
};

Result solve(const Job& job, const Tweaks& tweaks = {});

// The message of the Refusal that the work ends in, or "accepted".
std::string refusal_of(const std::function<void()>& work);
std::string refusal_of(const Job& job);

// From the errors at two sizes of step or cell, of which the second is half the first.
inline double order_of(double coarse, double fine) { return std::log2(coarse / fine); }

}  // namespace gpusolve::testing

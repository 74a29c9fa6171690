// How a linear solver is timed. ../krylov.py describes the method and the case's files.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>

#include "case.hpp"

namespace bench {

struct KrylovAnswer {
  double seconds;
  double residual;

  void write_to(const Case& input) const {
    input.write("seconds", {seconds});
    input.write("residual", {residual});
  }
};

// After limit(iterations), a Solver's solve() takes that many from a zero guess and returns when they are
// done.
template <class Solver>
double median_seconds(Solver& solver, int iterations) {
  solver.limit(iterations);
  solver.solve();
  std::array<double, 5> samples;
  for (double& seconds : samples) {
    const auto start = std::chrono::steady_clock::now();
    solver.solve();
    seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  }
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

template <class Solver>
KrylovAnswer time_iteration(Solver&& solver, const Case& input) {
  const int few = input.count("few");
  const int many = input.count("many");
  // The long solves come first, to raise the clocks.
  const double long_seconds = median_seconds(solver, many);
  const double short_seconds = median_seconds(solver, few);
  return {(long_seconds - short_seconds) / (many - few), solver.residual_norm()};
}

}  // namespace bench

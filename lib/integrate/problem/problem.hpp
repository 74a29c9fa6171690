// An "integrate" job, read and checked.
#pragma once

#include <memory>

#include "integrate/problem/governing.hpp"
#include "integrate/problem/schedule.hpp"
#include "job/document.hpp"
#include "job/parameters.hpp"

namespace gpusolve {

enum class Integrator { kSpectral, kCrankNicolson, kRk4 };

constexpr int kMostSpectralPoints = 8192;
constexpr int kMostDifferencePoints = 16384;

struct Problem {
  std::unique_ptr<Graph> graph = std::make_unique<Graph>();
  Integrator integrator = Integrator::kSpectral;
  bool single = false;
  Grid grid;
  Walls walls;
  Expr rate, initial;
  std::vector<Named> parameters, saves, measures;
  Names unused_parameters;
  Sweep sweep;
  Schedule schedule;

  int scalar_bytes() const { return single ? 4 : 8; }
};

Problem read_problem(const Document& document);

}  // namespace gpusolve

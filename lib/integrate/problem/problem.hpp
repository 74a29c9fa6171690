// An "integrate" job, read and checked.
#pragma once

#include <memory>

#include "integrate/problem/boundary.hpp"
#include "integrate/problem/method.hpp"
#include "integrate/problem/schedule.hpp"
#include "job/document.hpp"
#include "job/parameters.hpp"

namespace gpusolve {

struct Problem {
  std::unique_ptr<Graph> graph = std::make_unique<Graph>();
  Method method;
  bool single = false;
  Grid grid;
  Unknowns unknowns;
  Components components;
  Walls walls;
  std::vector<Named> parameters, saves, measures;
  std::optional<Expr> stop_when;
  Names unused_parameters;
  Sweep sweep;
  Schedule schedule;
  Inputs inputs;

  int scalar_bytes() const { return single ? 4 : 8; }
  int fields() const { return static_cast<int>(components.size()); }
  bool is_noisy() const;
  // The expression with each time derivative replaced by its equation, less any noise.
  Expr with_rates(Expr expr) const;
};

// The real numbers in one value of each.
Exprs parts_of(const std::vector<Named>& named);

Problem read_problem(const Document& document);

}  // namespace gpusolve

// The values of the fields past a wall, from a polynomial through the points next to it.
#pragma once

#include "integrate/problem/problem.hpp"

namespace gpusolve {

// The place of the point `distance` cells inside a wall, as Op::kNearWall counts.
inline int place_inside(int side, int distance) { return side == 0 ? distance : -1 - distance; }

class Ghosts {
 public:
  // For the equations. The polynomial meets the boundary conditions, and its degree makes the stencils next
  // to a wall one order less accurate than the others. That keeps the order of the solution, and unlike the
  // full order it is stable for waves.
  explicit Ghosts(const Problem& problem) : problem_(problem) {}
  // For what is only observed: a polynomial of this degree through the points alone.
  Ghosts(const Problem& problem, int degree) : problem_(problem), degree_(degree) {}

  // `distance` cells past the wall, in terms of Op::kNearWall.
  Expr operator()(int component, int side, int distance);

 private:
  using Polynomial = std::vector<Expr>;  // in the distance inside the wall, from the constant term up

  void fit(int unknown, int side);

  const Problem& problem_;
  std::optional<int> degree_;
  std::map<std::pair<int, int>, Polynomial> fitted_;  // by component and side
};

}  // namespace gpusolve

#include "integrate/problem/grid.hpp"

#include <limits>

#include "equation/arithmetic.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

constexpr int kFewestPoints = 8;
constexpr int kMostPoints = 1 << 20;

Expr sum(Expr term) { return reduce(Op::kSum, term); }

Expr is_end(const Grid& grid, Expr index) { return equal(index, 0) + equal(index, grid.points - 1); }

Expr wrapped(const Grid& grid, Expr index) {
  return grid.periodic ? call("mod", {index, index.number(grid.points)}) : index;
}

Expr clamped(Expr value, double low, double high) {
  return call("min", {call("max", {value, value.number(low)}), value.number(high)});
}

Expr integral(const Grid& grid, Expr f) { return grid.spacing() * sum(grid.cell_share() * f); }

// The sum of weights[m] times f at the index first + m.
Expr weighted_values(const Grid& grid, Expr f, Expr first, const Exprs& weights) {
  Expr term = f.number(0);
  for (int m = 0; m < std::ssize(weights); ++m) {
    term = ifelse(equal(grid.index(), wrapped(grid, first + m)), weights[m] * f, term);
  }
  return sum(term);
}

// Lagrange interpolation. Outside a grid with walls there is no value.
Expr value_at(const Grid& grid, int nodes, Expr f, Expr x) {
  if (x.needs(kPointwise))
    throw ExpressionFault{"the second argument of 'at' must be one position, not one for each point"};
  const Expr place = (x - grid.left) / grid.spacing();
  const Expr centred = call("floor", {place}) - (0.5 * nodes - 1);
  const Expr first = grid.periodic ? centred : clamped(centred, 0, grid.points - nodes);
  Exprs weights(nodes, f.number(1));
  for (int m = 0; m < nodes; ++m) {
    for (int other = 0; other < nodes; ++other) {
      if (other != m) weights[m] = weights[m] * ((place - first - other) / (m - other));
    }
  }
  const Expr outside = call("abs", {place - (grid.periodic ? place : clamped(place, 0, grid.cells()))});
  return ifelse(less(outside, f.number(1e-9)), weighted_values(grid, f, first, weights),
                f.number(std::numeric_limits<double>::quiet_NaN()));
}

// The top of the parabola through the largest value and its neighbours.
Expr position_of_max(const Grid& grid, Expr f) {
  const Expr peak = reduce(Op::kIndexOfMax, f);
  const Expr one = f.number(1);
  const Expr slope = weighted_values(grid, f, peak - 1, {-one, f.number(0), one});
  const Expr bend = weighted_values(grid, f, peak - 1, {-one, f.number(2), -one});
  Expr shift = ifelse(less(f.number(0), bend), 0.5 * slope / bend, f.number(0));
  if (!grid.periodic) shift = ifelse(is_end(grid, peak), f.number(0), shift);
  return grid.position(wrapped(grid, peak + shift));
}

}  // namespace

Expr Grid::length() const { return right - left; }

Expr Grid::spacing() const { return length() / cells(); }

Expr Grid::cell_share() const { return periodic ? left.number(1) : 1 - 0.5 * is_end(*this, index()); }

// With one division at the end, the point meant to be at 0.3 is the number 0.3, as a test such as x < 0.3
// needs.
Expr Grid::position(Expr at) const {
  const Expr x = ifelse(equal(at, 0), left, ((cells() - at) * left + at * right) / cells());
  return periodic ? x : ifelse(equal(at, cells()), right, x);
}

Expr Grid::on_points(Expr expr) const {
  return substitute(expr, left->graph->leaf(Op::kPosition), position(index()));
}

Grid read_grid(const Entry& entry, bool periodic, Scope& scope) {
  entry.allow_keys({"points", "x"}, {"y", "z", "basis", "geometry", "mesh"});
  const Entry ends = entry["x"];
  if (ends.size() > 2)
    ends.refuse("expected the two ends, [left, right]; uneven meshes are not supported yet");
  if (ends.size() < 2) ends.refuse("expected the two ends, [left, right]");
  const auto end = [&](int side) { return as_datum(ends.item(side).expression(scope, kRunContext)); };
  return {static_cast<int>(entry["points"].whole_number(scope, kFewestPoints, kMostPoints)), periodic, end(0),
          end(1)};
}

void add_grid_functions(Scope& scope, const Grid& grid, int nodes) {
  const auto add_linear = [&](const char* name, const std::function<Expr(Expr)>& map) {
    scope.add_function(name, 1, [map](const Quantities& a) { return a[0].by_parts(map); });
  };
  const auto add_real = [&](const char* name, const std::function<Expr(Expr)>& map) {
    scope.add_function(name, 1, [name, map](const Quantities& a) { return map(real_for(name, a[0])); });
  };
  add_linear("mean", [=](Expr f) { return sum(f) / grid.points; });
  add_linear("integral", [=](Expr f) { return integral(grid, f); });
  add_real("max", [](Expr f) { return reduce(Op::kMax, f); });
  add_real("min", [](Expr f) { return -reduce(Op::kMax, -f); });
  add_real("argmax", [=](Expr f) { return position_of_max(grid, f); });
  scope.add_function("at", 2, [=](const Quantities& a) {
    return a[0].by_parts(
        [&](Expr f) { return value_at(grid, nodes, f, real_for("the position in 'at'", a[1])); });
  });
}

}  // namespace gpusolve

#include "integrate/codegen/jacobian.hpp"

#include <limits>

#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// Newton's method needs no exact Jacobian, so an entry that is not finite, as that of sqrt(u) at 0, is left
// out.
Expr finite_or_zero(Expr entry) {
  const auto is_singular = [](Expr part) {
    return (part.is(Op::kDivide) && part[1].needs(kOnField)) ||
           (is_call(part, "pow") && part.needs(kOnField));
  };
  if (!contains(entry, is_singular)) return entry;
  return ifelse(less(call("abs", {entry}), entry.number(std::numeric_limits<double>::infinity())), entry,
                entry.number(0));
}

}  // namespace

int band_radius(const std::vector<Rows>& rates) {
  int radius = 0;
  for (const Rows& rows : rates) {
    radius = std::max(radius, reach_of({rows.inside}).radius);
    for (const auto& [place, row] : rows.near_walls) {
      for (const Expr part : nodes_outside_reductions(row)) {
        if (part.is(Op::kNearWall)) radius = std::max(radius, std::abs(part->n - place));
      }
    }
  }
  return radius;
}

Exprs jacobian_of(const std::vector<Rows>& rates, int radius) {
  Exprs entries;
  for (int offset = -radius; offset <= radius; ++offset) {
    for (const Rows& rows : rates) {
      for (int field = 0; field < std::ssize(rates); ++field)
        entries.push_back(finite_or_zero(by_neighbour(rows, field, offset).joined()));
    }
  }
  return entries;
}

Exprs sawtooth_decay(const std::vector<Rows>& rates, int radius) {
  Exprs decays;
  for (int field = 0; field < std::ssize(rates); ++field) {
    Expr decay = rates[field].inside.number(0);
    for (int offset = -radius; offset <= radius; ++offset)
      decay = decay + (offset % 2 == 0 ? -1 : 1) *
                          finite_or_zero(by_neighbour({rates[field].inside, {}}, field, offset).inside);
    decays.push_back(reduce(Op::kMax, decay));
  }
  return decays;
}

}  // namespace gpusolve

#include "integrate/codegen/stencils.hpp"

#include <algorithm>

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// A shift counts half cells.
class Stencils {
 public:
  explicit Stencils(const Grid& grid)
      : grid_(grid), graph_(*grid.left->graph), per_cell_(1 / grid.spacing()) {}

  Expr at(Expr expr, int shift) {
    const std::pair key(expr, expr.needs(kPointwise) ? shift : 0);
    if (const auto found = done_.find(key); found != done_.end()) return found->second;
    const Expr result = lower(expr, key.second);
    return done_[key] = result;
  }

 private:
  Expr lower(Expr expr, int shift) {
    switch (expr->op) {
      case Op::kField:
        return shift % 2 == 0 ? graph_.leaf(Op::kNeighbour, shift / 2)
                              : 0.5 * (at(expr, shift - 1) + at(expr, shift + 1));
      case Op::kIndex: return index(shift);
      case Op::kPosition: return grid_.position(index(shift));
      case Op::kDerivative: return derivative(expr[0], expr->n, shift);
      default: break;
    }
    Exprs operands;
    for (const Expr operand : expr->operands) operands.push_back(at(operand, shift));
    return with_operands(expr, operands);
  }

  Expr index(int shift) const {
    const Expr shifted = grid_.index() + 0.5 * shift;
    return grid_.periodic && shift != 0 ? call("mod", {shifted, graph_.number(grid_.points)}) : shifted;
  }

  // The difference of the given order, over cells, centred on `shift`.
  Expr difference(Expr f, int order, int shift) {
    if (order == 0) return at(f, shift);
    if (order == 1 && f.is(Op::kField) && shift % 2 != 0)
      return graph_.leaf(Op::kDifference, (shift - 1) / 2);
    return difference(f, order - 1, shift + 1) - difference(f, order - 1, shift - 1);
  }

  Expr derivative(Expr f, int order, int shift) {
    const Expr scale = power(per_cell_, order);
    const bool is_flux = contains(f, [](Expr part) { return part.is(Op::kDerivative) && part->n % 2 == 1; });
    if ((order + shift) % 2 == 0 || (is_flux && order % 2 == 1)) return scale * difference(f, order, shift);
    return 0.5 * scale * (difference(f, order, shift + 1) + difference(f, order, shift - 1));
  }

  const Grid& grid_;
  Graph& graph_;
  Expr per_cell_;
  std::map<std::pair<Expr, int>, Expr> done_;
};

}  // namespace

Expr with_stencils(Expr expr, const Grid& grid) { return Stencils(grid).at(expr, 0); }

int stencil_radius(Expr expr) {
  int radius = 0;
  for (const Expr part : nodes_of({expr})) {
    if (part.is(Op::kNeighbour) || part.is(Op::kDifference)) radius = std::max(radius, std::abs(part->n));
    if (part.is(Op::kDifference)) radius = std::max(radius, part->n + 1);
  }
  return radius;
}

Expr by_neighbour(Expr expr, int offset) {
  return differentiate(expr, [offset](Expr leaf) {
    if (leaf.is(Op::kDifference)) return leaf->n + 1 == offset ? 1 : leaf->n == offset ? -1 : 0;
    return leaf.is(Op::kNeighbour) && leaf->n == offset ? 1 : 0;
  });
}

}  // namespace gpusolve

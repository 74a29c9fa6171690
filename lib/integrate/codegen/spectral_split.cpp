#include "integrate/codegen/spectral_split.hpp"

#include <algorithm>
#include <numeric>

#include "equation/calculus.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

using SymbolMatrix = std::vector<std::vector<Symbol>>;

// u^p u_x = (u^(p+1))_x / (p+1) takes one transform fewer, and conserves the mean.
std::optional<std::pair<Expr, double>> as_derivative_of_power(Expr atom) {
  struct Powers {
    double field = 0, slope = 0;
  };
  std::map<Expr, Powers> powers;
  std::optional<Expr> field;
  for (const Expr part : nodes_of({atom}, [](Expr expr) { return expr.is(Op::kMultiply); })) {
    if (part.is(Op::kMultiply)) {
      powers[part] = {powers[part[0]].field + powers[part[1]].field,
                      powers[part[0]].slope + powers[part[1]].slope};
      continue;
    }
    if (!field) field = under_operator(part);
    if (!field->is(Op::kField) || (part != *field && part != x_derivative(*field, 1))) return std::nullopt;
    powers[part] = part == *field ? Powers{1, 0} : Powers{0, 1};
  }
  if (powers[atom].slope != 1) return std::nullopt;
  return std::pair(x_derivative(power(*field, powers[atom].field + 1), 1), powers[atom].field + 1);
}

void split_rate(Expr rate, std::vector<Symbol>& row, OperatorTerms& nonlinear) {
  const Expr stand_in = rate->graph->field_leaf(Op::kField, 0);
  // Sorted by operator, so that equal entries are the same expression.
  std::map<std::pair<Expr, int>, Expr> linear;
  for (auto [key, coefficient] : collect_terms(rate, ~kRunConstant)) {
    Expr atom = key;
    if (is_linear_atom(atom)) {
      linear[{applied_to(atom, stand_in), under_operator(atom)->field}] = coefficient;
      continue;
    }
    if (const auto derivative = as_derivative_of_power(under_operator(atom))) {
      atom = applied_to(atom, derivative->first);
      coefficient = coefficient / derivative->second;
    }
    add_term(nonlinear[applied_to(atom, stand_in)], under_operator(atom), coefficient);
  }
  std::erase_if(nonlinear, [](const auto& group) { return group.second.empty(); });
  for (const auto& [place, coefficient] : linear)
    row[place.second] = row[place.second] + Quantity(coefficient) * symbol_of(place.first);
}

bool cancels(const Symbol& sum) {
  return collect_terms(sum.re, kAnything).empty() && collect_terms(sum.im, kAnything).empty();
}

std::vector<LinearBlock> blocks_of(const SymbolMatrix& matrix) {
  std::vector<int> block_of(matrix.size());
  std::iota(block_of.begin(), block_of.end(), 0);
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      const int joining = block_of[j];
      if (!matrix[i][j].is_zero()) std::ranges::replace(block_of, joining, int{block_of[i]});
    }
  }
  std::vector<LinearBlock> blocks(matrix.size());
  for (int field = 0; field < std::ssize(matrix); ++field) blocks[block_of[field]].members.push_back(field);
  std::erase_if(blocks, [](const LinearBlock& block) { return block.members.empty(); });
  for (LinearBlock& block : blocks) {
    for (const int i : block.members) {
      for (const int j : block.members) block.entries.push_back(matrix[i][j]);
    }
  }
  return blocks;
}

}  // namespace

bool LinearBlock::is_complex() const { return std::ranges::any_of(entries, &Symbol::is_complex); }

bool LinearBlock::is_paired() const {
  const std::size_t size = members.size();
  if (size % 2 == 1) return false;
  for (std::size_t i = 0; i < size; i += 2) {
    for (std::size_t j = 0; j < size; j += 2) {
      const Symbol* part = &entries[i * size + j];
      if (!cancels(part[0] - part[size + 1]) || !cancels(part[1] + part[size])) return false;
    }
  }
  return true;
}

SpectralSplit split_for_spectral(const Exprs& rates) {
  SymbolMatrix matrix(rates.size(), std::vector<Symbol>(rates.size(), rates[0].number(0)));
  std::vector<OperatorTerms> nonlinear(rates.size());
  for (std::size_t field = 0; field < rates.size(); ++field)
    split_rate(rates[field], matrix[field], nonlinear[field]);
  return {blocks_of(matrix), std::move(nonlinear)};
}

}  // namespace gpusolve

#include "equation/linear_system.hpp"

#include <algorithm>
#include <set>

#include "equation/multiplier.hpp"
#include "equation/terms.hpp"

namespace gpusolve {
namespace {

using Indices = std::vector<int>;

// The sum of entries[unknown] applied to the unknown is `right`.
struct Row {
  std::map<int, Symbol> entries;
  Expr right;
};

Row row_of(Expr residual, int equation, const Exprs& unknowns, Needs variables) {
  Row row = {{}, residual.number(0)};
  for (const auto& [atom, coefficient] : collect_terms(residual, variables)) {
    if (atom.is_number(1)) {
      row.right = -coefficient;
      continue;
    }
    const auto column =
        static_cast<int>(std::ranges::find(unknowns, under_operator(atom)) - unknowns.begin());
    if (column == std::ssize(unknowns)) throw SystemFault{SystemFault::kNonlinear, equation};
    Symbol& entry = row.entries.try_emplace(column, residual.number(0)).first->second;
    entry = entry + Quantity(coefficient) * symbol_of(atom);
  }
  return row;
}

Indices without(Indices indices, int left_out) {
  std::erase(indices, left_out);
  return indices;
}

// Cramer's rule needs no pivot, which a swept parameter could make zero.
class Minors {
 public:
  explicit Minors(const std::vector<Row>& rows) : rows_(rows) {}

  Symbol operator()(const Indices& rows, const Indices& columns) {
    if (rows.empty()) return rows_[0].right.number(1);
    if (const auto found = done_.find({rows, columns}); found != done_.end()) return found->second;
    Symbol sum = rows_[0].right.number(0);
    for (std::size_t place = 0; place < columns.size(); ++place) {
      const auto entry = rows_[rows[0]].entries.find(columns[place]);
      if (entry == rows_[rows[0]].entries.end()) continue;
      const Symbol term = entry->second * (*this)(without(rows, rows[0]), without(columns, columns[place]));
      sum = place % 2 == 0 ? sum + term : sum - term;
    }
    return done_[{rows, columns}] = sum;
  }

 private:
  const std::vector<Row>& rows_;
  std::map<std::pair<Indices, Indices>, Symbol> done_;
};

// The equations that share unknowns with the first, directly or not, and those unknowns.
std::pair<Indices, Indices> coupled_with(int first, const std::vector<Row>& all) {
  std::set<int> rows = {first};
  std::set<int> columns;
  for (std::size_t before = 0; before != rows.size();) {
    before = rows.size();
    for (const int row : rows) {
      for (const auto& entry : all[row].entries) columns.insert(entry.first);
    }
    for (int row = 0; row < std::ssize(all); ++row) {
      if (std::ranges::any_of(all[row].entries,
                              [&](const auto& entry) { return columns.contains(entry.first); }))
        rows.insert(row);
    }
  }
  return {{rows.begin(), rows.end()}, {columns.begin(), columns.end()}};
}

void solve_coupled(const std::vector<Row>& all, const Indices& rows, const Indices& columns,
                   Exprs& solution) {
  if (rows.size() != columns.size()) throw SystemFault{SystemFault::kSingular, rows[0]};
  if (rows.size() > kMostCoupledUnknowns) throw SystemFault{SystemFault::kTooLarge, rows[0]};
  Needs needs = 0;
  for (const int row : rows) {
    for (const auto& entry : all[row].entries) needs |= entry.second.needs();
  }
  const bool has_symbols = (needs & kOnWavenumber) != 0;
  if (has_symbols && (needs & ~(kRunConstant | kOnWavenumber)) != 0)
    throw SystemFault{SystemFault::kVaryingMixedTerm, rows[0]};
  Minors minor_of(all);
  const Symbol determinant = minor_of(rows, columns);
  if (determinant.re.known() == 0.0 && !determinant.is_complex())
    throw SystemFault{SystemFault::kSingular, rows[0]};
  for (std::size_t j = 0; j < columns.size(); ++j) {
    Expr sum = determinant.re.number(0);
    for (std::size_t i = 0; i < rows.size(); ++i) {
      const Symbol cofactor = minor_of(without(rows, rows[i]), without(columns, columns[j]));
      const Expr right = all[rows[i]].right;
      if (has_symbols && !is_finite_at_zero(cofactor / determinant))
        throw SystemFault{SystemFault::kSingular, rows[i]};
      const Expr term = has_symbols ? multiplied(cofactor / determinant, right) : cofactor.re * right;
      sum = (i + j) % 2 == 0 ? sum + term : sum - term;
    }
    solution[columns[j]] = has_symbols ? sum : sum / determinant.re;
  }
}

}  // namespace

Exprs solve_linear(const Exprs& residuals, const Exprs& unknowns, Needs variables) {
  std::vector<Row> all;
  all.reserve(residuals.size());
  for (int n = 0; n < std::ssize(residuals); ++n) all.push_back(row_of(residuals[n], n, unknowns, variables));
  if (residuals.size() != unknowns.size()) throw SystemFault{SystemFault::kSingular, 0};
  Exprs solution(unknowns.size());
  for (int first = 0; first < std::ssize(all); ++first) {
    const auto [rows, columns] = coupled_with(first, all);
    if (rows[0] == first) solve_coupled(all, rows, columns, solution);
  }
  return solution;
}

}  // namespace gpusolve

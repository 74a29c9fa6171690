#include "equation/interpolation.hpp"

#include <cmath>
#include <limits>

#include "equation/arithmetic.hpp"
#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// Of an end piece. The last step's time may pass a table that ends at the stop by round-off.
constexpr double kSlack = 1e-9;

}  // namespace

Expr interpolated(const TableColumn& knots, const TableColumn& values, Expr query) {
  Graph& graph = *query->graph;
  const Expr row = graph.node(Op::kInterval, knots.array, {knots.run, query});
  const auto entry = [&](const TableColumn& table, int later) {
    return graph.node(Op::kEntry, table.array, {table.run, row + later});
  };
  const Expr width = entry(knots, 1) - entry(knots, 0);
  const Expr share = (query - entry(knots, 0)) / width;
  const Expr inside =
      call("at_most", {-kSlack * width * width, (query - entry(knots, 0)) * (entry(knots, 1) - query)});
  return ifelse(inside, (1 - share) * entry(values, 0) + share * entry(values, 1),
                graph.number(std::numeric_limits<double>::quiet_NaN()));
}

std::optional<Expr> extrapolated(Expr expr) {
  const bool guards_table = is_call(expr, "ifelse") && expr[2].is(Op::kNumber) &&
                            std::isnan(expr[2]->value) &&
                            contains(expr[0], [](Expr part) { return part.is(Op::kInterval); });
  return guards_table ? std::optional(expr[1]) : std::nullopt;
}

}  // namespace gpusolve

// The parts of expressions that do not change in time. The host works out a constant for each run; the start
// kernel works out a table, with a value for each point.
#pragma once

#include <algorithm>

#include "equation/expr.hpp"

namespace gpusolve {

struct Hoisted {
  static constexpr int kMostTables = 16;

  Exprs constants, tables;

  int constant(Expr expr) { return place_in(constants, expr); }

  std::optional<int> table(Expr expr) {
    const bool full = tables.size() == kMostTables && std::ranges::count(tables, expr) == 0;
    return full ? std::nullopt : std::optional(place_in(tables, expr));
  }

 private:
  static int place_in(Exprs& list, Expr expr) {
    const auto place = static_cast<int>(std::ranges::find(list, expr) - list.begin());
    if (place == std::ssize(list)) list.push_back(expr);
    return place;
  }
};

}  // namespace gpusolve

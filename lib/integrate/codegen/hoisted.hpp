// The parts of expressions that do not change in time. The host works out a constant for each run; the start
// kernel works out a table, with a value for each point, and a symbol, with one for each mode.
#pragma once

#include <algorithm>

#include "equation/multiplier.hpp"

namespace gpusolve {

struct Hoisted {
  static constexpr int kMostTables = 16;

  Exprs constants, tables;
  std::vector<Symbol> symbols;

  int constant(Expr expr) { return place_in(constants, expr); }
  int symbol(const Symbol& wanted) { return place_in(symbols, wanted); }

  std::optional<int> table(Expr expr) {
    const bool full = tables.size() == kMostTables && std::ranges::count(tables, expr) == 0;
    return full ? std::nullopt : std::optional(place_in(tables, expr));
  }

 private:
  template <class T>
  static int place_in(std::vector<T>& list, const T& expr) {
    const auto place = static_cast<int>(std::ranges::find(list, expr) - list.begin());
    if (place == std::ssize(list)) list.push_back(expr);
    return place;
  }
};

}  // namespace gpusolve

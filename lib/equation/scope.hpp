// The names and functions that expressions may use. A name is worked out when first used, so order is free.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "equation/quantity.hpp"

namespace gpusolve {

// A name such as u_xxt, taken apart.
struct SuffixedName {
  std::string_view stem;
  int x_order, t_order;
};
std::optional<SuffixedName> split_suffix(std::string_view name);

class Scope {
 public:
  using Maker = std::function<Quantity()>;
  using Builder = std::function<Quantity(const Quantities&)>;

  explicit Scope(Graph& graph);

  Graph& graph() const { return graph_; }

  // `key` is the name's place in the job. Refuses a name that is invalid, reserved or taken.
  void declare(const std::string& name, const std::string& key, Maker maker);
  void reserve(const std::string& name, Maker maker = nullptr);
  void add_function(const std::string& name, int arity, Builder builder);

  bool has(std::string_view name) const { return names_.contains(name); }
  bool was_used(const std::string& name) const { return names_.at(name).value.has_value(); }
  std::vector<std::string> names() const;

  // These throw ExpressionFault.
  Quantity value_of(std::string_view name);
  Quantity call_function(std::string_view name, const Quantities& arguments) const;
  Quantity derivative(const Quantity& quantity, const SuffixedName& suffix) const;

  bool has_grid = true;
  bool has_wavenumber = false;
  // The time derivative of each component of the state.
  Exprs field_rates;
  std::function<unsigned long long()> seed = [] { return 0; };
  // From the names of two tables, and a query. Throws ExpressionFault.
  std::function<Quantity(std::string_view, std::string_view, Expr)> interp1;

  // Brackets and definitions that are open at the moment, over all parsers.
  int nesting = 0;

 private:
  struct Name {
    std::string key;  // empty if reserved
    Maker maker;
    std::optional<Quantity> value;
    bool in_making = false;
  };

  static bool is_from_table(Expr expr);
  Expr time_derivative(Expr expr) const;
  [[noreturn]] void fail_unknown(std::string_view name) const;

  Graph& graph_;
  mutable Exprs table_slopes_;
  std::map<std::string, Name, std::less<>> names_;
  std::map<std::string, std::map<std::size_t, Builder>, std::less<>> functions_;
};

}  // namespace gpusolve

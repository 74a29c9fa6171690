#include "integrate/problem/fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "equation/rewrite.hpp"

namespace gpusolve {
namespace {

// What the tokens of the equations show, before any is parsed.
struct TimeDerivatives {
  Names stems;
  std::map<std::string, int> orders;
  bool of_bracket = false;
};

TimeDerivatives find_time_derivatives(const Entry& equations, const Scope& scope) {
  TimeDerivatives found;
  for (const Entry& equation : equations.items()) {
    const Text text = equation.text();
    for (const Token& token : tokenize(text)) {
      const std::optional<SuffixedName> parts = split_suffix(token.spelling);
      if (!parts || parts->t_order == 0 || scope.has(token.spelling) || scope.has(parts->stem)) continue;
      if (token.kind == Token::kSuffix) {
        found.of_bracket = true;
        continue;
      }
      const auto [place, is_new] = found.orders.try_emplace(std::string(parts->stem), 0);
      if (is_new) found.stems.push_back(place->first);
      place->second = std::max(place->second, parts->t_order);
    }
  }
  return found;
}

Names field_names(const Entry& equations, const Names& stems, const Names& initial) {
  if (stems.size() == equations.size()) return stems;
  // Otherwise "initial" says which names are meant, and the parser will point at any fault.
  Names names = initial;
  std::erase_if(names, [&](const std::string& name) {
    return name.ends_with("_t") && std::ranges::count(initial, name.substr(0, name.size() - 2)) > 0;
  });
  if (names.size() == equations.size()) return names;
  if (stems.empty()) equations.refuse("there is no time derivative, such as u_t");
  equations.refuse(fmt::format("each field needs one equation, and there {} {} for {}",
                               equations.size() == 1 ? "is" : "are", equations.size(),
                               fmt::join(stems, ", ")));
}

Quantity value_of(const Unknown& unknown, Graph& graph) {
  const Expr re = graph.field_leaf(Op::kField, unknown.first);
  return unknown.complex ? Quantity(re, graph.field_leaf(Op::kField, unknown.first + 1)) : Quantity(re);
}

}  // namespace

Unknowns declare_fields(const Entry& job, const std::set<std::string>& complex, Scope& scope) {
  const Entry equations = job["equations"];
  if (equations.size() == 0) equations.refuse("the list is empty");
  Graph& graph = scope.graph();
  TimeDerivatives found = find_time_derivatives(equations, scope);
  const Names initial = job.keys_in("initial");
  Unknowns unknowns;
  Exprs& rates = scope.field_rates;
  const auto add = [&](const std::string& name, bool is_complex, bool has_velocity, bool is_velocity) {
    const Unknown& unknown = unknowns.emplace_back(
        Unknown{name, static_cast<int>(rates.size()), is_complex, has_velocity, is_velocity});
    for (int c = unknown.first; unknown.holds(c); ++c)
      rates.push_back(has_velocity ? graph.field_leaf(Op::kField, c + unknown.parts())
                                   : graph.field_leaf(Op::kFieldRate, c));
    return value_of(unknown, graph);
  };
  for (const std::string& name : field_names(equations, found.stems, initial)) {
    const bool order_is_hidden = found.of_bracket || found.orders[name] == 0;
    const bool second_order =
        found.orders[name] > 1 || (order_is_hidden && std::ranges::count(initial, name + "_t") > 0);
    scope.declare(name, "equations",
                  [value = add(name, complex.contains(name), second_order, false)] { return value; });
    if (second_order) add(name + "_t", complex.contains(name), false, true);
    if (rates.size() > kMostComponents) {
      equations.refuse(fmt::format(
          "there may be {} real fields at most; being complex or having u_tt makes a field count twice",
          kMostComponents));
    }
  }
  return unknowns;
}

int unknown_of(const Unknowns& unknowns, int component) {
  return static_cast<int>(
      std::ranges::find_if(unknowns, [&](const Unknown& unknown) { return unknown.holds(component); }) -
      unknowns.begin());
}

void require_room_for(const Quantity& value, const Unknowns& unknowns, int unknown) {
  if (value.is_complex() && !unknowns[unknown].complex)
    throw TurnsComplex{unknowns[field_of(unknowns, unknown)].name};
}

std::set<int> unknowns_in(const Quantity& value, Op op, const Unknowns& unknowns) {
  std::set<int> found;
  for (const Expr part : nodes_of(value.parts())) {
    if (part.is(op)) found.insert(unknown_of(unknowns, part->field));
  }
  return found;
}

}  // namespace gpusolve

#include "equation/scope.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <numbers>

#include "equation/arithmetic.hpp"
#include "equation/calculus.hpp"
#include "equation/functions.hpp"
#include "equation/lexer.hpp"
#include "equation/rewrite.hpp"
#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {
namespace {

constexpr int kHighestDerivative = 16;
constexpr std::string_view kGridFunctions[] = {"mean", "integral", "argmax", "at"};

template <class... Values>
[[noreturn]] void fail(fmt::format_string<Values...> cause, Values&&... values) {
  throw ExpressionFault{fmt::format(cause, std::forward<Values>(values)...)};
}

template <class Map>
auto keys_of(const Map& map) {
  std::vector<typename Map::key_type> keys;
  keys.reserve(map.size());
  for (const auto& item : map) keys.push_back(item.first);
  return keys;
}

}  // namespace

std::optional<SuffixedName> split_suffix(std::string_view name) {
  const std::size_t cut = name.find_last_not_of("xt");
  if (cut == std::string_view::npos || name[cut] != '_' || cut + 1 == name.size()) return std::nullopt;
  const std::string_view letters = name.substr(cut);
  return SuffixedName{name.substr(0, cut), static_cast<int>(std::ranges::count(letters, 'x')),
                      static_cast<int>(std::ranges::count(letters, 't'))};
}

Scope::Scope(Graph& graph) : graph_(graph) {
  reserve("pi", [&graph] { return graph.number(std::numbers::pi); });
  for (const Function& function : functions()) {
    if (function.is_operator) continue;
    add_function(std::string(function.name), function.arity,
                 [name = function.name](const Quantities& a) { return call_on_quantities(name, a); });
  }
  add_function("heaviside", 1,
               [](const Quantities& a) { return 0.5 * (call("sign", {real_for("heaviside", a[0])}) + 1); });
  add_function("real", 1, [](const Quantities& a) { return a[0].re; });
  add_function("imag", 1, [](const Quantities& a) { return a[0].im; });
  add_function("conj", 1, [](const Quantities& a) { return conjugate(a[0]); });
  add_function("angle", 1, [](const Quantities& a) { return call("atan2", {a[0].im, a[0].re}); });
}

void Scope::declare(const std::string& name, const std::string& key, Maker maker) {
  if (!is_valid_name(name)) {
    throw Refusal("{}: '{}' cannot be a name in Matlab. Use a letter, then up to 62 letters, digits or '_'",
                  key, name);
  }
  const auto [place, is_new] = names_.try_emplace(name, Name{key, std::move(maker), std::nullopt});
  if (is_new) return;
  if (place->second.key.empty()) throw Refusal("{}: the name '{}' is reserved; choose another", key, name);
  throw Refusal("{}: the name '{}' is already taken by {}", key, name, place->second.key);
}

void Scope::reserve(const std::string& name, Maker maker) {
  names_[name] = {"", std::move(maker), std::nullopt};
}

void Scope::add_function(const std::string& name, int arity, Builder builder) {
  functions_[name][arity] = std::move(builder);
}

std::vector<std::string> Scope::names() const {
  std::vector<std::string> usable = keys_of(names_);
  std::erase_if(usable, [&](const std::string& name) { return !names_.at(name).maker; });
  return usable;
}

Quantity Scope::value_of(std::string_view name) {
  const auto found = names_.find(name);
  if (found == names_.end() || !found->second.maker) {
    if (name == "i") return times_i(graph_.number(1));
    if (name == "k" && has_wavenumber) return graph_.leaf(Op::kWavenumber);
    const std::optional<SuffixedName> parts = split_suffix(name);
    if (!parts || !has(parts->stem)) fail_unknown(name);
    const Quantity stem = value_of(parts->stem);
    if ((stem.needs() & ~kRunConstant) == 0)
      fail("unknown name '{}'; '{}' is constant and has no derivative", name, parts->stem);
    return derivative(stem, *parts);
  }
  Name& entry = found->second;
  if (entry.value) return *entry.value;
  if (entry.in_making) fail("'{}' is defined in terms of itself", name);
  entry.in_making = true;
  return entry.value.emplace(entry.maker());
}

void Scope::fail_unknown(std::string_view name) const {
  if (name == "x") fail("there is no 'x' without a 'grid'");
  if (functions_.contains(name)) fail("'{0}' is a function: write {0}(..)", name);
  std::vector<std::string> known = names();
  if (const std::optional<SuffixedName> parts = split_suffix(name)) {
    for (const std::string& stem : names())
      known.push_back(stem + std::string(name.substr(parts->stem.size())));
  }
  const std::string nearest = suggestion(name, known);
  fail("unknown name '{}'.{}", name,
       nearest.empty() ? " Give it a value in 'parameters' or 'define'." : nearest);
}

Quantity Scope::call_function(std::string_view name, const Quantities& arguments) const {
  const std::optional<SuffixedName> parts = split_suffix(name);
  if (has(name) || (parts && has(parts->stem)))
    fail("'{0}' is not a function. For a product write {0}*(..)", name);
  const auto found = functions_.find(name);
  if (found == functions_.end()) {
    if (name == "fourier") fail("'fourier' needs the 'spectral' integrator");
    if (!has_grid && std::ranges::count(kGridFunctions, name) > 0) fail("'{}' needs a 'grid'", name);
    if (name == "diff") fail("unknown function 'diff'. Write derivatives as u_x, u_xx or (u^2)_x");
    fail("unknown function '{}'.{}", name, suggestion(name, keys_of(functions_)));
  }
  const auto form = found->second.find(arguments.size());
  if (form == found->second.end()) {
    fail("'{}' takes {} argument(s), not {}", name, fmt::join(keys_of(found->second), " or "),
         arguments.size());
  }
  return form->second(arguments);
}

// Whether it is a formula, to be differentiated exactly, with interp1 of x in it.
bool Scope::is_from_table(Expr expr) {
  return !expr.needs(kPointwiseField | kOnlyAtPoints) &&
         std::ranges::any_of(nodes_outside_reductions(expr),
                             [](Expr node) { return node.is(Op::kInterval) && node.needs(kPointwise); });
}

Quantity Scope::derivative(const Quantity& quantity, const SuffixedName& suffix) const {
  if (std::max(suffix.x_order, suffix.t_order) > kHighestDerivative)
    fail("derivatives may be of order {} at most", kHighestDerivative);
  if (suffix.x_order > 0 && !has_grid) fail("a derivative by x needs a 'grid'");
  return quantity.by_parts([&](Expr part) {
    for (int n = 0; n < suffix.t_order; ++n) part = time_derivative(part);
    if (suffix.x_order == 0 || !is_from_table(part)) return x_derivative(part, suffix.x_order);
    const auto is_slope = [&](Expr node) { return std::ranges::count(table_slopes_, node) > 0; };
    if (suffix.x_order > 1 || contains(part, is_slope))
      fail(
          "interp1 is linear between its knots, and has only a first derivative. Give a value for each grid "
          "point instead");
    return table_slopes_.emplace_back(x_derivative(part, 1));
  });
}

Expr Scope::time_derivative(Expr expr) const {
  if (contains(expr, [](Expr part) { return is_reduction(part->op) && part.needs(kOnField | kOnTime); }))
    fail("take the time derivative inside the function of the grid, as in mean(u_t)");
  if (expr.needs(kOnNoise)) fail("noise has no time derivative");
  if (expr.needs(kOnRate))
    fail(
        "this time derivative is higher than the equations give. They may have u_t or u_tt; for more, add a "
        "field v with u_t = v");
  return differentiate(expr, [&](Expr leaf) {
    return leaf.is(Op::kField) ? field_rates[leaf->field] : leaf.number(leaf.is(Op::kTime) ? 1 : 0);
  });
}

}  // namespace gpusolve

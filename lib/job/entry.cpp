#include "job/entry.hpp"

#include <fmt/ranges.h>
#include <strings.h>

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {

void Entry::refuse(std::string_view cause) const {
  throw Refusal("{}: {}", path_.empty() ? "the job" : path_, cause);
}

void Entry::refuse_type(std::string_view expected) const {
  const std::string found = is_object() ? "an object"
                            : is_list() ? "a list"
                                        : fmt::format("{:.60}", value_->dump(-1, ' ', true));
  refuse(fmt::format("expected {}, not {}", expected, found));
}

std::string Entry::path_to(std::string_view key) const {
  return fmt::format("{}{}{}", path_, path_.empty() ? "" : ".", key);
}

const Json& Entry::bare() const { return is_list() && size() == 1 ? value_->front() : *value_; }

bool Entry::is_object() const { return value_->is_object(); }
bool Entry::is_list() const { return value_->is_array(); }
bool Entry::is_string() const { return value_->is_string(); }

void Entry::allow_keys(const Names& allowed, const Names& planned) const {
  for (const std::string& key : keys()) {
    if (std::ranges::count(planned, key) > 0) (*this)[key].refuse("this is not supported yet");
    if (std::ranges::count(allowed, key) > 0) continue;
    const std::string nearest = suggestion(key, allowed);
    (*this)[key].refuse(
        "unknown key." +
        (nearest.empty() ? fmt::format(" The keys here are {}.", fmt::join(allowed, ", ")) : nearest));
  }
}

Names Entry::keys() const {
  if (!is_object()) refuse_type("an object, {\"name\": value}");
  Names keys;
  for (const auto& member : value_->items()) keys.push_back(member.key());
  return keys;
}

std::optional<Entry> Entry::find(const std::string& key) const {
  if (!is_object()) refuse_type("an object, {\"name\": value}");
  const auto found = value_->find(key);
  return found == value_->end() ? std::nullopt : std::optional(Entry(*found, path_to(key)));
}

Entry Entry::operator[](const std::string& key) const {
  const std::optional<Entry> member = find(key);
  if (!member) throw Refusal("{}: this key is missing", path_to(key));
  return *member;
}

Names Entry::keys_in(const std::string& key) const {
  const std::optional<Entry> member = find(key);
  return member && member->size() > 0 ? member->keys() : Names{};
}

std::size_t Entry::size() const { return is_list() ? value_->size() : 1; }

Entry Entry::item(std::size_t n) const {
  return is_list() ? Entry((*value_)[n], fmt::format("{}({})", path_, n + 1)) : *this;
}

std::vector<Entry> Entry::items() const {
  std::vector<Entry> items;
  for (std::size_t n = 0; n < size(); ++n) items.push_back(item(n));
  return items;
}

bool Entry::boolean() const {
  if (!bare().is_boolean()) refuse_type("true or false");
  return bare().get<bool>();
}

std::string Entry::string() const {
  if (!bare().is_string()) refuse_type("text in quotes");
  return bare().get<std::string>();
}

std::size_t Entry::choice(const Names& choices, const Names& planned) const {
  const std::string given = string();
  const auto matches = [&](const std::string& name) { return strcasecmp(name.c_str(), given.c_str()) == 0; };
  if (const auto found = std::ranges::find_if(choices, matches); found != choices.end())
    return found - choices.begin();
  if (std::ranges::any_of(planned, matches)) refuse(fmt::format("'{}' is not supported yet", given));
  refuse(
      fmt::format("'{}' is not one of {}.{}", given, fmt::join(choices, ", "), suggestion(given, choices)));
}

Quantity Entry::quantity(Scope& scope, const Context& context) const {
  if (bare().is_number()) return scope.graph().number(bare().get<double>());
  if (is_object() && find("file"))
    refuse("an array from a file cannot stand here. Name it in 'data', and use that name");
  if (!bare().is_string()) refuse_type("a number, or an expression in quotes");
  return parse_quantity(text(), scope, context);
}

Expr Entry::expression(Scope& scope, const Context& context) const {
  const Quantity value = quantity(scope, context);
  if (value.is_complex()) refuse("this must be real, and is complex");
  return value.re;
}

double Entry::number(Scope& scope) const {
  // A long list of plain numbers must not fill the graph.
  const double value = bare().is_number() ? bare().get<double>() : expression(scope, kFixedContext)->value;
  if (!std::isfinite(value)) refuse(fmt::format("expected a finite number, not {}", value));
  return value;
}

long long Entry::whole_number(Scope& scope, long long least, long long most) const {
  const double value = number(scope);
  if (value != std::round(value) || value < least || value > most) {
    refuse(fmt::format("expected a whole number from {} to {}, not {}", least, most, value));
  }
  return static_cast<long long>(value);
}

}  // namespace gpusolve

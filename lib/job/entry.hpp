// A value in a job, with the path that error messages call it by.
#pragma once

#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "equation/parser.hpp"

namespace gpusolve {

using Json = nlohmann::ordered_json;
using Names = std::vector<std::string>;

// Every accessor refuses a value of the wrong type.
class Entry {
 public:
  explicit Entry(const Json& value, std::string path = "") : value_(&value), path_(std::move(path)) {}

  const std::string& path() const { return path_; }
  [[noreturn]] void refuse(std::string_view cause) const;

  bool is_object() const;
  bool is_list() const;
  bool is_string() const;

  // `planned` keys are known, but refused as not supported yet.
  void allow_keys(const Names& allowed, const Names& planned = {}) const;
  Names keys() const;
  std::optional<Entry> find(const std::string& key) const;
  Entry operator[](const std::string& key) const;
  // The keys of a member that may be missing.
  Names keys_in(const std::string& key) const;

  // A bare value is a list of one, which is how Matlab's jsonencode writes it.
  std::size_t size() const;
  Entry item(std::size_t n) const;
  std::vector<Entry> items() const;

  bool boolean() const;
  std::string string() const;
  // The place of the string among the choices, whatever its letter case.
  std::size_t choice(const Names& choices, const Names& planned = {}) const;
  Text text() const { return {path_, string()}; }
  // These take a number or an expression.
  Quantity quantity(Scope& scope, const Context& context) const;
  Expr expression(Scope& scope, const Context& context) const;
  double number(Scope& scope) const;
  long long whole_number(Scope& scope, long long least, long long most) const;

 private:
  [[noreturn]] void refuse_type(std::string_view expected) const;
  const Json& bare() const;
  std::string path_to(std::string_view key) const;

  const Json* value_;
  std::string path_;
};

}  // namespace gpusolve

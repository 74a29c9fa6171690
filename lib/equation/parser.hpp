// From text to an expression. Operators and their precedence are Matlab's.
#pragma once

#include <string_view>

#include "equation/lexer.hpp"
#include "equation/scope.hpp"

namespace gpusolve {

// What an expression may depend on where it stands, and how to say so.
struct Context {
  Needs allowed = kAnything & ~(kOnWavenumber | kOnNoise);
  std::string_view rule;
  // Whether rand() and randn() may be written. They are drawn for each point where that is allowed, else for
  // each run.
  bool draws = false;
};

constexpr Context kFixedContext = {
    kOnData, "this must be the same in every run, and cannot depend on x, t or a field"};
constexpr Context kRunContext = {kRunConstant, "this may depend on parameters only", true};

Quantity parse_quantity(const Text& text, Scope& scope, const Context& context = {});
// The left side less the right side.
Quantity parse_equation(const Text& text, Scope& scope, const Context& context = {});

}  // namespace gpusolve

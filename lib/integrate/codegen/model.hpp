// What a discretisation gives towards the three kernels: constants for the head, and the members of a Model.
#pragma once

#include <fmt/format.h>

#include <string>

#include "integrate/codegen/hoisted.hpp"
#include "integrate/codegen/plan.hpp"
#include "integrate/problem/problem.hpp"

namespace gpusolve {

struct KernelText {
  std::string head;
  std::string members;
};

struct Models {
  std::string space{}, scheme{};  // kernel classes
  std::string header{};           // that has both
  KernelText advance{}, observe{}, start{};
  Load load{};
  std::size_t advance_constants = 0;  // so that a new measure does not change the time loop's source
  std::size_t operations = 0;         // at each point, in the time loop
};

Models spectral_models(const Problem& problem, Hoisted& hoisted);
Models difference_models(const Problem& problem, Hoisted& hoisted);

std::size_t operations_in_time_loop(const Exprs& roots);

// A member such as `static constexpr auto kLinear = true;`.
template <class Value>
std::string model_flag(std::string_view name, Value value) {
  return fmt::format("static constexpr auto {} = {};\n", name, value);
}

// A function that looks up one of the numbers.
std::string lookup_function(std::string_view name, const std::vector<int>& numbers);

// Whether the four stages of an explicit step are worth unrolling.
inline std::string short_rate_flag(std::size_t operations) {
  return model_flag("kShortRate", operations <= 40);
}

// The members that do not depend on the discretisation, given the way to make an expression ready for it.
using Lowering = std::function<Expr(Expr)>;
// Those of integrate/advance.hpp. The noise of each component is given ready.
std::string step_members(const Problem& problem, const Exprs& noise, const Lowering& lower, Hoisted& hoisted);
std::string observe_members(const Problem& problem, const Lowering& lower, Hoisted& hoisted);
// These come last, since they fill the tables and symbols.
std::string initial_members(Exprs initial, Hoisted& hoisted);

// The step functions of time that chosen steps must mind.
Exprs switches_of(const Problem& problem);

// What a component's rate gains from the noise that is held through a step.
Expr held_noise(const Problem& problem, int component);

}  // namespace gpusolve

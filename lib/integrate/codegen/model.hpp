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
  const char* space;  // the names of kernel classes, and the header that has both
  const char* scheme;
  const char* header;
  KernelText advance{}, observe{}, start{};
  Load load = Load::kLight;
  std::size_t advance_constants = 0;  // so that a new measure does not change the time loop's source
  std::size_t operations = 0;         // at each point, in the time loop
};

Models spectral_models(const Problem& problem, Hoisted& hoisted);
Models difference_models(const Problem& problem, Hoisted& hoisted);

std::size_t operations_in_time_loop(Expr expr);

// A member such as `static constexpr bool kLinear = true;`.
template <class Value>
std::string model_flag(std::string_view name, Value value) {
  return fmt::format("static constexpr auto {} = {};\n", name, value);
}

// The members that do not depend on the discretisation, given the way to make an expression ready for it.
using Lowering = std::function<Expr(Expr)>;
std::string observe_member(const Problem& problem, const Lowering& lower, Hoisted& hoisted);
// This comes last, since it fills the tables.
std::string initial_member(Expr initial, Hoisted& hoisted);

}  // namespace gpusolve

#include "integrate/codegen/program.hpp"

#include <fmt/ranges.h>

#include <numbers>

#include "equation/arithmetic.hpp"

namespace gpusolve {
namespace {

// Past this, unrolling the points of a lane costs much time to compile and saves little.
constexpr std::size_t kMostUnrolledOperations = 4000;

Hoisted fixed_constants(const Problem& problem) {
  Hoisted hoisted;
  hoisted.constants.resize(gs::kFixedConstants);
  hoisted.constants[gs::kStopTime] = problem.schedule.stop;
  hoisted.constants[gs::kStepLimit] = problem.schedule.step;
  hoisted.constants[gs::kWavenumberUnit] = 2 * std::numbers::pi / problem.grid.length();
  return hoisted;
}

std::string transform_head(const Plan& plan) {
  if (plan.radices.empty()) return "";
  return fmt::format(R"(constexpr int kPasses = {}, kSharedWeights = {}, kSharedCarries = {};
constexpr bool kSecondBuffer = {};
constexpr int radix(int pass) {{
  constexpr int kRadices[] = {{{}}};
  return kRadices[pass];
}}
)",
                     plan.radices.size(), plan.shared_weights, plan.shared_carries, plan.second_buffer,
                     fmt::join(plan.radices, ", "));
}

}  // namespace

Program::Program(const Problem& problem)
    : problem_(problem),
      hoisted_(fixed_constants(problem)),
      models_(problem.integrator == Integrator::kSpectral ? spectral_models(problem, hoisted_)
                                                          : difference_models(problem, hoisted_)) {}

Plan Program::plan_for(const Target& target) const {
  return choose_plan({problem_.grid.points, problem_.scalar_bytes(),
                      problem_.integrator == Integrator::kSpectral, models_.load},
                     target);
}

PerKernel<std::string> Program::sources(const Plan& plan) const {
  return {source(kAdvance, plan), source(kStart, plan), source(kObserve, plan)};
}

std::string Program::source(KernelRole role, const Plan& plan) const {
  constexpr PerKernel<const char*> kHeaders = {"advance", "start", "observe"};
  const PerKernel<const KernelText*> texts = {&models_.advance, &models_.start, &models_.observe};
  const PerKernel<std::string> bodies = {fmt::format("Advance<{}<Model>>", models_.scheme),
                                         fmt::format("Start<{}, Model>", models_.space),
                                         fmt::format("Observe<{}, Model>", models_.space)};
  const bool unrolled = role == kAdvance && models_.operations * plan.per_lane <= kMostUnrolledOperations;
  return fmt::format(R"(#include "integrate/ends.hpp"
namespace gs {{
using Scalar = {};
constexpr int kPoints = {}, kWidth = {}, kLanes = {}, kPerLane = {}, kConstants = {};
constexpr bool kBackwards = {}, kUnrolled = {};
{}{}}}
#include "{}"
#include "integrate/{}.hpp"
namespace gs {{
struct Model {{
{}}};
using Body = {};
}}
GS_KERNEL(gs::Body, gs::Arguments)
)",
                     problem_.single ? "float" : "double", problem_.grid.points, plan.width, plan.lanes,
                     plan.per_lane, role == kAdvance ? models_.advance_constants : hoisted_.constants.size(),
                     plan.backwards, unrolled, transform_head(plan), texts[role]->head, models_.header,
                     kHeaders[role], texts[role]->members, bodies[role]);
}

}  // namespace gpusolve

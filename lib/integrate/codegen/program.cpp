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
  hoisted.constants[gs::kTolerance] = problem.schedule.tolerance.value_or(problem.graph->number(0));
  hoisted.constants[gs::kWavenumberUnit] = 2 * std::numbers::pi / problem.grid.length();
  return hoisted;
}

std::string problem_head(const Problem& problem) {
  std::vector<int> unknowns(problem.fields());
  for (int c = 0; c < problem.fields(); ++c) unknowns[c] = unknown_of(problem.unknowns, c);
  return fmt::format(R"(using Scalar = {};
constexpr int kPoints = {}, kFields = {}, kUnknowns = {}, kTimeOrder = {}, kSwitches = {};
constexpr bool kChosenSteps = {}, kNoisy = {}, kStops = {};
{})",
                     problem.single ? "float" : "double", problem.grid.points, problem.fields(),
                     problem.unknowns.size(), problem.method.time_order(), switches_of(problem).size(),
                     problem.schedule.tolerance.has_value(), problem.is_noisy(),
                     problem.stop_when.has_value(), lookup_function("unknown_of", unknowns));
}

std::string team_head(const Plan& plan) {
  return fmt::format(
      R"(constexpr int kWidth = {}, kLanes = {}, kPerLane = {}, kBlocks = {}, kGroupsAtOnce = {};
constexpr bool kBackwards = {};
)",
      plan.width, plan.lanes, plan.per_lane, plan.blocks, plan.groups_at_once, plan.backwards);
}

std::string transform_text(const Plan& plan) {
  const TransformPlan& transform = plan.transform;
  if (transform.radices.empty()) return "";
  constexpr const char* kHeaders[] = {"real", "direct", "chirp"};
  constexpr const char* kClasses[] = {"Real", "Direct", "Chirp"};
  return fmt::format(R"(namespace gs {{
constexpr int kLength = {}, kPasses = {}, kSharedWeights = {}, kSharedCarries = {};
constexpr bool kInPlace = {};
{}{}}}
#include "fft/{}_transform.hpp"
namespace gs {{
using Transform = fft::{}Transform;
}}
)",
                     transform.length, transform.radices.size(), plan.shared_weights, plan.shared_carries,
                     plan.row_strides.empty(), lookup_function("radix", transform.radices),
                     lookup_function("row_stride", plan.row_strides), kHeaders[transform.kind],
                     kClasses[transform.kind]);
}

}  // namespace

Program::Program(const Problem& problem)
    : problem_(problem),
      hoisted_(fixed_constants(problem)),
      models_(problem.method.is_spectral() ? spectral_models(problem, hoisted_)
                                           : difference_models(problem, hoisted_)) {}

Plan Program::plan_for(const Target& target) const {
  return choose_plan({problem_.grid.points, problem_.fields(), problem_.scalar_bytes(), models_.load},
                     target);
}

std::vector<std::string> Program::sources(const Plan& plan) const {
  return {source(kAdvance, plan), source(kStart, plan), source(kObserve, plan)};
}

std::string Program::source(KernelRole role, const Plan& plan) const {
  constexpr PerKernel<const char*> kHeaders = {"advance", "start", "observe"};
  const PerKernel<const KernelText*> texts = {&models_.advance, &models_.start, &models_.observe};
  const bool chosen = problem_.schedule.tolerance.has_value();
  const char* steps = chosen ? "ChosenSteps" : "FixedSteps";
  const PerKernel<std::string> bodies = {fmt::format("Advance<{}, Model, {}>", models_.scheme, steps),
                                         fmt::format("Start<{}, Model, {}>", models_.space, steps),
                                         fmt::format("Observe<{}, Model>", models_.space)};
  const bool unrolled = role == kAdvance && models_.operations * plan.per_lane <= kMostUnrolledOperations;
  return fmt::format(R"(namespace gs {{
{}{}constexpr int kConstants = {};
constexpr bool kUnrolled = {};
{}}}
{}#include "{}"
#include "integrate/{}_steps.hpp"
#include "integrate/{}.hpp"
namespace gs {{
struct Model {{
{}}};
using Body = {};
}}
GS_KERNEL(gs::Body, gs::Arguments)
)",
                     problem_head(problem_), team_head(plan),
                     role == kAdvance ? models_.advance_constants : hoisted_.constants.size(), unrolled,
                     texts[role]->head, transform_text(plan), models_.header, chosen ? "chosen" : "fixed",
                     kHeaders[role], texts[role]->members, bodies[role]);
}

}  // namespace gpusolve

#include "integrate/codegen/transform_plan.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <map>
#include <set>

#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr int kRadices[] = {2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 16};
constexpr double kNever = std::numeric_limits<double>::infinity();

// Costs are for one value, in units of an exchange between lanes.
constexpr double kCostOfHalving = 0.15;
constexpr double kCostOfSlot = 1;  // the work on points and modes
// These are factors.
constexpr double kCostOfCrossingWarps = 1.1;
constexpr double kCostOfSpilling = 1.8;
constexpr double kCostOfSpreading = 5;
// A pass holds one field's values, and only for a moment.
constexpr int kRoomyPass = 12;

struct Choice {
  double cost = kNever;
  TransformPlan plan;
};

int turns_for(int butterflies, int lanes) { return static_cast<int>(divide_up(butterflies, lanes)); }

// Finds the radices for a plan whose kind, length and lanes are given.
class Planner {
 public:
  // `registers` is the share of a full set that a lane has.
  Planner(TransformPlan plan, int points, int wanted_modes, double registers)
      : plan_(std::move(plan)),
        points_(points),
        wanted_modes_(registers * wanted_modes),
        wanted_values_(registers * std::max(wanted_modes, kRoomyPass)),
        crowded_(wanted_modes <= 8 && plan_.lanes < kFullSizeThreads) {}

  Choice best() {
    Choice best;
    for (const int last : kRadices) {
      if (plan_.length == last) consider(1, last, best);
      for (const int first : kRadices) {
        if (plan_.length % (first * last) == 0) consider(first, last, best);
      }
    }
    return best;
  }

 private:
  static double spilling(int values, double wanted) {
    return 1 + kCostOfSpilling * std::max(0.0, values / wanted - 1);
  }

  // An idle lane saves only traffic. Of equal plans, the small square favours the one with like
  // radices.
  double pass_cost(int radix, int values, double exchanges) const {
    const double mean_values = 0.85 * values + 0.15 * plan_.length / plan_.lanes;
    return mean_values * (exchanges + kCostOfHalving * std::log2(radix) + 1e-4 * radix * radix) *
           spilling(values, wanted_values_);
  }

  int values_in_lane(int radix) const { return turns_for(plan_.length / radix, plan_.lanes) * radix; }

  const Choice& middle(int rest) {
    if (const auto found = middles_.find(rest); found != middles_.end()) return found->second;
    Choice best = {rest == 1 ? 0 : kNever, {}};
    for (const int radix : kRadices) {
      if (rest % radix != 0) continue;
      Choice choice = middle(rest / radix);
      choice.cost += pass_cost(radix, values_in_lane(radix), 1);
      choice.plan.radices.push_back(radix);
      if (choice.cost < best.cost) best = choice;
    }
    std::ranges::sort(best.plan.radices, std::greater());
    return middles_[rest] = best;
  }

  // A real transform takes its last butterflies in pairs.
  int last_values(int last) const {
    if (plan_.kind != TransformPlan::kReal) return values_in_lane(last);
    return 2 * last * turns_for((plan_.length / last + 1) / 2, plan_.lanes);
  }

  int modes_for(int first, int last) const {
    const int first_values = values_in_lane(first);
    if (plan_.kind == TransformPlan::kReal) return std::max(first_values, last_values(last));
    if (plan_.kind == TransformPlan::kDirect)
      return std::max((first_values + 1) / 2, last_values(last) / last * ((last + 1) / 2));
    return first_values / first * turns_for(points_ / 2 + 1, plan_.length / first);
  }

  void consider(int first, int last, Choice& best) {
    const Choice& between = middle(plan_.length / first / last);
    const int modes = modes_for(first, last);
    const double passes = between.cost + pass_cost(first, values_in_lane(first), 0.5) +
                          pass_cost(last, last_values(last), 0.5) - 0.03 * (2 * first + last);
    const double cost = plan_.lanes *
                        (passes * (plan_.kind == TransformPlan::kChirp ? 2 : 1) + kCostOfSlot * modes) *
                        std::pow(spilling(modes, wanted_modes_), crowded_ ? 2 : 1);
    if (!(cost < best.cost)) return;
    best = {cost, plan_};
    best.plan.modes = modes;
    best.plan.radices = between.plan.radices;
    best.plan.radices.insert(best.plan.radices.begin(), first);
    best.plan.radices.push_back(last);
  }

  TransformPlan plan_;
  int points_;
  double wanted_modes_, wanted_values_;
  bool crowded_;  // what leaves the registers then takes the shared memory of other teams
  std::map<int, Choice> middles_;
};

// A GPU's teams divide a warp, are whole warps, or are whole blocks that are all on the chip together.
int allowed_lanes(int lanes, const Target& target) {
  if (!target.is_gpu) return lanes;
  if (lanes <= kWarp) return static_cast<int>(std::bit_ceil(static_cast<unsigned>(lanes)));
  if (lanes <= kMostThreads) return static_cast<int>(round_up(lanes, kWarp));
  return std::min(static_cast<int>(round_up(lanes, kSpreadThreads)),
                  std::max(target.processors, 3) * kFullSizeThreads);
}

Choice best_of_kind(TransformPlan plan, int points, int scalar_bytes, int wanted_modes,
                    const Target& target) {
  std::set<int> lane_counts;
  for (const int values : kRadices) lane_counts.insert(allowed_lanes(turns_for(plan.length, values), target));
  Choice best;
  for (const int lanes : lane_counts) {
    plan.lanes = lanes;
    const bool spread = target.is_gpu && lanes > kMostThreads;
    const bool in_block = target.is_gpu && !spread;
    if (in_block && 3 * static_cast<std::size_t>(plan.length) * scalar_bytes > target.shared_bytes) continue;
    const double registers =
        in_block && lanes > kFullSizeThreads ? static_cast<double>(kFullSizeThreads) / lanes : 1;
    // An exchange through device memory costs more than spilling does.
    Choice choice =
        Planner(plan, points, spread ? std::min(2 * wanted_modes, 16) : wanted_modes, registers).best();
    choice.cost *= spread ? kCostOfSpreading : in_block && lanes > kWarp ? kCostOfCrossingWarps : 1;
    if (choice.cost < best.cost) best = choice;
  }
  return best;
}

}  // namespace

int TransformPlan::twiddle_numbers() const {
  int numbers = kind == kReal ? modes / 2 : 0;
  for (std::size_t pass = 1; pass < radices.size(); ++pass)
    numbers += 2 * turns_for(length / radices[pass], lanes) * (radices[pass] - 1);
  return numbers;
}

TransformPlan plan_transform(int points, int scalar_bytes, int wanted_modes, const Target& target) {
  const auto best_for = [&](TransformPlan::Kind kind, int length) {
    return best_of_kind({kind, length, {}}, points, scalar_bytes, wanted_modes, target);
  };
  Choice best =
      points % 2 == 0 ? best_for(TransformPlan::kReal, points / 2) : best_for(TransformPlan::kDirect, points);
  if (best.cost < kNever) return best.plan;
  for (int length : {1, 3, 5, 7, 9, 15, 25}) {
    while (length < points + points / 2) length *= 2;
    const Choice choice = best_for(TransformPlan::kChirp, length);
    if (choice.cost < best.cost) best = choice;
  }
  return best.plan;
}

}  // namespace gpusolve

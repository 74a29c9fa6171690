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
constexpr double kCostOfSpilling = 0.7;
constexpr double kCostOfSpreading = 3;  // over several blocks, as a factor

struct Choice {
  double cost = kNever;
  TransformPlan plan;
};

int values_in_lane(int length, int radix, int lanes) {
  return static_cast<int>(divide_up(length / radix, lanes)) * radix;
}

class Planner {
 public:
  Planner(int points, int length, bool chirp, int lanes, double wanted_modes)
      : points_(points), length_(length), chirp_(chirp), lanes_(lanes), wanted_(wanted_modes) {}

  Choice best() {
    Choice best;
    for (const int last : kRadices) {
      if (length_ == last) consider(1, last, best);
      for (const int first : kRadices) {
        if (length_ % (first * last) == 0) consider(first, last, best);
      }
    }
    return best;
  }

 private:
  double with_spills(double cost, int values) const {
    return cost * (1 + kCostOfSpilling * std::max(0.0, values / wanted_ - 1));
  }

  // Of equal plans, the small square favours the one with even radices.
  double pass_cost(int radix, int values, double exchanges) const {
    return with_spills(values * (exchanges + kCostOfHalving * std::log2(radix) + 1e-4 * radix * radix),
                       values);
  }

  const Choice& middle(int rest) {
    if (const auto found = middles_.find(rest); found != middles_.end()) return found->second;
    Choice best = {rest == 1 ? 0 : kNever, {}};
    for (const int radix : kRadices) {
      if (rest % radix != 0) continue;
      Choice choice = middle(rest / radix);
      choice.cost += pass_cost(radix, values_in_lane(length_, radix, lanes_), 1);
      choice.plan.radices.push_back(radix);
      if (choice.cost < best.cost) best = choice;
    }
    std::ranges::sort(best.plan.radices, std::greater());
    return middles_[rest] = best;
  }

  void consider(int first, int last, Choice& best) {
    const Choice& between = middle(length_ / first / last);
    const int first_values = values_in_lane(length_, first, lanes_);
    // A real transform takes its last butterflies in pairs; a chirp transform holds only the lower digits.
    const auto last_values =
        static_cast<int>(chirp_ ? values_in_lane(length_, last, lanes_)
                                : 2 * last * divide_up(divide_up(length_ / last, 2), lanes_));
    const auto modes =
        static_cast<int>(chirp_ ? first_values / first * divide_up(points_ / 2 + 1, length_ / first)
                                : std::max(first_values, last_values));
    const double ends =
        pass_cost(first, first_values, 0.5) + pass_cost(last, last_values, 0.5) - 0.05 * (2 * first + last);
    const double cost =
        lanes_ * ((between.cost + ends) * (chirp_ ? 2 : 1) + with_spills(kCostOfSlot * modes, modes));
    if (!(cost < best.cost)) return;
    best = {cost, {chirp_, length_, between.plan.radices, lanes_, modes}};
    best.plan.radices.insert(best.plan.radices.begin(), first);
    best.plan.radices.push_back(last);
  }

  int points_, length_;
  bool chirp_;
  int lanes_;
  double wanted_;
  std::map<int, Choice> middles_;
};

// A GPU's teams divide a warp, are whole warps, or are whole blocks.
int allowed_lanes(int lanes, const Target& target) {
  if (!target.is_gpu) return lanes;
  if (lanes <= kWarp) return static_cast<int>(std::bit_ceil(static_cast<unsigned>(lanes)));
  if (lanes <= kMostThreads) return static_cast<int>(round_up(lanes, kWarp));
  return static_cast<int>(
      std::min<long long>(divide_up(lanes, kFullSizeThreads), std::max(target.processors, 3)) *
      kFullSizeThreads);
}

Choice best_for_length(int points, int length, bool chirp, int scalar_bytes, int wanted_modes,
                       const Target& target) {
  std::set<int> lane_counts;
  for (const int values : kRadices)
    lane_counts.insert(allowed_lanes(static_cast<int>(divide_up(length, values)), target));
  Choice best;
  for (const int lanes : lane_counts) {
    const bool spread = target.is_gpu && lanes > kMostThreads;
    const bool in_block = target.is_gpu && !spread;
    if (in_block && 3 * static_cast<std::size_t>(length) * scalar_bytes > target.shared_bytes) continue;
    const double registers =
        in_block && lanes > kFullSizeThreads ? static_cast<double>(kFullSizeThreads) / lanes : 1;
    Choice choice = Planner(points, length, chirp, lanes, registers * wanted_modes).best();
    if (spread) choice.cost *= kCostOfSpreading;
    if (choice.cost < best.cost) best = choice;
  }
  return best;
}

}  // namespace

int TransformPlan::twiddle_numbers() const {
  int numbers = chirp ? 0 : modes / 2;
  for (std::size_t pass = 1; pass < radices.size(); ++pass)
    numbers += 2 * values_in_lane(length, radices[pass], lanes) / radices[pass] * (radices[pass] - 1);
  return numbers;
}

TransformPlan plan_transform(int points, int scalar_bytes, int wanted_modes, const Target& target) {
  Choice best;
  if (points % 2 == 0) best = best_for_length(points, points / 2, false, scalar_bytes, wanted_modes, target);
  if (best.cost < kNever) return best.plan;
  for (int length : {1, 3, 5, 7, 9, 15, 25}) {
    while (length < points + points / 2) length *= 2;
    // A lane holds few modes, which leaves room for the longer transform.
    const Choice choice =
        best_for_length(points, length, true, scalar_bytes, std::max(wanted_modes, 8) * 3 / 2, target);
    if (choice.cost < best.cost) best = choice;
  }
  return best.plan;
}

}  // namespace gpusolve

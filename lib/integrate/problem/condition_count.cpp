#include "integrate/problem/condition_count.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "equation/calculus.hpp"

namespace gpusolve {
namespace {

// Entry [i][j] is the order in x of field j in the equation of field i.
using Orders = std::vector<std::vector<int>>;

Orders orders_of(const std::vector<int>& fields, const Unknowns& unknowns, const Components& components) {
  Orders orders(fields.size(), std::vector<int>(fields.size()));
  const auto field_with = [&](int component) { return field_of(unknowns, unknown_of(unknowns, component)); };
  for (int c = 0; c < std::ssize(components); ++c) {
    std::vector<int>& row = orders[std::ranges::find(fields, field_with(c)) - fields.begin()];
    for (std::size_t j = 0; j < fields.size(); ++j)
      row[j] = std::max(
          row[j], order_in_x(components[c].rate, [&](int other) { return field_with(other) == fields[j]; }));
  }
  return orders;
}

// The order of the system is the largest sum over a permutation. Swaps from the identity give a lower bound,
// which is exact for fields that are coupled in pairs.
int order_of_system(const Orders& orders) {
  std::vector<int> partner(orders.size());
  std::iota(partner.begin(), partner.end(), 0);
  int order = 0;
  for (std::size_t i = 0; i < orders.size(); ++i) {
    for (std::size_t j = i + 1; j < orders.size(); ++j) {
      if (orders[i][partner[j]] + orders[j][partner[i]] > orders[i][partner[i]] + orders[j][partner[j]])
        std::swap(partner[i], partner[j]);
    }
    order += orders[i][partner[i]];
  }
  return order;
}

void check_field(const Entry& boundary, const std::string& name, int order, std::array<int, 2> count) {
  constexpr const char* kNeeds[] = {
      "one condition at most on each side", "one condition, on the side where it flows in",
      "one condition on each side", "three conditions, two on one side and one on the other",
      "two conditions on each side"};
  // The discretisation refuses a higher order.
  if (order >= std::ssize(kNeeds)) return;
  const auto [left, right] = count;
  if (order == 0 ? left <= 1 && right <= 1 : left + right == order && std::abs(left - right) <= 1) return;
  boundary.refuse(fmt::format(
      "the equation is of order {} in x, so '{}' needs {}, and has {} on the left and {} on the right", order,
      name, kNeeds[order], left, right));
}

}  // namespace

void check_condition_counts(const Entry& boundary, const ConditionCounts& counts, const Unknowns& unknowns,
                            const Components& components) {
  std::vector<int> fields;
  for (int n = 0; n < std::ssize(unknowns); ++n) {
    if (!unknowns[n].is_velocity) fields.push_back(n);
  }
  const Orders orders = orders_of(fields, unknowns, components);
  int given = 0;
  int most = 0;
  for (std::size_t j = 0; j < fields.size(); ++j) {
    const std::array<int, 2> count = counts[fields[j]];
    const int order = std::ranges::max(orders, {}, [j](const std::vector<int>& row) { return row[j]; })[j];
    const auto differentiate_it =
        std::ranges::count_if(orders, [j](const std::vector<int>& row) { return row[j] > 0; });
    if (order == orders[j][j] && !(order == 1 && differentiate_it > 1))
      check_field(boundary, unknowns[fields[j]].name, order, count);
    if (std::max(count[0], count[1]) > 2)
      boundary.refuse(
          fmt::format("'{}' may have two conditions to a side at most", unknowns[fields[j]].name));
    if (order > 0) given += count[0] + count[1];
    most += order;
  }
  const int least = order_of_system(orders);
  if (given < least || given > most) {
    boundary.refuse(fmt::format("together the equations need {} conditions, and there are {}",
                                given < least ? least : most, given));
  }
}

}  // namespace gpusolve

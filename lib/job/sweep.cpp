#include "job/sweep.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {
namespace {

std::vector<Names> read_groups(const Entry& grouping, const Names& all_names) {
  const bool names_a_parameter = grouping.is_string() && std::ranges::count(all_names, grouping.string()) > 0;
  if (!grouping.is_list() && !names_a_parameter) {
    return grouping.choice({"grid", "zip"}) == 1 ? std::vector<Names>{all_names} : std::vector<Names>{};
  }
  std::vector<Names> groups;
  Names seen;
  for (const Entry& group : grouping.items()) {
    groups.emplace_back();
    for (const Entry& member : group.items()) {
      const std::string name = member.string();
      if (std::ranges::count(all_names, name) == 0) {
        member.refuse(fmt::format("'{}' is not a parameter.{}", name, suggestion(name, all_names)));
      }
      if (std::ranges::count(seen, name) > 0) member.refuse(fmt::format("'{}' is named twice", name));
      seen.push_back(name);
      groups.back().push_back(name);
    }
  }
  return groups;
}

}  // namespace

Sweep::Sweep(std::vector<SweptParameter> parameters, const std::optional<Entry>& grouping,
             const Names& all_names, long long repeats)
    : parameters_(std::move(parameters)), strides_(parameters_.size()) {
  if (grouping) {
    for (const Names& group : read_groups(*grouping, all_names)) add_axis(group);
  }
  Names random;
  for (const SweptParameter& parameter : parameters_) {
    if (parameter.series.is_random) random.push_back(parameter.name);
  }
  for (const SweptParameter& parameter : parameters_)
    add_axis(parameter.series.is_random ? random : Names{parameter.name});
  if (repeats > 1) add_length(repeats);
}

// Parameters that are not swept, or have an axis already, are passed over.
void Sweep::add_axis(const Names& names) {
  const SweptParameter* first = nullptr;
  for (std::size_t n = 0; n < parameters_.size(); ++n) {
    const SweptParameter& parameter = parameters_[n];
    if (strides_[n] != 0 || std::ranges::count(names, parameter.name) == 0) continue;
    if (first == nullptr) first = &parameter;
    if (parameter.series.count != first->series.count) {
      throw Refusal("sweep: '{}' and '{}' are zipped, but have {} and {} values", first->name, parameter.name,
                    first->series.count, parameter.series.count);
    }
    strides_[n] = runs_;
  }
  if (first != nullptr) add_length(first->series.count);
}

void Sweep::add_length(long long length) {
  lengths_.push_back(static_cast<double>(length));
  runs_ *= length;
  if (runs_ > kMostRuns) {
    throw Refusal("parameters: {} values make more runs than the limit of {}", fmt::join(lengths_, " x "),
                  kMostRuns);
  }
}

std::vector<double> Sweep::shape() const {
  std::vector<double> shape = lengths_;
  shape.resize(std::max<std::size_t>(shape.size(), 2), 1);
  return shape;
}

void Sweep::values_of(long long run, std::span<double> values) const {
  for (std::size_t n = 0; n < parameters_.size(); ++n) {
    const auto& [name, series, slot] = parameters_[n];
    values[slot] = series.value(run / strides_[n] % series.count);
  }
}

std::string Sweep::describe(long long run) const {
  std::vector<double> values(parameters_.size());
  values_of(run, values);
  Names parts;
  for (const SweptParameter& parameter : parameters_) {
    parts.push_back(fmt::format("{} = {:g}", parameter.name, values[parameter.slot]));
  }
  return parts.empty() ? fmt::format("run {}", run + 1)
                       : fmt::format("run {} ({})", run + 1, fmt::join(parts, ", "));
}

}  // namespace gpusolve

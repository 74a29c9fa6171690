#include "job/series.hpp"

#include <fmt/format.h>

#include <cmath>

#include "core/random.hpp"

namespace gpusolve {
namespace {

constexpr double kRoundOff = 1e-9;  // in steps

long long read_count(const Entry& range, Scope& scope) {
  const Entry count = range["count"];
  if (count.number(scope) > kMostRuns) count.refuse(fmt::format("a job may have {} runs at most", kMostRuns));
  return count.whole_number(scope, 1, kMostRuns);
}

// Both ends are exact. As with Matlab's linspace, a single value is `to`.
Series spaced(double from, double to, long long count, bool logarithmic) {
  return {count, [=](long long k) {
            if (k == count - 1) return to;
            if (k == 0) return from;
            const auto between = [&](double a, double b) { return a + (b - a) * k / (count - 1); };
            if (!logarithmic) return between(from, to);
            return std::copysign(std::pow(10, between(std::log10(std::abs(from)), std::log10(std::abs(to)))),
                                 from);
          }};
}

Series stepped(const Entry& entry, double from, double to, double step) {
  const double steps = (to - from) / step;
  if (step == 0 || !(steps > -kRoundOff))
    entry.refuse(fmt::format("steps of {} do not lead from {} to {}", step, from, to));
  if (steps >= kMostRuns)
    entry.refuse(fmt::format("this gives {:.3g} values; a job may have {} runs at most", steps, kMostRuns));
  const double slack = kRoundOff + 0x1p-50 * std::max(std::abs(from), std::abs(to)) / std::abs(step);
  const auto last = static_cast<long long>(steps + std::min(slack, 0.5));
  const bool ends_at_to = steps - last < slack;
  return {last + 1, [=](long long k) { return k == last && k > 0 && ends_at_to ? to : from + k * step; }};
}

}  // namespace

Series read_series(const Entry& entry, Scope& scope) {
  if (!entry.is_object()) {
    if (entry.size() == 0) entry.refuse("the list is empty");
    std::vector<double> values(entry.size());
    for (std::size_t n = 0; n < values.size(); ++n) values[n] = entry.item(n).number(scope);
    return {static_cast<long long>(entry.size()),
            [values = std::move(values)](long long k) { return values[k]; }};
  }
  entry.allow_keys({"from", "to", "count", "step", "scale"});
  const double from = entry["from"].number(scope);
  const double to = entry["to"].number(scope);
  const std::optional<Entry> step = entry.find("step");
  const std::optional<Entry> scale = entry.find("scale");
  const bool logarithmic = scale && scale->choice({"linear", "log"}) == 1;
  if (step.has_value() == entry.find("count").has_value())
    entry.refuse("a range needs either 'count' or 'step'");
  if (logarithmic && step) step->refuse("a log range takes 'count', not 'step'");
  if (logarithmic && !(from > 0 && to > 0) && !(from < 0 && to < 0)) {
    entry.refuse(
        "the ends of a log range are values, not exponents: they must have the same sign and not be 0");
  }
  return step ? stepped(*step, from, to, step->number(scope))
              : spaced(from, to, read_count(entry, scope), logarithmic);
}

Series read_file_series(const Entry& entry, Inputs& inputs) {
  const Columns& array = inputs.columns(entry);
  if (array.columns > 1)
    array.refuse(fmt::format(R"(expected a vector, not {}. Pick one "column")", array.shape()));
  if (array.is_complex()) array.refuse("the values of a sweep must be real, and these are complex");
  return {array.rows, [values = array.parts[0]](long long k) { return (*values)[k]; }};
}

Series read_random_series(const Entry& entry, Scope& scope, unsigned long long seed, unsigned stream) {
  entry.allow_keys({"uniform", "count"});
  const Entry ends = entry["uniform"];
  if (ends.size() != 2) ends.refuse("expected the two ends, [a, b]");
  const double low = ends.item(0).number(scope);
  const double width = ends.item(1).number(scope) - low;
  const auto draw = [=](long long k) {
    return low + width * gs::uniform_from(gs::philox(seed, {{static_cast<unsigned>(k), 0, 0, stream}}));
  };
  return {read_count(entry, scope), draw, true};
}

}  // namespace gpusolve

#include "job/parameters.hpp"

#include <algorithm>

#include "equation/random_numbers.hpp"

namespace gpusolve {
namespace {

constexpr long long kLargestSeed = 1LL << 53;

}  // namespace

unsigned long long read_seed(const Entry& job, Scope& scope) {
  const std::optional<Entry> seed = job.find("seed");
  return seed ? seed->whole_number(scope, 0, kLargestSeed) : 0;
}

ParameterReader::ParameterReader(Entry job, Inputs& inputs, Scope& scope)
    : job_(std::move(job)), inputs_(inputs), scope_(scope), names_(job_.keys_in("parameters")) {
  scope.seed = [this] { return read_seed(job_, scope_); };
  for (const std::string& name : names_) {
    scope.declare(name, "parameters." + name, [this, name] { return read(name); });
  }
}

Quantity ParameterReader::read(const std::string& name) {
  const Entry entry = job_["parameters"][name];
  if (!entry.is_object() && entry.size() == 1) return entry.quantity(scope_, kRunContext).by_parts(as_datum);
  if (names_file(entry) && inputs_.columns(entry).rows == 1) {
    const Columns& one = inputs_.columns(entry);
    const auto part = [&](int n) { return scope_.graph().datum(one.parts[n]->front()); };
    return one.is_complex() ? Quantity(part(0), part(1)) : Quantity(part(0));
  }
  Series series = names_file(entry) ? read_file_series(entry, inputs_)
                  : entry.is_object() && entry.find("uniform")
                      ? read_random_series(entry, scope_, read_seed(job_, scope_), stream_of(name))
                      : read_series(entry, scope_);
  const int slot = static_cast<int>(swept_.size());
  swept_.push_back({name, std::move(series), slot});
  return scope_.graph().leaf(Op::kSwept, slot);
}

Names ParameterReader::unused() const {
  Names unused = names_;
  std::erase_if(unused, [&](const std::string& name) { return scope_.was_used(name); });
  return unused;
}

std::vector<Named> ParameterReader::read_all() {
  read_seed(job_, scope_);
  std::vector<Named> all;
  for (const std::string& name : names_) all.push_back({name, scope_.value_of(name)});
  return all;
}

Sweep ParameterReader::sweep() {
  std::vector<SweptParameter> ordered = swept_;
  std::ranges::sort(ordered, {},
                    [&](const SweptParameter& swept) { return std::ranges::find(names_, swept.name); });
  const std::optional<Entry> repeats = job_.find("repeats");
  return {std::move(ordered), job_.find("sweep"), names_,
          repeats ? repeats->whole_number(scope_, 1, kMostRuns) : 1};
}

void check_each_run(const Sweep& sweep, const Exprs& expressions,
                    const std::function<void(std::span<const double>, const RunName&)>& check) {
  const bool swept = std::ranges::any_of(expressions, [](Expr expr) { return expr.needs(kOnSweep); });
  RunValues values(sweep, expressions);
  long long run = 0;
  const RunName name = [&] { return swept ? " in " + sweep.describe(run) : ""; };
  for (; run < (swept ? sweep.runs() : 1); ++run) check(values(run), name);
}

}  // namespace gpusolve

#include "integrate/sweep/result_variables.hpp"

#include <algorithm>

#include "integrate/sweep/rows.hpp"
#include "io/result_info.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr long long kMostBuffered = 1 << 15;
constexpr const char* kStatus = "runs/status";
constexpr const char* kCause = "runs/cause";
constexpr const char* kSteps = "runs/steps";

constexpr std::pair<const char*, double (*)(const gs::Record&)> kRecordColumns[] = {
    {"runs/reached", gs::time_reached},
    {"runs/time_error", [](const gs::Record& record) { return record.time_error; }},
    {"runs/grid_error", [](const gs::Record& record) { return record.grid_error; }},
    {kSteps, [](const gs::Record& record) { return static_cast<double>(record.steps); }}};

using AppendRun = std::function<void(long long run, std::vector<double>& to)>;

// x, t or t_samples. It has one column, or one for each run.
struct Axis {
  std::string name;
  long long length;
  bool swept;
  AppendRun append_column;
};

Axis time_axis(const Problem& problem, const char* name, int length, int gs::Output::*place) {
  const Schedule& schedule = problem.schedule;
  const bool swept =
      schedule.stop.needs(kOnSweep) && std::ranges::any_of(schedule.outputs, [&](const gs::Output& output) {
        return output.*place >= 0 && output.share > 0;
      });
  auto append = [&schedule, place, stop_of = RunValues(problem.sweep, {schedule.stop})](
                    long long run, std::vector<double>& to) mutable {
    const double stop = stop_of(run)[0];
    for (const gs::Output& output : schedule.outputs) {
      if (output.*place >= 0) to.push_back(gs::time_of(output, stop));
    }
  };
  return {name, length, swept, append};
}

std::vector<Axis> axes_of(const Problem& problem) {
  const Expr x = problem.grid.position(problem.grid.index());
  auto append_x = [points = problem.grid.points, x_of = RunValues(problem.sweep, {x})](
                      long long run, std::vector<double>& to) mutable {
    for (int index = 0; index < points; ++index) to.push_back(x_of(run, index)[0]);
  };
  std::vector<Axis> axes = {
      {"x", problem.grid.exists() ? problem.grid.points : 0, x.needs(kOnSweep), append_x},
      time_axis(problem, "t", problem.schedule.frames, &gs::Output::frame),
      time_axis(problem, "t_samples", problem.schedule.samples, &gs::Output::sample)};
  std::erase_if(axes, [](const Axis& axis) { return axis.length == 0; });
  return axes;
}

// `append` gives `length` numbers. Each thread calls a copy of it.
void write_each_run(const ResultFile& file, const std::string& variable, const Selection& selection,
                    long long length, const AppendRun& append) {
  in_parallel(selection.count(), divide_up(kMostBuffered, length), [&](long long first, long long end) {
    const AppendRun own = append;  // NOLINT(performance-unnecessary-copy-initialization): it has state
    std::vector<double> values;
    for (long long place = first; place < end; ++place) own(selection.run_at(place), values);
    file.write(variable, values, first * length);
  });
}

std::vector<double> statuses_of(std::span<const Verdict> verdicts) {
  std::vector<double> statuses(verdicts.size());
  std::ranges::transform(verdicts, statuses.begin(), status_of);
  return statuses;
}

}  // namespace

std::vector<Variable> result_variables(const Problem& problem, const Selection& selection) {
  const long long runs = selection.count();
  const Element element = problem.single ? Element::kSingle : Element::kDouble;
  std::vector<Variable> variables = shape_variables(problem.sweep.shape(), !selection.name().empty());
  for (const Axis& axis : axes_of(problem))
    variables.push_back(
        {axis.name, {axis.length, axis.swept ? runs : 1}, Element::kDouble, false, axis.swept ? 1 : -1});
  const auto add_column = [&](const std::string& path, bool complex = false) {
    variables.push_back({path, {runs, 1}, Element::kDouble, complex, 0});
  };
  for (const Named& parameter : problem.parameters) add_column(parameter.name, parameter.value.is_complex());
  for (const char* path : {"runs/number", kStatus, kCause}) add_column(path);
  for (const auto& [path, value] : kRecordColumns) add_column(path);
  const auto add = [&](const std::vector<Named>& all, const std::string& prefix,
                       const std::vector<long long>& shape, int run_axis) {
    if (std::ranges::count(shape, 0) > 0) return;
    for (const Named& named : all)
      variables.push_back({prefix + named.name, shape, element, named.value.is_complex(), run_axis});
  };
  add(problem.measures, "", {problem.schedule.samples, runs}, 1);
  add(problem.saves, "", {problem.grid.points, problem.schedule.frames, runs}, 2);
  if (problem.stop_when) {
    add(problem.measures, "final/", {runs, 1}, 0);
    add(problem.saves, "final/", {problem.grid.points, runs}, 1);
  }
  return variables;
}

void write_outline(const ResultFile& file, const Problem& problem, const Selection& selection) {
  write_shape(file, problem.sweep.shape(),
              selection.name().empty() ? std::nullopt : std::optional(selection.count()));
  for (const Axis& axis : axes_of(problem))
    write_each_run(file, axis.name, axis.swept ? selection : Selection(1), axis.length, axis.append_column);
  for (const Named& parameter : problem.parameters) {
    const Exprs parts = parameter.value.parts();
    write_each_run(
        file, parameter.name, selection, std::ssize(parts),
        [parts_in = RunValues(problem.sweep, parts)](long long run, std::vector<double>& to) mutable {
          for (const double part : parts_in(run)) to.push_back(part);
        });
  }
  write_each_run(file, "runs/number", selection, 1,
                 [](long long run, std::vector<double>& to) { to.push_back(run + 1); });
  // The causes are written too, so that they have their room when the disk is full.
  for (long long first = 0; first < selection.count(); first += kMostBuffered) {
    stop_if_interrupted();
    write_verdicts(file, first, std::vector(std::min(kMostBuffered, selection.count() - first), kNotRun));
  }
}

void write_records(const ResultFile& file, std::span<const long long> places,
                   std::span<const gs::Record> records) {
  const Rows rows(places);
  std::vector<double> column(records.size());
  for (const auto& [path, value] : kRecordColumns) {
    std::ranges::transform(records, column.begin(), value);
    file.write_fragments(path, rows.fragments(sizeof(double), 0, std::as_bytes(std::span(column))));
  }
}

void write_verdicts(const ResultFile& file, long long first_place, std::span<const Verdict> verdicts) {
  file.write(kCause, std::vector<double>(verdicts.begin(), verdicts.end()), first_place);
  file.write(kStatus, statuses_of(verdicts), first_place);
}

std::vector<Verdict> recover_verdicts(const ResultFile& file, long long runs) {
  std::vector<Verdict> verdicts;
  verdicts.reserve(runs);
  for (long long first = 0; first < runs; first += kMostBuffered) {
    stop_if_interrupted();
    const long long count = std::min(kMostBuffered, runs - first);
    for (const double cause : file.read(kCause, first, count))
      verdicts.push_back(cause > 0 && cause < static_cast<int>(kVerdicts) ? static_cast<Verdict>(cause)
                                                                          : kNotRun);
    const std::vector<double> statuses = statuses_of(std::span(verdicts).last(count));
    if (statuses != file.read(kStatus, first, count)) file.write(kStatus, statuses, first);
  }
  return verdicts;
}

long long StoredSteps::of(long long place) {
  if (place < first_ || place >= first_ + std::ssize(held_))
    held_ = file_.read(kSteps, first_ = place, std::min(kMostBuffered, runs_ - place));
  return static_cast<long long>(held_[place - first_]);
}

long long StoredSteps::sum() {
  long long sum = 0;
  for (long long place = 0; place < runs_; ++place) sum += of(place);
  return sum;
}

}  // namespace gpusolve

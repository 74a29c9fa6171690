#include "integrate/sweep/result_variables.hpp"

#include <algorithm>

#include "integrate/sweep/verdict.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kMostBuffered = 1 << 17;

// x, t or t_samples. It has one column, or one for each run.
struct Axis {
  std::string name;
  long long length;
  bool swept;
  std::function<void(long long run, std::vector<double>& to)> append_column;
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

void write_columns(const ResultFile& file, const Axis& axis, long long first_run, long long end_run) {
  std::vector<double> values;
  for (long long run = first_run; run < end_run; ++run) {
    axis.append_column(run, values);
    if (values.size() < kMostBuffered && run + 1 < end_run) continue;
    file.write(axis.name, values, (run + 1) * axis.length - std::ssize(values));
    values.clear();
  }
}

struct RunColumn {
  const char* path;
  double (*value)(const gs::Record&, const Problem&, long long run);
};

#define RUN_COLUMN(name, value)                                                                \
  {                                                                                            \
    "runs/" name,                                                                              \
        []([[maybe_unused]] const gs::Record& record, [[maybe_unused]] const Problem& problem, \
           [[maybe_unused]] long long run) -> double { return value; }                         \
  }

constexpr RunColumn kRunColumns[] = {
    RUN_COLUMN("number", run + 1),
    RUN_COLUMN("status", status_of(verdict_on(record, problem))),
    RUN_COLUMN("reached", gs::time_reached(record)),
    RUN_COLUMN("steps", record.steps),
    RUN_COLUMN("time_error", record.time_error),
    RUN_COLUMN("grid_error", record.grid_error),
};

}  // namespace

std::vector<Variable> result_variables(const Problem& problem) {
  const long long runs = problem.sweep.runs();
  const Element element = problem.single ? Element::kSingle : Element::kDouble;
  std::vector<Variable> variables = {{"info/shape", {std::ssize(problem.sweep.shape()), 1}}};
  for (const Axis& axis : axes_of(problem))
    variables.push_back({axis.name, {axis.length, axis.swept ? runs : 1}});
  for (const Named& parameter : problem.parameters)
    variables.push_back({parameter.name, {runs, 1}, Element::kDouble, parameter.value.is_complex()});
  for (const RunColumn& column : kRunColumns) variables.push_back({column.path, {runs, 1}});
  const auto add = [&](const std::vector<Named>& all, const std::string& prefix,
                       const std::vector<long long>& shape) {
    if (std::ranges::count(shape, 0) > 0) return;
    for (const Named& named : all)
      variables.push_back({prefix + named.name, shape, element, named.value.is_complex()});
  };
  add(problem.measures, "", {problem.schedule.samples, runs});
  add(problem.saves, "", {problem.grid.points, problem.schedule.frames, runs});
  if (problem.stop_when) {
    add(problem.measures, "final/", {runs, 1});
    add(problem.saves, "final/", {problem.grid.points, runs});
  }
  return variables;
}

void write_common(const ResultFile& file, const Problem& problem) {
  file.write("info/shape", problem.sweep.shape());
  for (const Axis& axis : axes_of(problem)) {
    if (!axis.swept) write_columns(file, axis, 0, 1);
  }
}

void write_runs(const ResultFile& file, const Problem& problem, long long first_run,
                std::span<const gs::Record> records) {
  for (const Axis& axis : axes_of(problem)) {
    if (axis.swept) write_columns(file, axis, first_run, first_run + std::ssize(records));
  }
  std::vector<double> column;
  for (const Named& parameter : problem.parameters) {
    RunValues parts_in(problem.sweep, parameter.value.parts());
    column.clear();
    for (std::size_t n = 0; n < records.size(); ++n)
      std::ranges::copy(parts_in(first_run + n), std::back_inserter(column));
    file.write(parameter.name, column, first_run * std::ssize(parameter.value.parts()));
  }
  column.resize(records.size());
  for (const auto& [path, value] : kRunColumns) {
    for (std::size_t n = 0; n < records.size(); ++n) column[n] = value(records[n], problem, first_run + n);
    file.write(path, column, first_run);
  }
}

}  // namespace gpusolve

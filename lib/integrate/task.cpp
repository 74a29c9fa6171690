#include "integrate/task.hpp"

#include "device/choice.hpp"
#include "device/preparation.hpp"
#include "integrate/sweep/result_variables.hpp"
#include "integrate/sweep/run_sweep.hpp"

namespace gpusolve {
namespace {

std::string continuing_line(const Destination& destination, const Progress& progress,
                            const std::string& device) {
  const std::size_t runs = progress.verdicts.size();
  const std::string& first_device = destination.earlier->timing.device;
  return fmt::format("continuing {}{}: {} of {} runs are finished, and {} under way",
                     destination.path.string(), first_device == device ? "" : ", begun on " + first_device,
                     runs - std::ranges::count(progress.verdicts, kNotRun), runs, progress.suspended.size());
}

double runs_covered(const Progress& progress) {
  auto covered =
      static_cast<double>(progress.verdicts.size() - std::ranges::count(progress.verdicts, kNotRun));
  for (const auto& run : progress.suspended) covered += run->share;
  return covered;
}

template <class Work>
auto with_advice(const std::filesystem::path& result, const Work& work) {
  try {
    return work();
  } catch (const Error& error) {
    throw Error(error.exit_code(), fmt::format("{}. {} is unfinished, and the same command continues it",
                                               error.what(), result.string()));
  }
}

}  // namespace

IntegrateTask::IntegrateTask(const Document& document)
    : job_(document.text()), problem_(read_problem(document)), program_(problem_) {}

double IntegrateTask::result_bytes(const Selection& selection) const {
  return bytes_of(result_variables(problem_, selection));
}

void IntegrateTask::warn_of_unused(Console& console) const {
  for (const std::string& name : problem_.unused_parameters)
    console.warn(fmt::format("parameters.{}: nothing uses this parameter", name));
}

Outcome IntegrateTask::run(const Selection& selection, const Destination& destination, const Setting& setting,
                           Console& console) const {
  const long long runs = selection.count();
  const bool continues = destination.earlier.has_value();
  const ResultInfo at_start =
      destination.earlier.value_or(new_info(identity(selection), name_of(setting.devices), runs));
  const Plan plan = setting.plan ? *setting.plan : program_.plan_for(setting.devices[0]->target());
  Preparation preparation(setting.devices[0], program_.sources(plan));

  std::vector<Variable> variables = info_variables(at_start);
  std::ranges::move(result_variables(problem_, selection), std::back_inserter(variables));
  ResultFile file(destination.path, variables, continues ? ResultFile::kUnfinished : ResultFile::kNew);
  const Checkpoint checkpoint(destination.path, at_start.identity, problem_, plan);
  Progress progress = continues ? recover_progress(file, checkpoint, runs, console)
                                : Progress{std::vector(runs, kNotRun), {}};
  const double covered = runs_covered(progress);
  if (continues) console.warn(continuing_line(destination, progress, name_of(setting.devices)));
  if (covered == 0) write_outline(file, problem_, selection);
  write_info(file, at_start);

  Timing own;
  const std::vector<std::string> machine_code = preparation.finish(own.compile);
  if (!continues) checkpoint.remove();
  file.publish(destination.force);
  own.setup = setting.command.seconds() - own.compile;

  RunQueue queue(std::move(progress));
  Campaign campaign = {problem_, program_, plan, selection, setting.pace, file, queue};
  campaign.runs_covered = covered;
  const auto info_now = [&] {
    destination.lock.check_held();
    ResultInfo info = at_start;
    add_seconds(info.timing, own);
    add_seconds(info.timing, {.device = {},
                              .compute = campaign.clocks.compute.seconds(),
                              .transfer = campaign.clocks.transfer.seconds(),
                              .write = campaign.clocks.write.seconds(),
                              .total = setting.command.seconds()});
    return info;
  };
  Ledger ledger(file, checkpoint, info_now);
  const Summary summary = with_advice(destination.path, [&] {
    run_sweep(campaign, setting.devices, machine_code, ledger, console);
    return Summary(problem_, selection, queue.verdicts());
  });
  const long long steps = StoredSteps(file, runs).sum();
  ResultInfo info = info_now();
  info.timing.steps = steps;
  info.exit_code = summary.has_failures() ? kExitRunsFailed : kExitDone;
  info.finished = true;
  write_info(file, info);
  checkpoint.remove();
  return {info, result_line(file, runs) + summary.text(), summary.all_sound()};
}

}  // namespace gpusolve

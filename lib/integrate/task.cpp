#include "integrate/task.hpp"

#include <future>

#include "integrate/sweep/result_variables.hpp"
#include "integrate/sweep/run_sweep.hpp"
#include "support/errors.hpp"

namespace gpusolve {

IntegrateTask::IntegrateTask(const Document& document)
    : job_(document.text()), problem_(read_problem(document)), program_(problem_) {}

Outcome IntegrateTask::run(const DeviceChoice& choice, const Destination& destination, Console& console,
                           const Stopwatch& command) const {
  for (const std::string& name : problem_.unused_parameters)
    console.warn(fmt::format("parameters.{}: nothing uses this parameter", name));
  const std::unique_ptr<Device> device = choice.open(console);
  ResultInfo info = {job_, kExitDone, {.device = device->name(), .runs = problem_.sweep.runs()}};
  Timing& timing = info.timing;

  // Starting a GPU takes as long as all the rest of a usual job, so compiling and the file's layout go on
  // meanwhile.
  std::future<void> starting = std::async(std::launch::async, &Device::start, device.get());
  std::vector<Variable> variables = info_variables(info);
  std::ranges::move(result_variables(problem_), std::back_inserter(variables));
  ResultFile file(destination.path, variables);
  const Plan plan = program_.plan_for(device->target());
  PerKernel<std::string> machine_code;
  timing.compile = seconds_taken([&] { machine_code = compile_all(*device, program_.sources(plan)); });
  starting.get();
  const Campaign campaign = load_campaign(problem_, program_, plan, *device, machine_code);
  timing.setup = command.seconds() - timing.compile;

  const Summary summary = run_sweep(campaign, file, timing, console);
  info.exit_code = summary.has_failures() ? kExitRunsFailed : kExitDone;
  timing.steps = summary.steps();
  timing.total = command.seconds();
  write_info(file, info);
  file.publish(destination.replace);
  return {info,
          fmt::format("{} run{} in {} ({})\n{}", timing.runs, timing.runs == 1 ? "" : "s",
                      destination.path.string(), readable_bytes(file.bytes()), summary.text()),
          summary.all_sound()};
}

}  // namespace gpusolve

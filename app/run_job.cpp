#include "run_job.hpp"

#include "device/choice.hpp"
#include "integrate/task.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"

namespace gpusolve {

int run_job(const RunOptions& options, const Stopwatch& command) {
  limit_threads(options.threads);
  const DeviceChoice device(options.device, options.threads);
  const Document document = options.document();
  const IntegrateTask task(document);
  const Selection selection = options.shard  ? Selection(task.runs(), Shard::parse(*options.shard))
                              : options.runs ? Selection(task.runs(), *options.runs)
                                             : Selection(task.runs());
  const std::filesystem::path path = options.result_path(document, selection.file_tag());
  check_writable(path, "result", {options.job});
  check_writable(path, "result", task.inputs().files());
  if (options.report) check_writable(*options.report, "report", task.inputs().files());
  if (options.report) check_writable(*options.report, "report", {options.job, path});

  catch_interrupts();
  const Destination destination(path, task.identity(selection), options.force);
  Console console(options.quiet);
  Outcome outcome;
  if (const ResultInfo* finished = if_finished(destination.earlier, path, console)) {
    outcome.info = *finished;
  } else {
    task.warn_of_unused(console);
    if (!destination.earlier) refuse_unless_room(destination.path, task.result_bytes(selection));
    IntegrateTask::Setting setting = {.devices = device.open(console), .command = command};
    if (options.checkpoint_seconds) setting.pace.checkpoint_seconds = *options.checkpoint_seconds;
    if (device.is_by_number()) setting.pace.helpers_after_seconds = 0;
    outcome = task.run(selection, destination, setting, console);
    print(outcome, options.quiet);
  }
  if (options.report && !write_file(*options.report, timing_json(outcome.info.timing))) {
    throw MachineFailure("the result is complete, but the report {} could not be written: {}",
                         *options.report, system_error_text());
  }
  return outcome.info.exit_code;
}

}  // namespace gpusolve

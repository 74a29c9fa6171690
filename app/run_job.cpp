#include "run_job.hpp"

#include "device/choice.hpp"
#include "integrate/task.hpp"
#include "linsolve/task.hpp"
#include "support/interrupt.hpp"
#include "support/parallel.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

// Has `work` write the result, unless it is there already. Returns the exit code.
int deliver(const RunOptions& options, const fs::path& path, const Identity& identity,
            std::vector<fs::path> read, const std::function<Outcome(const Destination&, Console&)>& work) {
  read.emplace_back(options.job);
  check_writable(path, "result", read);
  read.push_back(path);
  if (options.report) check_writable(*options.report, "report", read);

  catch_interrupts();
  const Destination destination(path, identity, options.force);
  Console console(options.quiet);
  Outcome outcome;
  if (const ResultInfo* finished = if_finished(destination.earlier, path, console)) {
    outcome.info = *finished;
  } else {
    outcome = work(destination, console);
    print(outcome, options.quiet);
  }
  if (options.report && !write_file(*options.report, timing_json(outcome.info.timing))) {
    throw MachineFailure("the result is complete, but the report {} could not be written: {}",
                         *options.report, system_error_text());
  }
  return outcome.info.exit_code;
}

int integrate(const RunOptions& options, const Document& document, const DeviceChoice& device,
              const Stopwatch& command) {
  const IntegrateTask task(document);
  const Selection selection = options.shard  ? Selection(task.runs(), Shard::parse(*options.shard))
                              : options.runs ? Selection(task.runs(), *options.runs)
                                             : Selection(task.runs());
  const auto work = [&](const Destination& destination, Console& console) {
    task.warn_of_unused(console);
    if (!destination.earlier) refuse_unless_room(destination.path, task.result_bytes(selection));
    IntegrateTask::Setting setting = {.devices = device.open(console), .command = command};
    if (options.checkpoint_seconds) setting.pace.checkpoint_seconds = *options.checkpoint_seconds;
    if (device.is_by_number()) setting.pace.helpers_after_seconds = 0;
    return task.run(selection, destination, setting, console);
  };
  return deliver(options, options.result_path(document, selection.file_tag()), task.identity(selection),
                 task.inputs().files(), work);
}

int linsolve(const RunOptions& options, const Document& document, const DeviceChoice& device,
             const Stopwatch& command) {
  if (options.shard || options.runs || options.checkpoint_seconds)
    throw Refusal("--shard, --runs and --checkpoint are for the task 'integrate' alone");
  // The device starts while the matrix is read.
  Errand<std::shared_ptr<Device>> opening([device, quiet = options.quiet] {
    Console console(quiet);
    std::shared_ptr<Device> opened = device.open(console, /*only_one=*/true)[0];
    opened->start();
    return opened;
  });
  const LinsolveTask task(document);
  return deliver(options, options.result_path(document), task.identity(), task.input_files(),
                 [&](const Destination& destination, Console& console) {
                   return task.run(destination, opening.get(), console, command);
                 });
}

}  // namespace

int run_job(const RunOptions& options, const Stopwatch& command) {
  limit_threads(options.threads);
  const DeviceChoice device(options.device, options.threads);
  const Document document = options.document();
  return (task_of(document) == Task::kLinsolve ? linsolve : integrate)(options, document, device, command);
}

}  // namespace gpusolve

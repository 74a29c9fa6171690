#include "run_job.hpp"

#include <iostream>

#include "integrate/task.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

fs::path result_path(const RunOptions& options, const Document& document) {
  const std::optional<Entry> in_job = document.root().find("output");
  const fs::path job(options.job);
  if (options.output) return *options.output;
  if (in_job) return job.parent_path() / in_job->string();
  return options.job == "-" ? "result.h5" : job.stem().string() + ".h5";
}

ResultInfo earlier_result(const fs::path& path, const Document& document) {
  const std::optional<ResultInfo> earlier = read_info(path);
  if (!earlier || earlier->job != document.text()) {
    throw Refusal("{} exists, and {}. Replace it with --force, or name another file with -o", path.string(),
                  earlier ? "holds the result of another job" : "is not a result of gpusolve");
  }
  return *earlier;
}

}  // namespace

int run_job(const RunOptions& options, const Stopwatch& command) {
  const DeviceChoice device(options.device, options.threads);
  Document document = Document::load(options.job);
  for (const std::string& setting : options.settings) document.set(setting);
  const IntegrateTask task(document);

  const fs::path path = result_path(options, document);
  check_writable(path, "result", {options.job});
  if (options.report) check_writable(*options.report, "report", {options.job, path});
  const Destination destination = {replaceable_file(path), options.force};

  Console console(options.quiet);
  Outcome outcome;
  if (fs::exists(path) && !options.force) {
    outcome.info = earlier_result(path, document);
    console.warn(fmt::format(
        "{} already holds this job's result, and is left as it is; --force runs it again", path.string()));
  } else {
    catch_interrupts();
    outcome = task.run(device, destination, console, command);
    if (!options.quiet) std::cout << outcome.summary << timing_table(outcome.info.timing);
    if (options.quiet && !outcome.all_sound) std::cout << outcome.summary;
  }
  if (options.report && !write_file(*options.report, timing_json(outcome.info.timing))) {
    throw MachineFailure("the result is complete, but the report {} could not be written: {}",
                         *options.report, system_error_text());
  }
  return outcome.info.exit_code;
}

}  // namespace gpusolve

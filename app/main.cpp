#include <CLI/CLI.hpp>
#include <iostream>

#include "device/choice.hpp"
#include "io/result_info.hpp"
#include "run_job.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr int kMostThreads = 4096;
constexpr const char* kFooter = R"(Exit codes:
  0  done
  1  the machine failed (disk, device or compiler)
  2  the job was refused, and nothing was written
  3  the result is complete, but some runs diverged or stalled)";

void add_run_options(CLI::App& app, RunOptions& options) {
  app.add_option("job", options.job, "The job file, or - for standard input")->type_name("JOB.json");
  app.add_option("-o,--output", options.output,
                 "The result file (default: the job's \"output\", or its name with .h5)")
      ->type_name("FILE");
  app.add_option("--device", options.device, "auto, cpu, gpu, or a GPU's number (default: auto)")
      ->type_name("DEVICE");
  app.add_option("--set", options.settings, "Change the job, as in --set time.step=0.01; may be repeated")
      ->type_name("KEY.PATH=VALUE")
      ->allow_extra_args(false);
  app.add_flag("--force", options.force, "Replace an existing result");
  app.add_option("--threads", options.threads, "CPU threads (default: all)")
      ->check(CLI::Range(1, kMostThreads).description(""))
      ->type_name("N");
  app.add_option("--report", options.report, "Write the timing as JSON")->type_name("FILE.json");
  app.add_flag("--quiet", options.quiet, "Print only warnings, errors and runs that cannot be trusted");
}

void refuse_planned(CLI::App& app) {
  for (const char* name : {"check", "show", "plot", "merge", "submit", "example", "bench"}) {
    app.add_subcommand(name)->group("")->preparse_callback(
        [name](std::size_t /*arguments*/) { throw Refusal("the command '{}' is not supported yet", name); });
  }
  for (const char* name : {"--shard", "--runs"}) {
    app.add_option_function<std::string>(
           name, [name](const std::string& /*value*/) { throw Refusal("{} is not supported yet", name); })
        ->group("");
  }
}

int run(int count, char** arguments) {
  const Stopwatch command;
  CLI::App app("Sweeps a PDE over many parameter values, on a GPU or the CPU.", "gpusolve");
  app.footer(kFooter);
  app.set_version_flag("--version", std::string("gpusolve ") + kVersion);
  RunOptions options;
  add_run_options(app, options);
  const CLI::App* devices = app.add_subcommand("devices", "List the GPUs and the CPU");
  refuse_planned(app);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitDone : kExitRefused;
  }
  if (devices->parsed()) {
    std::cout << describe_devices();
    return kExitDone;
  }
  if (options.job.empty()) throw Refusal("name a job file, as in: gpusolve job.json. See gpusolve --help");
  return run_job(options, command);
}

}  // namespace
}  // namespace gpusolve

int main(int count, char** arguments) {
  try {
    return gpusolve::run(count, arguments);
  } catch (const std::exception& error) {
    std::cerr << "gpusolve: " << error.what() << '\n';
    const auto* known = dynamic_cast<const gpusolve::Error*>(&error);
    return known != nullptr ? known->exit_code() : gpusolve::kExitMachineFailed;
  }
}

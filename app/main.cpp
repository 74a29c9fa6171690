#include <CLI/CLI.hpp>
#include <iostream>

#include "device/choice.hpp"
#include "job/selection.hpp"
#include "merge_shards.hpp"
#include "run_job.hpp"
#include "submit_job.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {
namespace {

constexpr int kMostThreads = 4096;
constexpr const char* kFooter = R"(Exit codes:
  0  done
  1  the machine failed (disk, device or compiler)
  2  the job was refused, and nothing was written
  3  the result is complete, but some runs diverged or stalled
  128 + signal  interrupted; the same command continues)";

void add_output_options(CLI::App& app, OutputOptions& options, const std::string& about_output) {
  app.add_option("-o,--output", options.output, about_output)->type_name("FILE");
  app.add_flag("--force", options.force, "Replace an existing result");
  app.add_flag("--quiet", options.quiet, "Print only warnings, errors and runs that cannot be trusted");
}

void add_job_options(CLI::App& app, JobOptions& options, const char* about_device,
                     const char* about_threads) {
  app.add_option("job", options.job, "The job file, or - for standard input")->type_name("JOB.json");
  add_output_options(app, options, "The result file (default: the job's \"output\", or its name with .h5)");
  app.add_option("--set", options.settings, "Change the job, as in --set time.step=0.01; may be repeated")
      ->type_name("KEY.PATH=VALUE")
      ->allow_extra_args(false);
  app.add_option("--device", options.device, about_device)->type_name("DEVICE");
  app.add_option("--threads", options.threads, about_threads)
      ->check(CLI::Range(1, kMostThreads).description(""))
      ->type_name("N");
}

void add_run_options(CLI::App& app, RunOptions& options) {
  add_job_options(app, options, "auto (default), cpu, gpu, or GPUs' numbers, such as 0,1",
                  "CPU threads (default: all)");
  CLI::Option* shard =
      app.add_option("--shard", options.shard, "Do the I-th of N even parts of the sweep")->type_name("I/N");
  app.add_option("--runs", options.runs, "Do only these runs, such as 17,240:250")
      ->type_name("LIST")
      ->excludes(shard);
  app.add_option("--checkpoint", options.checkpoint_seconds,
                 "The most work that a kill may cost (default: 40)")
      ->check(CLI::Range(0.01, 1e9).description(""))
      ->type_name("SECONDS");
  app.add_option("--report", options.report, "Write the timing as JSON")->type_name("FILE.json");
}

const CLI::App* add_merge(CLI::App& app, MergeOptions& options) {
  CLI::App* merge = app.add_subcommand("merge", "Join the results of all shards of a job");
  merge->add_option("shards", options.shards, "The shards' result files, in any order")
      ->type_name("SHARD")
      ->required();
  add_output_options(*merge, options, "The result file");
  return merge;
}

const CLI::App* add_submit(CLI::App& app, SubmitOptions& options) {
  CLI::App* submit = app.add_subcommand("submit", "Run a job in shards on a Slurm cluster, and merge them");
  submit->footer("Options after -- go to sbatch, as in: -- --partition=gpu --time=4:00:00");
  add_job_options(*submit, options, "gpu (default) or cpu",
                  "CPUs for each task (default: 1, or 2 with a GPU)");
  submit->get_option("job")->required();
  submit->add_option("--shards", options.shards, "The number of tasks")
      ->check(CLI::Range(1LL, kMostShards).description(""))
      ->type_name("N")
      ->required();
  submit->add_flag("--dry-run", options.dry_run, "Print the commands and scripts, and submit nothing");
  return submit;
}

void refuse_planned(CLI::App& app) {
  for (const char* name : {"check", "show", "plot", "example", "bench"}) {
    app.add_subcommand(name)->group("")->preparse_callback(
        [name](std::size_t /*arguments*/) { throw Refusal("the command '{}' is not supported yet", name); });
  }
}

int run(int count, char** arguments) {
  const Stopwatch command;
  CLI::App app("Sweeps a PDE over many parameter values, on a GPU or the CPU.", "gpusolve");
  app.footer(kFooter);
  app.set_version_flag("--version", std::string("gpusolve ") + kVersion);
  RunOptions options;
  MergeOptions merging;
  SubmitOptions submitting;
  add_run_options(app, options);
  const CLI::App* merge = add_merge(app, merging);
  const CLI::App* submit = add_submit(app, submitting);
  const CLI::App* devices = app.add_subcommand("devices", "List the GPUs and the CPU");
  app.require_subcommand(0, 1);
  if (count > 1 && arguments[1] == submit->get_name()) {
    char** const end = arguments + count;
    char** const dashes = std::find(arguments, end, std::string_view("--"));
    submitting.sbatch_options.assign(std::min(dashes + 1, end), end);
    count = static_cast<int>(dashes - arguments);
  }
  refuse_planned(app);
  try {
    app.parse(count, arguments);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? kExitDone : kExitRefused;
  }
  for (const CLI::App* subcommand : {merge, submit}) {
    if (subcommand->parsed() && arguments[1] != subcommand->get_name())
      throw Refusal("'{0}' comes before its options, as in: gpusolve {0} ..", subcommand->get_name());
  }
  if (merge->parsed()) return merge_shards(merging);
  if (submit->parsed()) return submit_job(submitting);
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
    const int code = known != nullptr ? known->exit_code() : gpusolve::kExitMachineFailed;
    // A compile may have been left behind, and still use what an orderly exit destroys.
    if (gpusolve::is_interrupted()) std::_Exit(code);
    return code;
  }
}

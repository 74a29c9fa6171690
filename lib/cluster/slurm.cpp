#include "cluster/slurm.hpp"

#include <algorithm>
#include <sstream>

#include "job/selection.hpp"
#include "support/errors.hpp"

namespace gpusolve::slurm {

const Script kShardScript = {"shard.sh", R"script(#!/bin/bash
# One task of the array. Arguments: the program, the number of shards, the device.
shard=$SLURM_ARRAY_TASK_ID
# The job's own "output" names the merged result, not this file.
printf -v result 'job.shard-%0*d-of-%d.h5' "${#2}" "$shard" "$2"
"$1" job.json --shard "$shard/$2" -o "$result" --device "$3" --threads "${SLURM_CPUS_ON_NODE:-1}" &
solver=$!

# Slurm warns this shell of the time limit. A signal also ends a wait, so waiting is repeated.
trap 'kill -USR1 "$solver"' USR1
trap 'kill -TERM "$solver"' TERM
while kill -0 "$solver" 2>/dev/null; do wait "$solver"; done
wait "$solver"
code=$?
signal=
[ "$code" -gt 128 ] && signal=$(kill -l "$code")

case $code-$signal in
  0-* | 3-*) exit 0 ;; # the shard is complete, and its statuses tell the rest
  *-USR1) ;;
  *-KILL) # perhaps for lack of memory, so not for ever
    echo >>"shard-$shard.kills"
    [ "$(wc -l <"shard-$shard.kills")" -le 3 ] || exit "$code" ;;
  *) exit "$code" ;;
esac
scontrol requeue "${SLURM_ARRAY_JOB_ID}_$shard"
exit "$code"
)script"};

const Script kMergeScript = {"merge.sh", R"script(#!/bin/bash
# Follows the array however it ends. Arguments: the program, the number of shards, the options of its merge.
exec "$1" merge job.shard-*-of-"$2".h5 "${@:3}"
)script"};

namespace {

// Each takes a value.
const Command kGpuRequests = {"--gres",         "--gpus", "-G", "--gpus-per-node", "--gpus-per-socket",
                              "--gpus-per-task"};
const Command kGpuDetails = {"--cpus-per-gpu", "--gpu-bind",    "--gpu-freq",
                             "--gres-flags",   "--mem-per-gpu", "--ntasks-per-gpu"};
const Command kArrayOptions = {"--array", "-a"};
const Command kCpuRequests = {"--cpus-per-task", "-c", "--cpus-per-gpu"};

Command without(const Command& options, const Command& names) {
  Command kept;
  for (std::size_t n = 0; n < options.size(); ++n) {
    const auto has_value = [&](const std::string& name) {
      return options[n].starts_with(name.size() == 2 ? name : name + "=");
    };
    if (std::ranges::count(names, options[n]) > 0) {
      ++n;
    } else if (std::ranges::none_of(names, has_value)) {
      kept.push_back(options[n]);
    }
  }
  return kept;
}

bool has(const Command& options, const Command& names) {
  return without(options, names).size() < options.size();
}

// Slurm reads the whole path as a pattern, even the part that a relative one takes from the working folder.
std::string log_option(const Request& request, const char* pattern) {
  std::string option = "--output=";
  for (const char letter : request.folder.string()) option.append(letter == '%' ? 2 : 1, letter);
  return option + "/" + pattern;
}

// Of options that are given twice, sbatch takes the later, so the user's come after the defaults.
Command sbatch(const Request& request, const Command& defaults, const Command& options, const Script& script,
               const Command& arguments) {
  Command command = {"sbatch", "--parsable", "--requeue", "--open-mode=append"};
  for (const Command& words : {defaults,
                               options,
                               {"--chdir=" + request.folder.string(), request.folder / script.name,
                                request.program, std::to_string(request.shards)},
                               arguments}) {
    command.insert(command.end(), words.begin(), words.end());
  }
  return command;
}

}  // namespace

Command array_command(const Request& request, const std::vector<long long>& shards) {
  // Slurm looks at time limits twice a minute, so the warning comes 30 to 90 seconds before the end.
  Command defaults = {"--job-name=gpusolve", log_option(request, "shard-%a.log"),
                      "--array=" + number_list(shards, '-'), "--signal=B:USR1@30"};
  if (!request.on_cpu && !has(request.options, kGpuRequests)) defaults.emplace_back("--gres=gpu:1");
  // A GPU's results are written by one core while another feeds it.
  if (!has(request.options, kCpuRequests))
    defaults.push_back(fmt::format("--cpus-per-task={}", request.threads > 0 ? request.threads
                                                         : request.on_cpu    ? 1
                                                                             : 2));
  return sbatch(request, defaults, request.options, kShardScript, {request.on_cpu ? "cpu" : "gpu"});
}

Command merge_command(const Request& request, const std::string& after, bool with_gpu) {
  Command options = without(request.options, kArrayOptions);
  if (!with_gpu) options = without(without(options, kGpuRequests), kGpuDetails);
  if (with_gpu && !has(options, kGpuRequests)) options.emplace_back("--gres=gpu:1");
  if (!after.empty()) options.push_back("--dependency=afterany:" + after);
  Command arguments = {"-o", request.result};
  if (request.force) arguments.emplace_back("--force");
  return sbatch(request, {"--job-name=gpusolve-merge", log_option(request, "merge.log")}, options,
                kMergeScript, arguments);
}

// The line "NUMBER" or "NUMBER;CLUSTER" may come among a site's own messages.
std::string submit(const Command& command) {
  const auto [succeeded, printed] =
      run_program(command, "Submit on a machine that has Slurm, or see the commands with --dry-run");
  std::istringstream lines(printed);
  for (std::string line; succeeded && std::getline(lines, line);) {
    std::string number = line.substr(0, line.find(';'));
    if (!number.empty() && number.find_first_not_of("0123456789") == std::string::npos) return number;
  }
  throw MachineFailure("sbatch did not take the job:\n{:.4000}",
                       printed.substr(0, printed.find_last_not_of('\n') + 1));
}

}  // namespace gpusolve::slurm

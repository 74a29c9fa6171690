#include "submit_job.hpp"

#include <iostream>

#include "cluster/submit.hpp"
#include "device/choice.hpp"
#include "integrate/task.hpp"

namespace gpusolve {

namespace fs = std::filesystem;

int submit_job(const SubmitOptions& options) {
  const DeviceChoice device(options.device, options.threads);
  if (device.is_by_number())
    throw Refusal("--device {}: Slurm chooses the GPUs, so say gpu or cpu", options.device);
  const Document document = options.document();
  if (task_of(document) != Task::kIntegrate) throw Refusal("submit is for the task 'integrate' alone");
  const IntegrateTask task(document);
  const Selection all(task.runs());
  const fs::path result = fs::absolute(options.result_path(document)).lexically_normal();
  check_writable(result, "result", {options.job});
  check_writable(result, "result", task.inputs().files());

  Console console(options.quiet);
  const std::optional<ResultInfo> earlier = earlier_result(result, task.identity(all), options.force);
  if (const ResultInfo* finished = if_finished(earlier, result, console)) return finished->exit_code;
  task.warn_of_unused(console);
  const Submission submission = {
      {fs::read_symlink("/proc/self/exe"), result.string() + ".shards", result, options.shards,
       device.is_cpu(), options.threads, options.force, options.sbatch_options},
      task.identity(all),
      task.runs(),
      task.result_bytes(all),
      task.inputs().files_to_freeze()};
  const std::string text = options.dry_run ? rehearse(submission) : submit(submission, console);
  if (options.dry_run || !options.quiet) std::cout << text;
  return kExitDone;
}

}  // namespace gpusolve

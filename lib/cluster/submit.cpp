#include "cluster/submit.hpp"

#include "io/destination.hpp"
#include "job/document.hpp"
#include "job/selection.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

struct Survey {
  std::vector<long long> unfinished;
  std::vector<fs::path> outdated;  // files of another job
  double bytes_there = 0;
  bool is_frozen = false;  // this job is, with its inputs
};

fs::path inputs_folder(const Submission& submission) {
  return (submission.request.folder / slurm::kJobName) += kFrozenInputsSuffix;
}

fs::path fingerprint_file(const Submission& submission) { return inputs_folder(submission) / "fingerprint"; }

Survey survey(const Submission& submission) {
  const slurm::Request& request = submission.request;
  Survey found;
  std::map<fs::path, std::optional<ResultInfo>> results;
  if (fs::exists(request.folder) && !fs::is_directory(request.folder))
    throw Refusal("the shards belong in {}, which is not a folder", request.folder.string());
  if (request.folder.string().find('\\') != std::string::npos)
    throw Refusal("Slurm cannot write logs in {}, since the path has a backslash", request.folder.string());
  std::error_code missing;
  for (const fs::path& path : fs::directory_iterator(request.folder, missing)) {
    if (path.extension() == ".h5" && path.filename().string().starts_with("job.shard-"))
      results[path] = read_info(path);
  }
  for (long long number = 1; number <= request.shards; ++number) {
    const Selection selection(submission.runs, Shard{number, request.shards});
    Identity identity = submission.identity;
    identity.part = selection.name();
    const auto result = results.find(request.folder / ("job" + selection.file_tag() + ".h5"));
    const bool is_ours = result != results.end() && result->second && result->second->identity == identity;
    if (!is_ours || !result->second->finished) found.unfinished.push_back(number);
    if (!is_ours) continue;
    found.bytes_there += fs::file_size(result->first);
    results.erase(result);
  }
  for (const auto& [path, info] : results) found.outdated.push_back(path);
  const std::optional<std::string> frozen = read_file(request.folder / slurm::kJobName);
  const bool same_job = frozen == submission.identity.job;
  const bool same_inputs = read_file(fingerprint_file(submission)).value_or("") == submission.identity.inputs;
  found.is_frozen = same_job && same_inputs;
  if (!request.force && same_job && !same_inputs) {
    throw Refusal(
        "{} holds this job from before an input file changed. Replace it with --force, or name another "
        "result with -o",
        request.folder.string());
  }
  if (!request.force && (!found.outdated.empty() || (frozen && !same_job))) {
    throw Refusal(
        "{} holds another job, or another number of shards. Replace them with --force, or name another "
        "result with -o",
        request.folder.string());
  }
  double bytes = 2 * submission.result_bytes - found.bytes_there;
  for (const auto& [name, file] : submission.inputs) {
    if (!found.is_frozen) bytes += fs::file_size(file);
    for (const fs::path& path : found.outdated) check_writable(path, "shard", {file});
  }
  refuse_unless_room(request.result, bytes, "the result and its shards");
  return found;
}

// A task of an earlier submission may be reading the file.
void replace_file(const fs::path& path, std::string_view text) {
  const fs::path draft = path.string() + ".partial";
  if (!write_file(draft, text) || rename(draft.c_str(), path.c_str()) != 0)
    throw MachineFailure("cannot write {}: {}", path.string(), system_error_text());
}

// The old copies go last, since they may be what this job has read.
void freeze_inputs(const Submission& submission) {
  const fs::path folder = inputs_folder(submission);
  const fs::path draft = folder.string() + ".partial";
  fs::remove_all(draft);
  for (const auto& [name, file] : submission.inputs) {
    std::error_code error;
    fs::create_directory(draft);
    if (!fs::copy_file(file, draft / name, error))
      throw MachineFailure("cannot copy {} to {}: {}", file.string(), draft.string(), error.message());
  }
  fs::remove_all(folder);
  if (submission.inputs.empty()) return;
  fs::rename(draft, folder);
  replace_file(fingerprint_file(submission), submission.identity.inputs);
}

void freeze(const Submission& submission, const Survey& found) {
  const fs::path& folder = submission.request.folder;
  fs::create_directory(folder);
  for (const fs::path& path : found.outdated) {
    const OutputLock lock(path);
    for (const char* suffix : {"", kCheckpointSuffix, kCheckpointDraftSuffix})
      fs::remove(path.string() + suffix);
  }
  for (const long long number : found.unfinished) fs::remove(folder / fmt::format("shard-{}.kills", number));
  if (!found.is_frozen) freeze_inputs(submission);
  replace_file(folder / slurm::kJobName, submission.identity.job);
  for (const slurm::Script& script : {slurm::kShardScript, slurm::kMergeScript})
    replace_file(folder / script.name, script.text);
}

// Some sites refuse a job without a GPU in a partition that has them.
std::string submit_merge(const slurm::Request& request, const std::string& after) {
  try {
    return slurm::submit(slurm::merge_command(request, after, false));
  } catch (const MachineFailure&) {
    if (request.on_cpu) throw;
    return slurm::submit(slurm::merge_command(request, after, true));
  }
}

}  // namespace

std::string submit(const Submission& submission, Console& console) {
  const slurm::Request& request = submission.request;
  const Survey found = survey(submission);
  freeze(submission, found);
  if (const long long finished = request.shards - std::ssize(found.unfinished); finished > 0)
    console.warn(fmt::format("{} of the {} shards in {} are finished, and are kept", finished, request.shards,
                             request.folder.string()));
  const std::string array =
      found.unfinished.empty() ? "" : slurm::submit(slurm::array_command(request, found.unfinished));
  const std::string text = array.empty() ? ""
                                         : fmt::format("job {} runs shards {} of {}\n", array,
                                                       number_list(found.unfinished), request.shards);
  try {
    return fmt::format("{}job {} merges them into {}\nThe shards and logs are in {}\n", text,
                       submit_merge(request, array), request.result.string(), request.folder.string());
  } catch (const MachineFailure& failure) {
    throw MachineFailure(
        "{}The merge was not submitted: {}\nWhen the shards are finished, use gpusolve merge on those in {}",
        text, failure.what(), request.folder.string());
  }
}

std::string rehearse(const Submission& submission) {
  const Survey found = survey(submission);
  std::string text;
  if (!found.unfinished.empty())
    text += shell_text(slurm::array_command(submission.request, found.unfinished)) + "\n";
  text +=
      shell_text(slurm::merge_command(submission.request, found.unfinished.empty() ? "" : "ARRAY", false)) +
      "\n";
  for (const slurm::Script& script : {slurm::kShardScript, slurm::kMergeScript})
    text += fmt::format("\n{}:\n{}", script.name, script.text);
  return text;
}

}  // namespace gpusolve

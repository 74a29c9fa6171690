#include "job_options.hpp"

#include <iostream>

namespace gpusolve {

namespace fs = std::filesystem;

Task task_of(const Document& document) {
  const Entry job = document.root();
  if (const auto task = job.find("task"))
    return static_cast<Task>(task->choice({"integrate", "linsolve"}, {"fft", "correlate", "sort"}));
  if (const auto matrix = job.find("matrix"))
    matrix->refuse(R"(a job with a matrix needs "task": "linsolve")");
  return Task::kIntegrate;
}

Document JobOptions::document() const {
  Document document = Document::load(job);
  for (const std::string& setting : settings) document.set(setting);
  return document;
}

fs::path JobOptions::result_path(const Document& document, const std::string& tag) const {
  const std::optional<Entry> in_job = document.root().find("output");
  if (output) return *output;
  fs::path path = job == "-" ? "result.h5" : fs::path(job).stem().string() + ".h5";
  if (in_job) path = fs::path(job).parent_path() / in_job->string();
  return path.replace_filename(path.stem().string() + tag + path.extension().string());
}

const ResultInfo* if_finished(const std::optional<ResultInfo>& earlier, const fs::path& path,
                              Console& console) {
  if (!earlier || !earlier->finished) return nullptr;
  console.warn(fmt::format(
      "{} already holds this job's result, and is left as it is; --force writes it again", path.string()));
  return &*earlier;
}

void print(const Outcome& outcome, bool quiet) {
  if (!quiet || !outcome.all_sound) std::cout << outcome.summary;
  if (!quiet) std::cout << timing_table(outcome.info.timing);
}

}  // namespace gpusolve

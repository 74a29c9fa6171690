// What the commands that write a result have in common.
#pragma once

#include "io/result_info.hpp"
#include "job/document.hpp"
#include "support/console.hpp"

namespace gpusolve {

enum class Task { kIntegrate, kLinsolve };
Task task_of(const Document& document);

struct OutputOptions {
  std::optional<std::string> output;
  bool force = false, quiet = false;
};

struct JobOptions : OutputOptions {
  std::string job;
  std::vector<std::string> settings;
  std::string device = "auto";
  int threads = 0;

  Document document() const;
  // `tag` goes before the extension of a name that -o has not given.
  std::filesystem::path result_path(const Document& document, const std::string& tag = "") const;
};

// The earlier result if it is finished, which is then said; otherwise null.
const ResultInfo* if_finished(const std::optional<ResultInfo>& earlier, const std::filesystem::path& path,
                              Console& console);
void print(const Outcome& outcome, bool quiet);

}  // namespace gpusolve

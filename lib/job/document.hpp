// A job as JSON: read from text, and changed by --set.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "job/entry.hpp"

namespace gpusolve {

// A folder with a job file's name and this ending holds the files that the job is to read.
constexpr const char* kFrozenInputsSuffix = ".inputs";

class Document {
 public:
  // `origin` names the text in messages.
  Document(const std::string& text, const std::string& origin, std::filesystem::path folder = {});
  // "-" is standard input.
  static Document load(const std::string& path);

  // Applies KEY.PATH=VALUE. The value is JSON, or else a string; null removes the key.
  void set(const std::string& assignment);
  bool was_set(const std::string& path) const;

  Entry root() const { return Entry(*json_); }
  // The whole job, in ASCII.
  std::string text() const;
  // What the paths in the job are relative to. Empty for the current folder.
  const std::filesystem::path& folder() const { return folder_; }
  // Where `submit` has put copies of the job's input files, if it froze this job.
  const std::optional<std::filesystem::path>& frozen_inputs() const { return frozen_inputs_; }

 private:
  std::shared_ptr<Json> json_;
  Names set_paths_;
  std::filesystem::path folder_;
  std::optional<std::filesystem::path> frozen_inputs_;
};

}  // namespace gpusolve

// A job as JSON: read from text, and changed by --set.
#pragma once

#include <filesystem>
#include <memory>
#include <string>

#include "job/entry.hpp"

namespace gpusolve {

class Document {
 public:
  // `origin` names the text in messages.
  Document(const std::string& text, const std::string& origin);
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

 private:
  std::shared_ptr<Json> json_;
  Names set_paths_;
  std::filesystem::path folder_;
};

}  // namespace gpusolve

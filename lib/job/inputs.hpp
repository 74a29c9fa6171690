// The arrays that a job takes from files.
#pragma once

#include <filesystem>
#include <map>

#include "job/columns.hpp"
#include "job/document.hpp"

namespace gpusolve {

// Whether it has the form {"file": ..}.
bool names_file(const Entry& entry);

class Inputs {
 public:
  Inputs() = default;
  explicit Inputs(const Document& document);

  // These hand the array over and keep no copy, since it may fill much of the memory.
  Array read(const Entry& entry) { return read(entry, false); }
  // A sparse array is made full, up to kMostValuesMadeFull.
  DenseArray read_dense(const Entry& entry) { return made_dense(entry, read(entry)); }
  // These are kept, so a job that is parsed again reads nothing. Of a result's field they are the last frame.
  const Columns& columns(const Entry& entry);

  // Of the values that were read, in ASCII; empty if none were. How and where they were stored does not
  // count.
  std::string fingerprint() const;
  std::vector<std::filesystem::path> files() const;
  // The same, by the names that their copies have in Document::frozen_inputs().
  const std::map<std::string, std::filesystem::path>& files_to_freeze() const { return files_; }

 private:
  std::filesystem::path file_of(const Entry& entry);
  std::string source_of(const Entry& entry) { return entry.path() + ": " + file_of(entry).string(); }
  Array read(const Entry& entry, bool last_frame);
  DenseArray made_dense(const Entry& entry, Array array);

  std::filesystem::path folder_;
  std::optional<std::filesystem::path> frozen_;
  std::map<std::string, std::filesystem::path> files_;
  // By the entry's path:
  std::map<std::string, std::uint32_t> checksums_;
  std::map<std::string, Columns> columns_;
};

}  // namespace gpusolve

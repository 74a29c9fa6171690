// The arrays that a job takes from files.
#pragma once

#include <filesystem>
#include <map>

#include "io/arrays/array.hpp"
#include "job/document.hpp"

namespace gpusolve {

// Whether it has the form {"file": ..}.
bool names_file(const Entry& entry);

class Inputs {
 public:
  explicit Inputs(const Document& document);

  // These hand the array over and keep no copy, since it may fill much of the memory.
  Array read(const Entry& entry);
  // A sparse array is made full, up to kMostValuesMadeFull.
  DenseArray read_dense(const Entry& entry);

  // Of the values that were read, in ASCII; empty if none were. How and where they were stored does not
  // count.
  std::string fingerprint() const;
  std::vector<std::filesystem::path> files() const;

 private:
  struct Source {
    std::filesystem::path file;
    std::uint32_t checksum;
  };

  std::filesystem::path folder_;
  std::map<std::string, Source> sources_;  // by the entry's path
};

}  // namespace gpusolve

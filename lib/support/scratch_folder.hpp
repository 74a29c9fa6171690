#pragma once

#include <cstdlib>
#include <filesystem>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace gpusolve {

// A private folder that goes, with all in it, when this object does.
class ScratchFolder {
 public:
  ScratchFolder() {
    std::string name = std::filesystem::temp_directory_path() / "gpusolve-XXXXXX";
    if (mkdtemp(name.data()) == nullptr)
      throw MachineFailure("cannot make the folder {}: {}", name, system_error_text());
    path_ = name;
  }
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

 private:
  std::filesystem::path path_;
};

}  // namespace gpusolve

// Where a command may write.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

namespace gpusolve {

struct Destination {
  std::filesystem::path path;
  bool replace = false;
};

// Refuses a path that cannot be written, or that is one of `others`. `role` names the file in messages.
void check_writable(const std::filesystem::path& path, std::string_view role,
                    const std::vector<std::filesystem::path>& others);

// The file that a link leads to, so that renaming replaces that file and not the link. Refuses a device or a
// pipe.
std::filesystem::path replaceable_file(const std::filesystem::path& path);

}  // namespace gpusolve

// Where a command may write, and what it finds there.
#pragma once

#include <filesystem>
#include <string_view>
#include <vector>

#include "io/output_lock.hpp"
#include "io/result_info.hpp"

namespace gpusolve {

// Beside an unfinished result.
constexpr const char* kCheckpointSuffix = ".checkpoint";
constexpr const char* kCheckpointDraftSuffix = ".checkpoint.new";

// Refuses a path that cannot be written, or that is one of `others`. `role` names the file in messages.
void check_writable(const std::filesystem::path& path, std::string_view role,
                    const std::vector<std::filesystem::path>& others);

// The result of this very job, if the path holds one. Anything else there is refused, unless it is to be
// replaced. So is a finished result then; an unfinished one is still work to go on from.
std::optional<ResultInfo> earlier_result(const std::filesystem::path& path, const Identity& identity,
                                         bool force);

// A result's path, which no other process writes while this object lives.
class Destination {
 public:
  Destination(const std::filesystem::path& named, const Identity& identity, bool replace);

  // A link is followed, so that renaming replaces the file and not the link.
  const std::filesystem::path path;
  const bool force;
  const OutputLock lock;
  const std::optional<ResultInfo> earlier;
};

}  // namespace gpusolve

#include "io/destination.hpp"

#include "support/errors.hpp"
#include "support/files.hpp"

namespace gpusolve {

namespace fs = std::filesystem;

namespace {

std::string difference(const Identity& found, const Identity& wanted) {
  if (found.job != wanted.job) return "the result of another job";
  if (found.inputs != wanted.inputs) return "a result of this job from before an input file changed";
  return fmt::format("{:.60} of this job", found.part.empty() ? "all runs" : found.part);
}

}  // namespace

void check_writable(const fs::path& path, std::string_view role, const std::vector<fs::path>& others) {
  const auto refuse = [&](std::string_view cause) {
    throw Refusal("cannot write the {} '{}': {}", role, path.string(), cause);
  };
  std::error_code error;
  if (!path.has_filename() || fs::is_directory(path, error)) refuse("expected the name of a file");
  const fs::path whole = fs::weakly_canonical(fs::absolute(path), error);
  if (error) refuse(error.message());
  for (const fs::path& other : others) {
    if (fs::equivalent(path, other, error) || whole == fs::weakly_canonical(fs::absolute(other), error)) {
      refuse("this command uses that file for something else");
    }
  }
  if (access((fs::exists(path) ? path : whole.parent_path()).c_str(), W_OK) != 0) refuse(system_error_text());
}

std::optional<ResultInfo> earlier_result(const fs::path& path, const Identity& identity, bool force) {
  if (!fs::exists(path)) return std::nullopt;
  if (!fs::is_regular_file(path))
    throw Refusal("cannot write the result '{}': it is not a plain file", path.string());
  std::optional<ResultInfo> earlier = read_info(path);
  const bool same = earlier && earlier->identity == identity;
  if (force) return same && !earlier->finished ? earlier : std::nullopt;
  if (same) return earlier;
  throw Refusal("{} exists, and {}. Replace it with --force, or name another file with -o", path.string(),
                earlier ? "holds " + difference(earlier->identity, identity) : "is not a result of gpusolve");
}

Destination::Destination(const fs::path& named, const Identity& identity, bool replace)
    : path(fs::is_symlink(named) ? fs::weakly_canonical(named.parent_path() / fs::read_symlink(named))
                                 : named),
      force(replace),
      lock(path),
      earlier(earlier_result(path, identity, force)) {}

}  // namespace gpusolve

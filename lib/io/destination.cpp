#include "io/destination.hpp"

#include "support/errors.hpp"
#include "support/files.hpp"

namespace gpusolve {

namespace fs = std::filesystem;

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

fs::path replaceable_file(const fs::path& path) {
  if (fs::exists(path) && !fs::is_regular_file(path))
    throw Refusal("cannot write the result '{}': it is not a plain file", path.string());
  return fs::is_symlink(path) ? fs::weakly_canonical(path.parent_path() / fs::read_symlink(path)) : path;
}

}  // namespace gpusolve

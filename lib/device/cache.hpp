// Compiled kernels on disk. A damaged, full or read-only cache is a miss, never a failure.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace gpusolve {

class Cache {
 public:
  static constexpr std::size_t kMostEntries = 1500;

  // An empty path keeps nothing.
  explicit Cache(std::filesystem::path folder) : folder_(std::move(folder)) {}
  // $GPUSOLVE_CACHE, or gpusolve in $XDG_CACHE_HOME or ~/.cache.
  static Cache of_user();

  // The key must hold all that the value depends on.
  std::string get(const std::string& key, const std::function<std::string()>& make) const;

 private:
  void store(const std::filesystem::path& path, const std::string& content) const;
  void drop_oldest() const;

  std::filesystem::path folder_;
};

}  // namespace gpusolve

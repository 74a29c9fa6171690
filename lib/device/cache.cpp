#include "device/cache.hpp"

#include <fmt/format.h>
#include <sys/stat.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <vector>

#include "support/files.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kPrefix = "gpusolve-kernel-";
constexpr std::size_t kDigestSize = 16;

std::string digest(std::string_view bytes) {
  return fmt::format("{:016x}", std::hash<std::string_view>()(bytes));
}

// An entry is the whole key, the value's digest and the value, so neither damage nor a clash of names passes.
std::string entry_of(const std::string& key, std::string_view value) {
  return key + digest(value) + std::string(value);
}

// Entries are run as code, so only the user's own count.
std::optional<std::string> read_own_file(const fs::path& path) {
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && status.st_uid == geteuid() ? read_file(path) : std::nullopt;
}

}  // namespace

Cache Cache::of_user() {
  if (const char* folder = std::getenv("GPUSOLVE_CACHE")) return Cache(folder);
  for (const auto& [variable, below] :
       {std::pair("XDG_CACHE_HOME", "gpusolve"), std::pair("HOME", ".cache/gpusolve")}) {
    const char* folder = std::getenv(variable);
    if (folder != nullptr && *folder != '\0') return Cache(fs::path(folder) / below);
  }
  return Cache("");
}

std::string Cache::get(const std::string& key, const std::function<std::string()>& make) const {
  if (folder_.empty()) return make();
  const fs::path path = folder_ / (std::string(kPrefix) + digest(key));
  if (const auto entry = read_own_file(path); entry && entry->size() > key.size() + kDigestSize) {
    std::string value = entry->substr(key.size() + kDigestSize);
    if (*entry == entry_of(key, value)) {
      std::error_code ignored;
      fs::last_write_time(path, fs::file_time_type::clock::now(), ignored);
      return value;
    }
  }
  std::string value = make();
  store(path, entry_of(key, value));
  return value;
}

void Cache::store(const fs::path& path, const std::string& content) const {
  std::error_code ignored;
  fs::create_directories(folder_, ignored);
  std::string draft = path.string() + "-XXXXXX";
  const Descriptor file(mkstemp(draft.data()));
  if (!file.is_open()) return;
  if (write_at(file.number(), 0, content)) fs::rename(draft, path, ignored);
  fs::remove(draft, ignored);
  drop_oldest();
}

void Cache::drop_oldest() const {
  std::error_code ignored;
  std::vector<fs::path> paths;
  for (fs::directory_iterator entry(folder_, ignored); entry != fs::directory_iterator();
       entry.increment(ignored)) {
    if (entry->path().filename().string().starts_with(kPrefix)) paths.push_back(entry->path());
  }
  if (paths.size() <= kMostEntries) return;
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const fs::path& path : paths) by_age.emplace(fs::last_write_time(path, ignored), path);
  for (; by_age.size() > kMostEntries / 2; by_age.erase(by_age.begin()))
    fs::remove(by_age.begin()->second, ignored);
}

}  // namespace gpusolve

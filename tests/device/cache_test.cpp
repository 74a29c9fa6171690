#include "device/cache.hpp"

#include <future>

#include "harness/solve.hpp"
#include "support/scratch_folder.hpp"

using namespace gpusolve;
namespace fs = std::filesystem;

namespace {

std::string get(const Cache& cache, const std::string& key, const std::string& fresh) {
  return cache.get(key, [&] { return fresh; });
}

long long files_in(const fs::path& folder) { return std::distance(fs::directory_iterator(folder), {}); }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("the cache keeps a value under its key") {
  const ScratchFolder folder;
  const Cache cache(folder.path() / "new" / "cache");
  CHECK(get(cache, "a", "first") == "first");
  CHECK(get(cache, "a", "second") == "first");
  CHECK(get(cache, "b", "third") == "third");
}

TEST_CASE("an entry that is damaged anywhere, or cut short, is a miss") {
  const ScratchFolder folder;
  const Cache cache(folder.path());
  get(cache, "key", "value");
  const fs::path entry = *fs::directory_iterator(folder.path());
  const std::string whole = *read_file(entry);
  for (std::size_t place = 0; place < whole.size(); ++place) {
    std::string damaged = whole;
    damaged[place] ^= 1;
    for (const std::string& content : {damaged, whole.substr(0, place)}) {
      REQUIRE(write_file(entry, content));
      CHECK(get(cache, "key", "fresh") == "fresh");
    }
  }
}

TEST_CASE("a cache that cannot be written fails nothing") {
  CHECK(get(Cache("/dev/null/cache"), "key", "value") == "value");
  CHECK(get(Cache(""), "key", "value") == "value");
}

TEST_CASE("writers that race leave one whole entry") {
  const ScratchFolder folder;
  const std::string value(1 << 20, 'v');
  std::vector<std::future<std::string>> racers(8);
  for (auto& racer : racers) racer = std::async(std::launch::async, get, Cache(folder.path()), "key", value);
  for (auto& racer : racers) CHECK((racer.get() == value));
  CHECK(files_in(folder.path()) == 1);
}

TEST_CASE("a full cache drops its oldest entries, and no other files") {
  const ScratchFolder folder;
  const auto make_old_file = [&](const std::string& name) {
    REQUIRE(write_file(folder.path() / name, "old"));
    fs::last_write_time(folder.path() / name, fs::file_time_type::clock::now() - std::chrono::hours(1));
  };
  make_old_file("notes.txt");
  for (std::size_t n = 0; n < Cache::kMostEntries; ++n) make_old_file(fmt::format("gpusolve-kernel-{}", n));
  const Cache cache(folder.path());
  get(cache, "key", "newest");
  CHECK(files_in(folder.path()) == Cache::kMostEntries / 2 + 1);
  CHECK(fs::exists(folder.path() / "notes.txt"));
  CHECK(get(cache, "key", "fresh") == "newest");
}

TEST_SUITE_END();

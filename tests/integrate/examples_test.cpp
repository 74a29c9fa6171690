#include <nlohmann/json.hpp>

#include "harness/solve.hpp"
#include "support/files.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("examples");

TEST_CASE("every example can be trusted at the corners of its sweep") {
  for (const std::filesystem::path& path : std::filesystem::directory_iterator("configs")) {
    if (path.extension() != ".json") continue;
    INFO(path.string());
    Json job = Json::parse(*read_file(path));
    job.erase("repeats");
    for (Json& parameter : job["parameters"]) {
      if (parameter.contains("count")) parameter["count"] = 2;
    }
    CHECK(std::ranges::max(solve({job.dump(), {}, "configs"}).statuses()) <= gs::kStopped);
  }
}

TEST_SUITE_END();

#include "io/result_file.hpp"

#include <random>

#include "harness/solve.hpp"
#include "support/scratch_folder.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;
namespace fs = std::filesystem;

namespace {

std::vector<Variable> small() { return {{"a", {2, 3}}, text_variable("s/inner/text", "hi")}; }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("values written by offset are where HDF5 looks for them") {
  const ScratchFolder folder;
  const fs::path path = folder.path() / "r.h5";
  REQUIRE(write_file(path.string() + ".partial", "left by a process that was killed"));
  ResultFile file(path, small());
  file.write("a", Values{5, 6}, 4);
  file.write("a", Values{1, 2, 3, 4});
  file.write_text("s/inner/text", "hi");
  CHECK(!fs::exists(path));
  file.publish(false);
  const Result result(path);
  CHECK(result["a"].values == Values{1, 2, 3, 4, 5, 6});
  CHECK(result["s/inner/text"].text() == "hi");
  CHECK(result["s/inner/text"].matlab_class == "char");
  CHECK(read_file(path)->starts_with("MATLAB 7.3 MAT-file"));
}

TEST_CASE("fragments land where they belong, and leave the gaps alone") {
  std::mt19937 random(8);
  const ScratchFolder folder;
  Values expected(200000);
  const std::vector<Variable> variables = {{"a", {std::ssize(expected), 1}}};
  ResultFile(folder.path() / "r.h5", variables).publish(false);
  const ResultFile file(folder.path() / "r.h5", variables, ResultFile::kUnfinished);
  for (int round = 1; round <= 12; ++round) {
    std::vector<Fragment> fragments;
    for (std::size_t at = 0, count = 0; (at += count + random() % (1 << round)) < expected.size();) {
      count = std::min<std::size_t>(1 + random() % (1 << random() % 10), expected.size() - at);
      std::ranges::generate(std::span(expected).subspan(at, count), std::ref(random));
      fragments.push_back({at * sizeof(double), std::as_bytes(std::span(expected).subspan(at, count))});
    }
    file.write_fragments("a", fragments);
    CHECK((file.read("a", 0, std::ssize(expected)) == expected));
  }
  CHECK(!file.make_durable([] { return true; }));
  CHECK(file.make_durable([] { return false; }));
  CHECK_CONTAINS(refusal_of([&] { ResultFile(file.path(), small(), ResultFile::kUnfinished).bytes(); }),
                 "not this job's");
}

TEST_CASE("a result that is too large or not finished leaves no file") {
  const ScratchFolder folder;
  CHECK_CONTAINS(refusal_of([&] {
                   ResultFile(folder.path() / "r.h5", {{"a", {1000000000, 1000000}}}).bytes();
                 }),
                 "would take 8 PB");
  ResultFile(folder.path() / "r.h5", small()).write("a", 1);
  CHECK(fs::is_empty(folder.path()));
}

TEST_CASE("a file that appears meanwhile is kept") {
  const ScratchFolder folder;
  ResultFile file(folder.path() / "r.h5", small());
  REQUIRE(write_file(folder.path() / "r.h5", "precious"));
  CHECK_CONTAINS(refusal_of([&] { file.publish(false); }), "has appeared meanwhile");
  CHECK(read_file(folder.path() / "r.h5") == "precious");
}

TEST_SUITE_END();

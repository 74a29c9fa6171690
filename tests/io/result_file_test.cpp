#include "io/result_file.hpp"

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

TEST_CASE("a second writer is refused, and harms nothing") {
  const ScratchFolder folder;
  ResultFile first(folder.path() / "r.h5", small());
  first.write("a", 7);
  CHECK_CONTAINS(refusal_of([&] { ResultFile(folder.path() / "r.h5", small()).bytes(); }),
                 "another gpusolve is writing");
  first.publish(false);
  CHECK(Result(folder.path() / "r.h5")["a"](0) == 7);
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

TEST_CASE("a file that appears meanwhile is kept, and so is the result") {
  const ScratchFolder folder;
  {
    ResultFile file(folder.path() / "r.h5", small());
    REQUIRE(write_file(folder.path() / "r.h5", "precious"));
    CHECK_THROWS_AS(file.publish(false), MachineFailure);
  }
  CHECK(*read_file(folder.path() / "r.h5") == "precious");
  CHECK(Result(folder.path() / "r.h5.partial").has("a"));
}

TEST_SUITE_END();

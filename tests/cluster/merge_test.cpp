#include "cluster/merge.hpp"

#include <random>

#include "harness/child.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// With every kind of variable, random numbers, and runs that stop or diverge.
Job varied_job() {
  return heat_job().with(
      {"equations=u_t = (a + i)*u_xx + 0.1*noise()", "initial.u=sin(x) + 0.1*randn()",
       R"(grid={"points": 16, "x": [0, "L"]})",
       R"set(parameters={"a": [-999, 0.1, 1, 2], "L": {"uniform": [5, 7], "count": 3}, "z": "i*rand()"})set",
       R"(time={"stop": "L/5", "step": 0.01, "frames": 3, "samples": 5})", "repeats=3",
       "measure.m=mean(u) + z", "stop_when=t*a > 1"});
}

}  // namespace

TEST_SUITE_BEGIN("campaigns");

TEST_CASE("merged shards are the whole result, in any order and with any buffer") {
  std::mt19937 random(7);
  for (const Job& job :
       {varied_job(), varied_job().with({"precision=single", "time.frames=1", "stop_when=null"})}) {
    const Result whole = solve(job);
    for (const long long count : {1, 2, 5, 36}) {
      const ScratchFolder folder;
      std::vector<std::filesystem::path> paths;
      for (long long number = 1; number <= count; ++number) {
        paths.push_back(folder.path() / fmt::format("{}.h5", number));
        solve_into(paths.back(), job, {}, [&](long long runs) {
          return Selection(runs, Shard{number, count});
        });
      }
      for (const std::size_t buffer : {7, 200, 1 << 20}) {
        std::ranges::shuffle(paths, random);
        const ShardSet set = read_shard_set(paths);
        Console console(true);
        CHECK(merge(set, Destination(folder.path() / "all.h5", identity_of(set), true), console, buffer)
                  .info.exit_code == 3);
        CHECK(whole.differences(Result(folder.path() / "all.h5")) == "");
      }
    }
  }
}

TEST_CASE("chosen runs keep their numbers and their bits") {
  const Workspace space(varied_job());
  REQUIRE(space.shell("$G job.json").code == 3);
  CHECK_CONTAINS(space.shell("$G job.json --runs 33,6:7").out, "1 diverged (status 3): run 33, a = -999");
  const Result whole(space.path("job.h5"));
  const Result part(space.path("job.runs-6-7_33.h5"));
  REQUIRE(part["runs/number"].values == Values{6, 7, 33});
  for (int place = 0; place < 3; ++place)
    CHECK(part.bits_of_run(place) == whole.bits_of_run(part["runs/number"](place) - 1));
  CHECK(part["info/shape"].values == Values{3, 1});
  CHECK(part["info/sweep_shape"].values == whole["info/shape"].values);
  CHECK_CONTAINS(space.shell("$G job.json --runs 6 -o job.runs-6-7_33.h5").error,
                 "holds runs 6:7,33 of this job");
  CHECK_CONTAINS(space.shell("$G job.json --shard 1/2 -o job.h5").error, "holds all runs of this job");
}

TEST_CASE("merge names every shard that is missing, repeated, unfinished or foreign") {
  const Workspace space(
      heat_job().with({R"(parameters.a={"from": 1, "to": 2, "count": 14})", "time.frames=50"}));
  space.shell(
      "for i in 1 2 3 4 6 7; do $G job.json --shard $i/7; done; $G job.json; $G job.json --shard 5/6;"
      "$G job.json --shard 5/7 --set seed=1 -o other.h5; cp job.shard-1-of-7.h5 twin.h5; head -c 9999 "
      "twin.h5 > cut.h5;"
      "env $FAULTY FULL_AFTER_BYTES=20000 $G job.json --shard 5/7");
  const Ending ending =
      space.shell("$GPUSOLVE merge other.h5 job.shard-[1256]-* twin.h5 cut.h5 job.h5 job.json -o all.h5");
  CHECK(ending.code == 2);
  for (const char* fault :
       {"shards 3:4,7 of 7 are missing", "shard 1/7 is repeated, in job.shard-1-of-7.h5 and twin.h5",
        "job.shard-5-of-7.h5, shard 5/7, is unfinished", "other.h5 is foreign: it holds another job",
        "job.shard-5-of-6.h5 is foreign: it is one of 6", "job.h5 is foreign", "cut.h5 is damaged",
        "job.json is damaged, or is not a result"}) {
    CHECK_CONTAINS(ending.error, fault);
  }
  CHECK(!space.has("all.h5"));
  const std::string merge = "$GPUSOLVE merge job.shard-*-of-7.h5 -o ";
  CHECK_CONTAINS(space.shell("$G job.json --shard 5/7 --quiet; " + merge + "all.h5").out,
                 "14 done (status 0)");
  CHECK(Result(space.path("job.h5")).differences(Result(space.path("all.h5"))) == "");
  CHECK_CONTAINS(space.shell(merge + "all.h5").error, "already holds");
  CHECK_CONTAINS(space.shell("$G job.json -o all.h5").error, "already holds");
  CHECK(space.shell(merge + "other.h5").code == 2);
  CHECK(space.shell(merge + "job.shard-1-of-7.h5 --force").code == 2);
  CHECK(space.shell(merge + "other.h5 --force").code == 0);
}

TEST_SUITE_END();

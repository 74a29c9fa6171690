#include "harness/command.hpp"

#include <nlohmann/json.hpp>

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("command");

TEST_CASE("a job gives a result, a summary, and one timing in three places") {
  const Workspace space;
  const Ending ending =
      space.shell("$G --set 'parameters.a=[1,2]' job.json --set time.step=0.01 --report r.json --threads 1");
  CHECK(ending.code == 0);
  CHECK(ending.error.empty());
  CHECK_CONTAINS(ending.out, "2 runs in job.h5");
  CHECK_CONTAINS(ending.out, "200 steps");
  const Json report = Json::parse(space.read("r.json"));
  const Result result(space.path("job.h5"));
  CHECK(report["steps"] == 200);
  CHECK(report["device"] == result["info/device"].text());
  CHECK(report["seconds"].size() == 6);
  for (const auto& phase : report["seconds"].items())
    CHECK(phase.value() == result["info/timing/seconds/" + phase.key()](0));
  CHECK(Json::parse(result["info/job"].text())["time"]["step"] == 0.01);
  CHECK(result["info/format"](0) == 1);
}

TEST_CASE("the result goes to -o, else to the job's output beside the job") {
  const Workspace space;
  CHECK(
      space.shell("mkdir in && mv job.json in && $G in/job.json --set output=named.h5 --quiet").out.empty());
  CHECK(space.has("in/named.h5"));
  CHECK(space.shell("$G - --set output=unused.h5 -o 'a $(b).h5' < in/job.json").code == 0);
  CHECK(space.has("a $(b).h5"));
  CHECK(!space.has("unused.h5"));
}

TEST_CASE("a finished result is left as it is, with its exit code, and another is replaced only by force") {
  const Workspace space(heat_job().with({"parameters.a=[1, 2, -99, -98]", "time.step=0.1"}));
  const Ending first = space.shell("$G job.json --quiet");
  CHECK(first.code == 3);
  CHECK_CONTAINS(first.out, "2 diverged (status 3): first in run 3, a from -99 to -98");
  const std::string before = space.read("job.h5");
  const Ending again = space.shell("$G job.json");
  CHECK(again.code == 3);
  CHECK_CONTAINS(again.error, "already holds");
  CHECK(space.shell("$G job.json --set parameters.a=1").code == 2);
  CHECK(space.shell("$G job.json --force --set time.step=-1").code == 2);
  CHECK((space.read("job.h5") == before));
  CHECK(space.shell("ln -s job.h5 link.h5 && $G job.json -o link.h5 --force --set parameters.a=1").code == 0);
  CHECK(Result(space.path("job.h5")).statuses() == Values{0});
}

TEST_CASE("a faulty command is refused, and writes nothing") {
  const std::pair<const char*, const char*> cases[] = {
      {"", "name a job file"},
      {"none.json", "No such file"},
      {".", "Is a directory"},
      {"job.json --frce", "--frce"},
      {"job.json --threads 0", "--threads"},
      {"job.json --device tpu", "expected auto"},
      {"job.json --device 0,", "expected auto"},
      {"job.json --shard 1/2", "2 shards are more than the runs"},
      {"job.json --shard 0/2", "I is from 1 to N"},
      {"job.json --runs 2", "are 1 to 1"},
      {"job.json --runs 1 --shard 1/1", "excludes"},
      {"job.json --checkpoint 0", "--checkpoint"},
      {"job.json --set repeats=1e9 --set time.frames=9999 --set time.step=1", "would take 5.12 PB"},
      {"job.json --set task=fft", "'fft' is not supported yet"},
      {"job.json --set matrix=1", R"(needs "task": "linsolve")"},
      {"job.json --set task=linsolve --shard 1/2", "for the task 'integrate' alone"},
      {"merge notes", "name the result"},
      {"merge notes none.h5 -o r.h5", "none.h5 is missing"},
      {"--force merge notes -o r.h5", "comes before its options"},
      {"submit job.json", "--shards is required"},
      {"submit job.json --shards 2", "2 shards are more than the runs"},
      {"submit job.json --shards 1 --device 0", "Slurm chooses"},
      {"submit job.json --shards 1 --set time.step=0", "time.step"},
      {"submit job.json --shards 1 -o notes", "is not a result"},
      {"check job.json", "'check' is not supported yet"},
      {"job.json -o none/r.h5", "No such file"},
      {"job.json -o job.json --force", "for something else"},
      {"job.json --report job.h5", "for something else"},
      {"job.json --report none/r.json", "cannot write the report"},
      {"job.json -o pipe --force", "not a plain file"},
      {"job.json -o notes", "is not a result"}};
  const Workspace space;
  space.shell("mkfifo pipe; echo keep > notes");
  for (const auto& item : cases) {
    const Ending ending = space.shell(std::string("$GPUSOLVE ") + item.first);
    CHECK(ending.code == 2);
    CHECK_CONTAINS(ending.error, item.second);
    CHECK(space.shell("ls -A; cat notes").out == ".error\n.out\njob.json\nnotes\npipe\nkeep\n");
  }
}

TEST_CASE("an unused parameter is reported") {
  const Workspace space(heat_job().with({"parameters.idle=1"}));
  CHECK_CONTAINS(space.shell("$G job.json --quiet").error, "parameters.idle: nothing uses");
}

TEST_CASE("without a GPU, auto takes the CPU and says why, and gpu fails") {
  const Workspace space;
  const std::string hidden = "CUDA_VISIBLE_DEVICES= $GPUSOLVE ";
  CHECK(space.shell(hidden + "job.json --device gpu").code == 1);
  CHECK(!space.has("job.h5"));
  CHECK_CONTAINS(space.shell(hidden + "job.json").error, "using the CPU, as there is no usable GPU: ");
  CHECK_CONTAINS(space.shell(hidden + "devices").out, "cpu  CPU (");
}

TEST_CASE("a failure before the job has started exits with 1, and --force keeps the old result") {
  const Workspace space(heat_job().with({"time.frames=500"}));
  space.write("job.h5", "old");
  for (const std::string script : {"GPUSOLVE_CXX=./none $GPUSOLVE --device cpu", "ulimit -f 100; $G"}) {
    const Ending ending = space.shell(script + " job.json --force");
    INFO(ending.error);
    CHECK(ending.code == 1);
    CHECK(space.shell("ls; cat job.h5").out == "job.h5\njob.json\nold");
  }
}

TEST_SUITE_END();

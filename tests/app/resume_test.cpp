// Signals, kills and bad disks. $GPUSOLVE_KILLS sets how many kills there are.
#include <csignal>
#include <list>
#include <random>

#include "harness/child.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// Chaos turns any wrong bit into a different result.
Job chaotic_job(int runs) {
  return heat_job().with({"equations=u_t = -u*u_x - u_xx - a*u_xxxx", R"(grid={"points": 64, "x": [0, 30]})",
                          "initial.u=cos(x*pi/15) + 0.01*randn()", "measure.e=mean(u^2)",
                          fmt::format(R"(parameters.a={{"from": 0.8, "to": 1.2, "count": {}}})", runs),
                          R"(time={"stop": "T", "step": 0.05, "frames": 9, "samples": 41})",
                          "parameters.T=100"});
}

// Lengthens the job until this machine computes for so long, and leaves its result in whole.h5.
void stretch(const Workspace& space, const Job& job, double seconds) {
  for (double stop = 20;;) {
    space.write("job.json", job.with({fmt::format("parameters.T={}", stop)}).document().text());
    REQUIRE(space.shell("$G job.json -o whole.h5 --force").code == 0);
    const double taken = Result(space.path("whole.h5"))["info/timing/seconds/compute"](0);
    if (taken > seconds) return;
    stop = std::round(stop * std::min(1.3 * seconds / taken, 20.0));
  }
}

void check_whole(const Workspace& space) {
  CHECK(Result(space.path("whole.h5")).differences(Result(space.path("job.h5"))) == "");
  CHECK(space.shell("ls").out == "job.h5\njob.json\nwhole.h5\n");
}

// Whatever a status claims must be there.
void check_truthful(const Workspace& space) {
  const Result whole(space.path("whole.h5"));
  const Result part(space.path("job.h5"));
  for (int run = 0; run < std::ssize(part.statuses()); ++run) {
    if (part.statuses()[run] != 5 && part.bits_of_run(run) != whole.bits_of_run(run)) FAIL("run ", run + 1);
  }
}

double least_reached(const Workspace& space) {
  return space.has("job.h5") ? std::ranges::min(Result(space.path("job.h5"))["runs/reached"].values) : 0;
}

// Leaves a job that never ends with its runs under way.
void begin_endless(const Workspace& space) {
  Child child(space, "$G job.json --checkpoint 0.05");
  wait_until([&] { return least_reached(space) > 0; });
  child.send(SIGTERM);
  REQUIRE(child.wait() == 128 + SIGTERM);
}

}  // namespace

TEST_SUITE_BEGIN("campaigns");

TEST_CASE("a signal saves the runs under way, and the same command continues them to the same bits") {
  constexpr double kSampleTime = 250;
  const Workspace space(chaotic_job(5).with({"parameters.T=5e6", "time.samples=20001"}));
  double reached = 0;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1}) {
    Child child(space, "$G job.json --force --checkpoint 0.1");
    wait_until([&] { return least_reached(space) > reached + kSampleTime; });
    child.send(signal);
    child.send(signal);
    REQUIRE(child.wait() == 128 + signal);
    CHECK_CONTAINS(space.read(".log"), "the same command continues it");
    if (reached > 0) CHECK_CONTAINS(space.read(".log"), "0 of 5 runs are finished, and 5 under way");
    reached = least_reached(space);
  }
  const Result unfinished(space.path("job.h5"));
  CHECK(unfinished.statuses() == Values(5, 5));
  CHECK(unfinished["info/finished"](0) == 0);
  CHECK(unfinished["a"](4) == 1.2);
  CHECK(space.shell("$G job.json --set seed=1").code == 2);

  const int samples = static_cast<int>(reached / kSampleTime);
  const Result unbroken =
      solve(chaotic_job(5).with({fmt::format("parameters.T={}", samples * kSampleTime), "time.frames=1",
                                 fmt::format("time.samples={}", samples + 1)}));
  for (int run = 0; run < 5; ++run) {
    for (int sample = 0; sample <= samples; ++sample)
      CHECK(unfinished["e"](sample, run) == unbroken["e"](sample, run));
  }
}

TEST_CASE("kills at random moments change no bit") {
  const char* asked = std::getenv("GPUSOLVE_KILLS");
  const int wanted = asked != nullptr ? std::atoi(asked) : 12;
  const bool on_gpu = device_name() == "gpu";
  const int many = on_gpu ? 20000 : 600;
  const std::vector<Job> jobs = {chaotic_job(many).with({"stop_when=t > T*(a - 0.7)*(1 + 3*(e > 2))"}),
                                 chaotic_job(1),
                                 chaotic_job(many / 20).with({"time.step=null", "time.tolerance=1e-4"})};
  std::mt19937 random(9);
  for (std::size_t n = 0; n < jobs.size(); ++n) {
    const Workspace space;
    stretch(space, jobs[n], 1);
    const Result whole(space.path("whole.h5"));
    const double setup = whole["info/timing/seconds/total"](0) - whole["info/timing/seconds/compute"](0);
    for (int kills = 0; kills * std::ssize(jobs) < wanted;) {
      Child child(space, on_gpu && random() % 2 == 0 ? "$GPUSOLVE --device 0,0 job.json --checkpoint 0.04"
                                                     : "$G job.json --checkpoint 0.04");
      pause_for(std::uniform_real_distribution(0.0, setup + 0.5)(random));
      child.send(random() % 4 == 0 ? SIGTERM : SIGKILL);
      const int code = child.wait();
      REQUIRE_MESSAGE((code == 0 || code > 128), space.read(".log"));
      kills += code == 128 + SIGKILL ? 1 : 0;
      if (space.has("job.h5")) check_truthful(space);
      if (code != 0) continue;
      check_whole(space);
      std::filesystem::remove(space.path("job.h5"));
    }
    REQUIRE(space.shell("$G job.json").code == 0);
    check_whole(space);
  }
}

TEST_CASE("a kill in the middle of one long run keeps most of it") {
  const Workspace space(chaotic_job(1).with({"parameters.T=1e9"}));
  {
    const Child child(space, "$G job.json --checkpoint 0.05");
    wait_until([&] {
      return space.has("job.h5.checkpoint") &&
             std::filesystem::file_size(space.path("job.h5.checkpoint")) > 1000;
    });
  }
  const Child child(space, "$G job.json");
  wait_until([&] { return space.read(".log").find("continuing") != std::string::npos; });
  CHECK_CONTAINS(space.read(".log"), "and 1 under way");
}

TEST_CASE("a checkpoint that is damaged, ahead of its result or for another plan is not used") {
  const Job job = chaotic_job(2).with({"parameters.T=1e9"});
  const Workspace space(job);
  const auto first_words = [&] {
    space.write(".log", "");
    const Child child(space, "$G job.json");
    wait_until([&] { return space.read(".log").find("under way") != std::string::npos; });
    return space.read(".log");
  };
  begin_endless(space);
  const auto other_plan = [](const Program& /*program*/, Plan plan) {
    plan.transform.radices.push_back(1);
    return plan;
  };
  CHECK_CONTAINS(refusal_of([&] { solve_into(space.path("job.h5"), job, {.plan = other_plan}); }),
                 "2 runs were suspended on another kind");

  space.shell("cp job.h5 early.h5");
  const double early = least_reached(space);
  {
    Child child(space, "$G job.json --checkpoint 0.05");
    wait_until([&] { return least_reached(space) > early; });
    child.send(SIGTERM);
    child.wait();
  }
  CHECK_CONTAINS(first_words(), "and 2 under way");
  space.shell("cp early.h5 job.h5");
  CHECK_CONTAINS(first_words(), "and 0 under way");
  space.shell("printf wrong | dd of=job.h5.checkpoint bs=1 seek=500 conv=notrunc");
  CHECK_CONTAINS(first_words(), "job.h5.checkpoint is damaged");
}

TEST_CASE("a full disk leaves a truthful result that can be continued, on a file system without locks") {
  const Workspace space(
      chaotic_job(40).with({"time.frames=201", "stop_when=t > 50*a + 50", "parameters.T=100"}));
  REQUIRE(space.shell("env $FAULTY $G job.json -o whole.h5").code == 0);
  for (const int room : {0, 30000, 2000000, 4140000}) {
    const Ending ending = space.shell(fmt::format("env $FAULTY FULL_AFTER_BYTES={} $G job.json", room));
    CHECK(ending.code == 1);
    CHECK_CONTAINS(ending.error, "No space left");
    if (space.has("job.h5")) check_truthful(space);
    CHECK(space.shell("env $FAULTY $G job.json").code == 0);
    check_whole(space);
    space.shell("rm job.h5");
  }
}

TEST_CASE("a sweep that fills the disk again and again still comes to its end") {
  const Workspace space(decay_job().with(
      {R"(parameters.a={"from": 1, "to": 2, "count": 400000})", "time.frames=21", "time.step=0.05"}));
  REQUIRE(space.shell("$G job.json -o whole.h5").code == 0);
  int failures = 0;
  while (failures < 20 && space.shell("env $FAULTY FULL_AFTER_BYTES=60000000 $G job.json").code == 1)
    ++failures;
  CHECK((failures > 0 && failures < 20));
  check_whole(space);
}

TEST_CASE("a signal does not wait for a slow disk or a slow compiler") {
  const Workspace space(chaotic_job(400).with({"time.frames=1001"}));
  {
    Child child(space, "$FAULTY BYTES_A_SECOND=4e6 $G job.json");
    wait_until([&] { return space.has("job.h5"); });
    pause_for(1);
    child.send(SIGUSR1);
    CHECK(child.wait() == 128 + SIGUSR1);
    CHECK(Result(space.path("job.h5")).statuses().back() == 5);
  }
  space.write("cxx",
              "#!/bin/sh\ncase $* in *-shared*) touch begun; exec sleep 9999;; esac\nexec c++ \"$@\"\n");
  space.shell("chmod +x cxx; mkdir scratch; echo old > old.h5");
  Child child(space, "TMPDIR=scratch GPUSOLVE_CXX=./cxx $GPUSOLVE job.json --device cpu -o old.h5 --force");
  wait_until([&] { return space.has("begun"); });
  child.send(SIGINT);
  CHECK(child.wait() == 128 + SIGINT);
  CHECK(space.shell("ls -d old*; cat old.h5").out == "old.h5\nold\n");
}

TEST_CASE("of many processes on one result, one writes and the others are refused") {
  const Workspace space(chaotic_job(1).with({"parameters.T=1e9"}));
  {
    const Child killed(space, "$G job.json");
    wait_until([&] { return space.has("job.h5"); });
  }
  std::list<Child> children;
  for (int n = 0; n < 8; ++n)
    children.emplace_back(space, "$FAULTY $G job.json --force", fmt::format(".log{}", n));
  wait_until([&] { return std::ranges::count_if(children, &Child::has_ended) >= 7; });
  CHECK(space.shell("cat .log? | grep -c 'another gpusolve is writing'").out == "7\n");
  CHECK(std::ranges::count_if(children, &Child::has_ended) == 7);
}

TEST_CASE("16 processes share one cold kernel cache") {
  const Workspace space(
      decay_job().with({R"(parameters.a={"from": 1, "to": 2, "count": 50})", "time.step=0.01"}));
  std::list<Child> children;
  for (int n = 1; n <= 16; ++n)
    children.emplace_back(space, fmt::format("GPUSOLVE_CACHE=.cache $G job.json --shard {}/16", n));
  for (Child& child : children) CHECK(child.wait() == 0);
  CHECK(space.shell("ls .cache | wc -l").out == "3\n");
  REQUIRE(space
              .shell("GPUSOLVE_CACHE=.cache $G job.json -o whole.h5 && $GPUSOLVE merge job.shard* -o job.h5 "
                     "&& rm job.shard*")
              .code == 0);
  check_whole(space);
}

TEST_SUITE_END();

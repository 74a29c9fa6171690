// With an sbatch that only takes notes. slurm_test.sh has a real one.
#include "harness/command.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

class Site : public Workspace {
 public:
  explicit Site(const std::string& rule = "true")
      : Workspace(heat_job().with({"parameters.a=[1, 2, 3, 4]"})) {
    write("sbatch",
          fmt::format(
              "#!/bin/sh\n{} || exit 1\necho \"$*\" >> calls\necho 'sbatch: welcome' >&2\necho '41;north'\n",
              rule));
    shell("chmod +x sbatch");
  }

  Ending submit(const std::string& options) const {
    return shell("rm -f calls; PATH=.:$PATH $GPUSOLVE submit job.json " + options);
  }
  std::string call(int number) const { return shell(fmt::format("sed -n {}p calls", number)).out; }
};

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE(
    "submit asks for an array with GPUs, a warning and requeueing, then for a merge with none of the "
    "array's") {
  const Site site;
  CHECK_CONTAINS(site.submit("--shards 3 --set seed=4 -- -p big --time=5").out,
                 "job 41 runs shards 1:3 of 3");
  for (const char* part :
       {"--array=1-3", "--gres=gpu:1", "--signal=B:USR1@", "--requeue", "-p big --time=5", " 3 gpu"})
    CHECK_CONTAINS(site.call(1), part);
  CHECK_CONTAINS(site.call(2), "merge.log -p big --time=5 --dependency=afterany:41 --chdir");
  CHECK_CONTAINS(site.read("job.h5.shards/job.json"), "\"seed\":4");

  site.submit("--shards 3 --set seed=4 -- --gres gpu:h100:2 -a1-3%2 -c 8 --mem-per-gpu=1G -A lab");
  CHECK_CONTAINS(site.call(1), "USR1@30 --gres gpu:h100:2");
  CHECK_CONTAINS(site.call(2), "merge.log -c 8 -A lab --dependency");
}

TEST_CASE("where a job must have a GPU, the merge asks for one") {
  const Site site(R"(case "$*" in *--gres=gpu*) ;; *) false ;; esac)");
  CHECK(site.submit("--shards 2").code == 0);
  CHECK_CONTAINS(site.call(2), "--gres=gpu:1 --dependency");
  CHECK(site.submit("--shards 2 --device cpu").code == 1);
}

TEST_CASE("submitting again keeps finished shards, and replaces another job's only by force") {
  const Site site;
  site.submit("--shards 4");
  REQUIRE(site.shell("cd job.h5.shards && $G job.json --shard 2/4").code == 0);
  CHECK_CONTAINS(site.submit("--shards 4 --force").error, "1 of the 4 shards");
  CHECK_CONTAINS(site.call(1), "--array=1,3-4 ");
  for (const char* other : {"--shards 3", "--shards 4 --set seed=1"})
    CHECK_CONTAINS(site.submit(other).error, "holds another job");
  CHECK(site.has("job.h5.shards/job.shard-2-of-4.h5"));
  CHECK(site.submit("--shards 3 --force").code == 0);
  CHECK(!site.has("job.h5.shards/job.shard-2-of-4.h5"));
}

TEST_CASE("a shard is written where the merge looks for it, whatever the job's output is") {
  const Site site;
  site.submit("--shards 10 --set repeats=3 --set output=sweep.h5");
  CHECK(site.shell("cd sweep.h5.shards && SLURM_ARRAY_TASK_ID=8 bash shard.sh $GPUSOLVE 10 cpu").code == 0);
  CHECK(site.has("sweep.h5.shards/job.shard-08-of-10.h5"));
}

TEST_CASE("a dry run writes nothing, and its commands keep users' text as text") {
  const Site site;
  CHECK(
      site.submit(R"(--shards 2 --dry-run -o "it's \$(touch made).h5" -- '--comment=a;b `touch made`' > dry)")
          .code == 0);
  CHECK(site.shell("ls").out == "dry\njob.json\nsbatch\n");
  site.shell("head -2 dry | PATH=.:$PATH sh");
  CHECK(!site.has("made"));
  CHECK_CONTAINS(site.call(1), "--comment=a;b `touch made`");
  CHECK_CONTAINS(site.call(2), "/it's $(touch made).h5\n");
}

TEST_SUITE_END();

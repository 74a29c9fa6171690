#include "io/output_lock.hpp"

#include "harness/child.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("host");

TEST_CASE("a lock refuses a second holder, and leaves nothing behind") {
  const Workspace space;
  {
    const OutputLock lock(space.path("r.h5"));
    CHECK_CONTAINS(refusal_of([&] { OutputLock(space.path("r.h5")).check_held(); }),
                   fmt::format("(process {} on ", getpid()));
    CHECK_NOTHROW(lock.check_held());
  }
  CHECK(space.shell("ls -A").out == ".error\n.out\njob.json\n");
}

TEST_CASE("a holder on another machine counts for as long as it gives signs") {
  const Workspace space;
  space.shell("mkdir r.h5.lock; echo 'process 7 on far' > r.h5.lock/holder-elsewhere");
  {
    const Child holder(space, "sh -c 'while echo >> r.h5.lock/holder-elsewhere; do sleep 0.05; done'");
    CHECK_CONTAINS(refusal_of([&] { OutputLock(space.path("r.h5"), 60).check_held(); }),
                   "(process 7 on far)");
  }
  const OutputLock lock(space.path("r.h5"), 0.3);
  CHECK(!space.has("r.h5.lock/holder-elsewhere"));
  const std::string first = space.shell("cat r.h5.lock/*").out;
  wait_until([&] { return space.shell("cat r.h5.lock/*").out != first; });
  space.shell("rm r.h5.lock/*");
  CHECK_THROWS_AS(lock.check_held(), MachineFailure);
}

TEST_CASE("a user's own file or folder with the lock's name is left alone") {
  const Workspace space;
  space.shell("echo keep > a.h5.lock; mkdir b.h5.lock; echo keep > b.h5.lock/notes");
  for (const char* name : {"a.h5", "b.h5"})
    CHECK_CONTAINS(refusal_of([&] { OutputLock(space.path(name)).check_held(); }), "is in the way");
  CHECK(space.shell("cat a.h5.lock b.h5.lock/notes").out == "keep\nkeep\n");
}

TEST_SUITE_END();

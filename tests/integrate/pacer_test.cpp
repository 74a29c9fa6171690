// With the figures of an H100, which needs no GPU.
#include "integrate/sweep/pacer.hpp"

#include "device/cpu.hpp"
#include "harness/solve.hpp"
#include "support/rounding.hpp"
#include "support/scratch_folder.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

constexpr long long kGroupsAtOnce = 1056;
constexpr double kSecondsAStep = 3.2e-6;  // of a single run of 256 points

struct IdleKernel : Kernel {
  long long groups_at_once() const override { return kGroupsAtOnce; }
  void run(const void* /*arguments*/, long long /*groups*/) override {}
};

// Calls check(pacer, the census of a full batch).
template <class Check>
void with_pacer(long long runs, const Check& check) {
  const Problem problem =
      read_problem(heat_job().with({"grid.points=256", "equations=u_t = a*u_xx - u*u_x"}).document());
  const Program program(problem);
  const Plan plan = program.plan_for({.is_gpu = true, .shared_bytes = 232448, .processors = 132});
  const ScratchFolder folder;
  const ResultFile file(folder.path() / "r.h5", {{"a", {1, 1}}});
  const Selection selection(runs);
  const Pace pace;
  RunQueue queue({std::vector(runs, kNotRun), {}});
  const Campaign campaign = {problem, program, plan, selection, pace, file, queue};
  const std::unique_ptr<Device> unused = open_cpu(1);
  Station station = {*unused, {4UL << 30, 80UL << 30, 6.6e10, 4}};
  station.kernels[kAdvance] = std::make_unique<IdleKernel>();
  station.tiling = tile(problem, program, plan, runs, station.capacity, kGroupsAtOnce);
  const long long taken = std::ssize(queue.take(station.tiling.batch_runs).places);
  Pacer pacer(campaign, station);
  check(pacer, Census{taken, divide_up(taken, plan.runs_per_group())});
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("no launch keeps a signal waiting, however few the runs") {
  for (const long long runs : {1, 5, 100, 2000}) {
    with_pacer(runs, [](Pacer& pacer, const Census& census) {
      double seconds = 0;
      for (int launch = 0; launch < 5; ++launch) {
        const int budget = pacer.budget(census);
        seconds = budget * kSecondsAStep;
        CHECK(seconds < 0.11);
        CHECK(!pacer.note_slice(budget, seconds, census, census));
      }
      CHECK(seconds > 0.09);
    });
  }
}

TEST_CASE("a thinned-out batch makes room only if other runs are waiting") {
  for (const long long runs : {1000, 100000}) {
    with_pacer(runs, [&](Pacer& pacer, const Census& full) {
      const Census thin = {full.runs_on_way / 10, full.runs_on_way / 10};
      CHECK(pacer.note_slice(1000, 0.1, thin, thin) == (runs > full.runs_on_way));
    });
  }
}

TEST_SUITE_END();

#include <random>

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("host");

TEST_CASE("a sweep of any size is cut to fit its memory, with every output in one page") {
  std::mt19937 random(4);
  const auto up_to = [&](int bits) { return 1 + random() % (1U << (random() % bits)); };
  for (int trial = 0; trial < 100; ++trial) {
    const Job job = heat_job().with(
        {fmt::format("grid.points={}", 8 << random() % 11), "measure.e=mean(u)",
         fmt::format(R"(parameters.a={{"from": 0, "to": 1, "count": {}}})", up_to(30)),
         fmt::format("time.frames={}", up_to(13) - 1), fmt::format("time.samples={}", up_to(13) - 1)});
    INFO(job.settings);
    const Problem problem = read_problem(job.document());
    const Program program(problem);
    const Plan plan = program.plan_for(
        {.is_gpu = trial % 2 == 0, .vector_bytes = 64, .shared_bytes = 100000, .processors = 20});
    const Capacity capacity = {384 << 20, 384 << 20, 1, 2};
    const Tiling tiling = tile(problem, program, plan, problem.sweep.runs(), capacity, up_to(12));
    CHECK(tiling.batch_runs % plan.runs_per_group() == 0);
    CHECK(2 * tiling.page_bytes +
              tiling.batch_runs * tiling.state_bytes * (gs::kCopies + tiling.window_outputs) <=
          capacity.memory_bytes / tiling.workers);
    std::vector<long long> covered(3);
    for (const PageRange& page : tiling.pages) {
      REQUIRE(covered == std::vector<long long>{page.outputs.first, page.frames.first, page.samples.first});
      covered = {covered[0] + page.outputs.count, covered[1] + page.frames.count,
                 covered[2] + page.samples.count};
    }
    CHECK(covered == std::vector<long long>{std::ssize(problem.schedule.outputs), problem.schedule.frames,
                                            problem.schedule.samples});
  }
}

TEST_SUITE_END();

// Nothing but its own parameters may change a bit of a run.
#include <random>

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// The runs differ in their steps, and in how many iterations and solver levels they need. A negative `a` is
// NaN.
std::vector<Job> jobs() {
  const Names common = {"equations=u_t = sqrt(a)*u_xx/9 - u*u_x",
                        R"(time={"stop": 0.2, "step": "0.004 + abs(a)/999", "frames": 4, "samples": 6})",
                        "measure.energy=mean(u^2)",
                        "measure.top=argmax(u)",
                        "define.w=x*u",
                        R"(save=["u", "w"])"};
  return {
      heat_job().with(common),
      rod_job().with(common).with({"integrator=rk4", "grid.points=37"}),
      rod_job().with(common).with({"grid.points=37"}),
      rod_job().with(common).with({"equations=u_t = sqrt(a)^9*u_xx", "grid.points=200"}),
      heat_job().with(common).with({"equations=i*u_t = sqrt(a)*u_xx + abs(u)^2*u", "grid.points=30",
                                    "time.step=null", "measure.top=max(real(u))", "stop_when=t*a > 0.3"}),
      rod_job().with(common).with({"equations=u_tt = sqrt(a)*u_xx - u^3", "initial.u_t=0",
                                   "boundary.right=u_x = -u_t", "grid.points=21", "stop_when=energy < 0.49"}),
      decay_job().with(common).with({"equations=u_t = sin(9*a*t) - sqrt(a)*u", "time.step=null",
                                     "define.w=2*u", "measure={}", "measure.energy=u^2"})};
}

Job with_values(const Job& job, const Values& values) {
  return job.with({fmt::format("parameters.a={}", values)});
}

Values many_values() {
  Values values(37);
  for (std::size_t n = 0; n < values.size(); ++n) values[n] = 0.1 * static_cast<double>(n + 1);
  return values;
}

Values without_nan(Values values) {
  std::ranges::replace_if(
      values, [](double value) { return std::isnan(value); }, -1e9);
  return values;
}

}  // namespace

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("a run has the same bits in any company") {
  std::mt19937 random(3);
  for (const Job& job : jobs()) {
    const Values values = many_values();
    Values mixed = values;
    mixed.insert(mixed.end(), {-1, -2, 1e4});
    std::ranges::shuffle(mixed, random);
    const Result plain = solve(with_values(job, values));
    const Result company = solve(with_values(job, mixed));
    for (int run = 0; run < std::ssize(values); ++run) {
      CHECK(plain.statuses()[run] < 3);
      CHECK(plain.bits_of_run(run) ==
            company.bits_of_run(std::ranges::find(mixed, values[run]) - mixed.begin()));
    }
  }
}

TEST_CASE("slices, batches, pages, windows, regrouping and more devices change nothing") {
  for (const Job& base : jobs()) {
    const Job job = with_values(base, many_values());
    const Result whole = solve(job);
    CHECK(whole.differences(solve(job, {.pace = {.slice_seconds = 0}})) == "");
    for (const std::size_t memory : {1 << 10, 1 << 17, 1 << 19, 1 << 30}) {
      INFO(job.settings, " in ", memory, " bytes");
      CHECK(whole.differences(solve(job, {.pace = {.most_memory_bytes = memory}})) == "");
      const Pace restless = {.slice_seconds = 2e-5,
                             .helpers_after_seconds = 0,
                             .most_memory_bytes = memory,
                             .regroup_threshold = 0};
      CHECK(whole.differences(solve(job, {.pace = restless, .devices = 3})) == "");
    }
  }
}

TEST_CASE("runs that are suspended after every step go on to the same bits") {
  std::vector<Job> all = jobs();
  all.push_back(all[0].with(
      {"precision=single", "equations=u_t = sqrt(a)*u_xx + cos(x)*noise()", "initial.u=randn()"}));
  all.push_back(all[2].with({"initial.u=x > 1"}));
  for (const Job& base : all) {
    const Job job = with_values(base, {0.3, 2, -1, 3.5, 0.1, 1, 1.5, 0.7, 3});
    const Result whole = solve(job);
    for (const std::size_t memory : {1 << 15, 1 << 30}) {
      INFO(job.settings, " in ", memory, " bytes");
      CHECK(whole.differences(solve(
                job, {.pace = {.checkpoint_seconds = 0, .slice_seconds = 0, .most_memory_bytes = memory}})) ==
            "");
    }
  }
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("lanes");

TEST_CASE("the GPU's plans give the same result with their lanes run either way") {
  const auto solve_with_gpu_plan = [](const Job& job, bool backwards) {
    return solve(job, {.plan = [=](const Program& program, const Plan& own) {
                   Plan plan = program.plan_for({.is_gpu = true, .shared_bytes = 100000, .processors = 8});
                   plan.on_gpu = false;
                   plan.width = own.width;
                   plan.backwards = backwards;
                   return plan;
                 }});
  };
  std::vector<Job> all = jobs();
  for (const std::string points : {"128", "243", "250", "251", "256", "384", "1024"})
    all.push_back(all[0].with({"grid.points=" + points}));
  all.push_back(all[0].with({"grid.points=512", "equations=u_t = a*u_xx - u_x^2 + (u^3)_x"}));
  for (const Job& base : all) {
    const Job job = with_values(base, {0.5, 2});
    const Result plain = solve(job);
    for (const bool backwards : {false, true}) {
      const Result result = solve_with_gpu_plan(job, backwards);
      for (const char* name : {"u", "energy", "runs/time_error", "runs/grid_error"})
        CHECK(distance(without_nan(result[name].values), without_nan(plain[name].values)) < 1e-12);
    }
  }
}

TEST_SUITE_END();

#include "harness/solve.hpp"

#include "device/choice.hpp"
#include "integrate/sweep/result_variables.hpp"
#include "integrate/sweep/run_sweep.hpp"
#include "support/errors.hpp"
#include "support/scratch_folder.hpp"

namespace gpusolve::testing {

std::string& device_name() {
  static std::string name = "cpu";
  return name;
}

Job Job::with(const Names& more) const {
  Job job = *this;
  job.settings.insert(job.settings.end(), more.begin(), more.end());
  return job;
}

Document Job::document() const {
  Document document(text, "the job");
  for (const std::string& setting : settings) document.set(setting);
  return document;
}

Job heat_job() {
  return {
      R"json({"equations": "u_t = a*u_xx", "grid": {"points": 64, "x": [0, "2*pi"]}, "boundary": "periodic",
                  "initial": {"u": "sin(x)"}, "parameters": {"a": 0.5}, "integrator": "spectral",
                  "time": {"stop": 1, "step": 0.002}})json"};
}

Job rod_job() {
  return heat_job().with({R"(grid.x=[0, "pi"])", R"(boundary={"left": "u = 0", "right": "u = 0"})",
                          "integrator=crank-nicolson"});
}

Job decay_job() {
  return heat_job().with({"grid=null", "boundary=null", "equations=u_t = -a*u", "initial.u=1",
                          "integrator=rk4", "time.step=null"});
}

Result solve(const Job& job, const Tweaks& tweaks) {
  const Problem problem = read_problem(job.document());
  const Program program(problem);
  Console console(true);
  const std::unique_ptr<Device> device = DeviceChoice(device_name(), 0).open(console);
  device->start();
  Plan plan = program.plan_for(device->target());
  if (tweaks.plan) plan = tweaks.plan(program, plan);
  Campaign campaign =
      load_campaign(problem, program, plan, *device, compile_all(*device, program.sources(plan)));
  if (tweaks.campaign) tweaks.campaign(campaign);
  const ScratchFolder folder;
  ResultFile file(folder.path() / "result.h5", result_variables(problem));
  Timing timing;
  run_sweep(campaign, file, timing, console);
  file.publish(false);
  return Result(folder.path() / "result.h5");
}

double order_in_time(const Job& job, double step, const Exact& exact, const std::string& field) {
  const auto error = [&](double h) {
    return solve(job.with({fmt::format("time.step={}", h)})).error(exact, field);
  };
  return order_of(error(step), error(step / 2));
}

double order_in_space(const Job& job, int cells, bool periodic, const Exact& exact,
                      const std::string& field) {
  const auto error = [&](int n) {
    return solve(job.with({fmt::format("grid.points={}", periodic ? n : n + 1)})).error(exact, field);
  };
  return order_of(error(cells), error(2 * cells));
}

std::string refusal_of(const std::function<void()>& work) {
  try {
    work();
    return "accepted";
  } catch (const Refusal& refusal) {
    return refusal.what();
  }
}

std::string refusal_of(const Job& job) {
  return refusal_of([&] {
    const Problem problem = read_problem(job.document());
    const Program program(problem);
  });
}

}  // namespace gpusolve::testing

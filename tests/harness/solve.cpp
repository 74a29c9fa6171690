#include "harness/solve.hpp"

#include "device/choice.hpp"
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
  Document document(text, "the job", folder);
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

Outcome solve_into(const std::filesystem::path& path, const Job& job, const Tweaks& tweaks,
                   const std::function<Selection(long long)>& select) {
  const IntegrateTask task(job.document());
  const Selection selection = select ? select(task.runs()) : Selection(task.runs());
  Console console(true);
  IntegrateTask::Setting setting = {{}, tweaks.pace};
  for (int n = 0; n < tweaks.devices; ++n)
    setting.devices.push_back(DeviceChoice(device_name(), 0).open(console)[0]);
  if (tweaks.plan)
    setting.plan = tweaks.plan(task.program(), task.program().plan_for(setting.devices[0]->target()));
  return task.run(selection, Destination(path, task.identity(selection), true), setting, console);
}

Result solve(const Job& job, const Tweaks& tweaks) {
  const ScratchFolder folder;
  solve_into(folder.path() / "result.h5", job, tweaks);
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

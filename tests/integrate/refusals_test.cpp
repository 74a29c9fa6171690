#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

using Cases = std::vector<std::pair<Names, std::string>>;

void check_refused(const Job& job, const Cases& cases) {
  for (const auto& item : cases) CHECK_CONTAINS(refusal_of(job.with(item.first)), item.second);
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("keys and names are checked") {
  check_refused(heat_job(), {
                                {{"intgrator=rk4"}, "intgrator: unknown key. Did you mean 'integrator'?"},
                                {{"time.Stop=1"}, "time.Stop: unknown key. Did you mean 'stop'?"},
                                {{"integrator=crank-nicholson"}, "Did you mean 'crank-nicolson'?"},
                                {{"integrator=null"}, "integrator: this key is missing"},
                                {{"initial={}"}, "initial.u: this key is missing"},
                                {{"initial.v=1"}, "initial.v: unknown key"},
                                {{"initial.u=u + 1"}, "initial.u, column 1: 'u' cannot be used here"},
                                {{"grid.points=true"}, "grid.points: expected a number"},
                                {{"grid=5"}, "grid: expected an object"},
                                {{"define.a=1"}, "define.a: the name 'a' is already taken by parameters.a"},
                                {{"measure.info=1"}, "reserved"},
                                {{"measure.my-energy=1"}, "cannot be a name in Matlab"},
                                {{"measure.e=u^2"}, "measure.e: a measure is one number"},
                                {{"define.p=q", "define.q=2*p"}, "'p' is defined in terms of itself"},
                                {{"save=v"}, "neither the field nor"},
                                {{"parameters.aa=1"}, "nothing in the job uses 'aa'"},
                            });
}

TEST_CASE("parameters and sweeps are checked") {
  check_refused(
      heat_job(),
      {
          {{"parameters.a=[]"}, "parameters.a: the list is empty"},
          {{"parameters.a=[1, null]"}, "parameters.a(2): expected a number"},
          {{"parameters.a=x"}, "may depend on parameters only"},
          {{R"(parameters.a={"from": 0, "to": 1})"}, "either 'count' or 'step'"},
          {{R"(parameters.a={"from": 0, "to": 1, "count": 2.5})"},
           "parameters.a.count: expected a whole number"},
          {{R"(parameters.a={"from": 0, "to": 1, "step": -1})"}, "do not lead"},
          {{R"(parameters.a={"from": 0, "to": 1, "step": 1e-300})"}, "runs at most"},
          {{R"(parameters.a={"from": -3, "to": 1, "count": 5, "scale": "log"})"}, "values, not exponents"},
          {{R"(parameters={"a": [1, 2], "b": [1, 2, 3]})", "sweep=zip"}, "have 2 and 3 values"},
          {{R"(sweep=["a", ["a"]])"}, "named twice"},
          {{R"(sweep=["z"])"}, "sweep(1): 'z' is not a parameter"},
      });
}

TEST_CASE("times and grids are checked in every run") {
  check_refused(heat_job(),
                {
                    {{"parameters.a=[2, 1, 0.5]", "time.stop=a - 1"},
                     "time.stop: must be finite and later than the start, 0, but is 0 in run 2 (a = 1)"},
                    {{"parameters.a=[2, 1]", R"(grid.x=[1, "a"])"},
                     "grid.x: the ends must be finite and increase, but are 1 and 1 in run 2"},
                    {{"parameters.a=[2, 1]", "time.start=a"}, "the same in every run"},
                    {{"time.step=0"}, "time.step: must be positive"},
                    {{"time.step=1e-20"}, "limit of 1e+15 steps"},
                    {{"time.frames=[0.5, 0.2]"}, "must increase"},
                    {{"time.frames=[0.5, 2]"}, "time.frames: the time 2 is after the stop"},
                    {{"time.samples=[-1, 0]"}, "time.samples: the time -1 is before the start"},
                    {{"time.frames=0.5"}, "expected a count"},
                    {{"time.frames=1e9"}, "from 0 to 2097152"},
                    {{"parameters.a=[1, 4]", "time.stop=a", "time.frames=3", "time.samples=[0, 1]"},
                     "would differ between runs"},
                    {{"grid.points=4"}, "from 8 to"},
                });
}

TEST_CASE("equations and their conditions are checked") {
  check_refused(rod_job(),
                {
                    {{"equations=u_t + u_xx"}, "needs '='"},
                    {{"equations=u_t^2 = u_xx"}, "linear in u_t"},
                    {{"equations=u_t + sign(u_t) = u_xx"}, "linear in u_t"},
                    {{"equations=u_t = v_xx"}, "unknown name 'v_xx'"},
                    {{"equations=v_t = v_xx"}, "boundary.left, column 1: unknown name 'u'"},
                    {{"boundary.right=null"}, "needs one condition on each side"},
                    {{"equations=u_t = -u_x"}, "needs one condition, on the side where it flows in"},
                    {{"boundary.left=u^2 = 1"}, "boundary.left: a condition must be linear"},
                    {{"boundary.left=u = mean(x)"}, "cannot range over the grid"},
                    {{"boundary=null"}, "boundary: this key is missing"},
                    {{"integrator=spectral"}, "needs periodic ends"},
                    {{"boundary=periodic", "equations=u_t = (u_xxx^2)_xx"}, "up to the fourth"},
                    {{"measure.m=at(u, x)"}, "one position"},
                });
}

TEST_CASE("what is not built is refused by name") {
  const Cases cases = {{{R"(equations=["u_t = v", "v_t = u"])"}, "several equations"},
                       {{"equations=i*u_t = u_xx"}, "complex"},
                       {{"initial.u=2i"}, "complex"},
                       {{"equations=u_tt = u_xx"}, "u_tt"},
                       {{"equations=u_t - u_xxt = u_x"}, "u_xxt"},
                       {{"equations=0 = u_xx"}, "without a time derivative"},
                       {{"equations=u_t = fourier(1, u)"}, "fourier"},
                       {{"equations=u_t = noise()"}, "noise"},
                       {{"initial.u=rand()"}, "rand"},
                       {{R"(initial.u={"file": "u.mat"})"}, "files"},
                       {{R"(parameters.a={"file": "a.mat"})"}, "files"},
                       {{"data={}"}, "data"},
                       {{"stop_when=t > 1"}, "stop_when"},
                       {{"repeats=2"}, "repeats"},
                       {{"time.tolerance=1e-6"}, "tolerance"},
                       {{"time.step=null"}, "tolerance"},
                       {{"grid=null"}, "ODEs"},
                       {{"grid.y=[0, 1]"}, "grid.y"},
                       {{"grid.x=[0, 1, 3]"}, "uneven"},
                       {{"grid.points=100"}, "power of two"},
                       {{"task=fft"}, "fft"},
                       {{R"(integrator={"type": "spectral", "dealias": "2/3"})"}, "dealias"},
                       {{R"(integrator={"type": "spectral", "scheme": "split-step"})"}, "split-step"},
                       {{R"(integrator={"type": "rk4", "order": 4})"}, "order"},
                       {{"integrator=rk4", R"(boundary={"left": "u_x = 0", "right": "u = 0"})"}, "Neumann"}};
  check_refused(heat_job(), cases);
  for (const auto& item : cases) CHECK_CONTAINS(refusal_of(heat_job().with(item.first)), "not supported yet");
}

TEST_CASE("jobs as jsonencode writes them are accepted") {
  CHECK(refusal_of(rod_job().with({R"(equations=["u_t = a*u_xx"])", R"(boundary.left=["u = 0"])", "save=u",
                                   "define=[]", "measure={}", "integrator=Crank-Nicolson", "task=integrate",
                                   "$schema=job.schema.json"})) == "accepted");
}

TEST_SUITE_END();

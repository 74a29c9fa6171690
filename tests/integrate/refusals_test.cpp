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
                                {{"save=v"}, "neither a field nor"},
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
  check_refused(
      rod_job(),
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
          {{"boundary.left=u_x^2 = 1"}, "linear in the derivatives"},
          {{"boundary.left=u_xx = 0"}, "must be of lower order"},
          {{"boundary.left=a*u_x = u", "parameters.a=[1, 0]"},
           "boundary.left: the factor of the derivative is 0 in run 2"},
          {{"boundary.left=x = 0"}, "must be on one field"},
          {{"equations=u_t = -u_xxxx"},
           "needs two conditions on each side, and has 1 on the left and 1 on the right"},
          {{"equations=u_t = u_xxx", R"(boundary.left=["u = 0", "2*u = 1"])"},
           "left(2): the value of 'u' is given twice"},
          {{"equations=u_t = u_xxx", R"(boundary.left=["u_x = 0", "2*u_x = 1"])"}, "repeat or contradict"},
          {{R"(equations=["u_t = v_x", "v_t = u_x"])", "boundary.left=null"},
           "need 2 conditions, and there are 1"},
          {{"equations=u_t - u_xxt = u_x", "boundary=periodic"}, "needs the 'spectral' integrator"},
          {{"equations=u_t = fourier(2, u)"}, "needs the 'spectral' integrator"},
          {{R"(integrator={"type": "rk4", "order": 3})"}, "integrator.order: expected 2 or 4"},
      });
}

TEST_CASE("systems, complex values and multipliers are checked") {
  check_refused(
      heat_job(),
      {
          {{"equations=u_t = v_t", "initial.v=0"}, "each field needs one equation, and there is 1 for u, v"},
          {{R"(equations=["u_t + v_t = 1", "2*u_t + 2*v_t = u"])"},
           "equations(1): the equations do not determine u_t"},
          {{"equations=u_tt = u_xx"}, "initial.u_t: this key is missing"},
          {{"initial.u_t=0"}, "initial.u_t: unknown key"},
          {{"equations=u_xxt = u"}, "do not determine u_t"},
          {{"equations=u_ttt = u"}, "higher than the equations give"},
          {{"equations=u_t = x*u_xxt + u"}, "coefficients must be constant"},
          {{"equations=u_t = i*u", "measure.m=max(u)"}, "measure.m, column 1: max takes real values"},
          {{"equations=u_t = i*u*(u > 0)"}, "column 14: a comparison takes real values"},
          {{"time.stop=1 + i"}, "time.stop: this must be real"},
          {{"equations=u_t = k*u"}, "give it a value in 'parameters'"},
          {{"equations=u_t = fourier(x*k, u)"}, "k and parameters only"},
          {{"equations=u_t = fourier(1/k^2, u)"}, "not finite at k = 0"},
          {{"equations=u_t = fourier(k, u)", "parameters.k=1"}, "rename the job's own 'k'"},
          {{R"(integrator={"type": "spectral", "dealias": 1.5})"}, "share of modes kept"},
      });
}

TEST_CASE("steps, noise, stopping and ODEs are checked") {
  check_refused(heat_job(),
                {
                    {{"time.tolerance=0"}, "time.tolerance: must be between 0 and 1"},
                    {{"equations=u_t = noise()", "time.step=null"}, "noise() needs a fixed 'step'"},
                    {{"equations=u_t = noise()^2"}, "noise() may only be added"},
                    {{"equations=u_t = randn()"}, "a force that changes in time is noise()"},
                    {{"initial.u=noise()"}, "noise() belongs in the equations"},
                    {{"initial.u=rand(64)"}, "nothing in its brackets"},
                    {{"seed=rand()", "initial.u=rand()"}, "seed, column 1"},
                    {{"repeats=0"}, "repeats: expected a whole number"},
                    {{"stop_when=u > 1"}, "stop_when: the condition varies with x"},
                    {{"grid=null"}, "'spectral' needs a 'grid'"},
                });
  check_refused(decay_job(), {
                                 {{"equations=u_t = u_xx"}, "a derivative by x needs a 'grid'"},
                                 {{"initial.u=x"}, "there is no 'x' without a 'grid'"},
                                 {{"measure.m=mean(u)"}, "'mean' needs a 'grid'"},
                             });
}

TEST_CASE("what is not built is refused by name") {
  const Cases cases = {{{"equations=0 = u_xx"}, "without a time derivative"},
                       {{"grid.y=[0, 1]"}, "grid.y"},
                       {{"grid.x=[0, 1, 3]"}, "uneven"}};
  check_refused(heat_job(), cases);
  for (const auto& item : cases) CHECK_CONTAINS(refusal_of(heat_job().with(item.first)), "not supported yet");
}

TEST_CASE("jobs as jsonencode writes them are accepted") {
  CHECK(refusal_of(rod_job().with({R"(equations=["u_t = a*u_xx"])", R"(boundary.left=["u = 0"])", "save=u",
                                   "define=[]", "measure={}", "integrator=Crank-Nicolson", "task=integrate",
                                   "$schema=job.schema.json"})) == "accepted");
}

TEST_SUITE_END();

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("a run that blows up says when, and is NaN afterwards") {
  for (const std::string integrator : {"spectral", "rk4", "crank-nicolson"}) {
    INFO(integrator);
    const Result result =
        solve(heat_job().with({"integrator=" + integrator, "equations=u_t = u_xx/9 + u^2", "initial.u=a",
                               "parameters.a=[0.1, 2.5, 0.2]", "time.frames=5", "measure.top=max(u)"}));
    // The implicit equation loses its solution before the field is infinite.
    CHECK(result.statuses() == Values{0, integrator == "crank-nicolson" ? 4.0 : 3.0, 0});
    CHECK(std::abs(result["runs/reached"](1) - 0.4) < 0.01);
    CHECK(result["u"](7, 1, 1) == doctest::Approx(2.5 / (1 - 2.5 / 4)).epsilon(1e-3));
    CHECK(std::isnan(result["u"](7, 2, 1)));
    CHECK(std::isnan(result["top"](4, 1)));
    CHECK(result["u"](7, 4, 2) == doctest::Approx(0.25).epsilon(1e-7));
  }
}

TEST_CASE("initial values that are not finite end a run at its start") {
  const Result result =
      solve(heat_job().with({"initial.u=sqrt(a)*sin(x)", "parameters.a=[-1, 1]", "time.frames=2"}));
  CHECK(result.statuses() == Values{3, 0});
  CHECK(result["runs/steps"].values == Values{0, 500});
}

TEST_CASE("max_steps stalls the runs that need more") {
  const Result result = solve(
      heat_job().with({"parameters.a=[0.01, 0.005]", "time.step=a", "time.max_steps=100", "time.frames=3"}));
  CHECK(result.statuses() == Values{0, 4});
  CHECK(result["runs/reached"].values == Values{1, 0.5});
  CHECK(std::isfinite(result["u"](1, 1, 1)));
}

TEST_CASE("a step that is too long is inaccurate") {
  const Job wave = heat_job().with({"integrator=crank-nicolson", "equations=u_t = -u_x", "initial.u=sin(4*x)",
                                    "grid.points=256", "time.step=a"});
  CHECK(solve(wave.with({"parameters.a=[0.001, 0.5]"})).statuses() == Values{0, 2});
  // Each step is nearly right here, but their errors add up to a wave that is out of phase.
  CHECK(solve(wave.with({"parameters.a=[0.001, 0.05]", "time.stop=100"})).statuses() == Values{0, 2});
  const Result unstable =
      solve(heat_job().with({"integrator=rk4", "parameters.a=[0.5, 1]", "time.step=0.01", "time.stop=0.3"}));
  CHECK(unstable.statuses() == Values{0, 2});
}

TEST_CASE("a fast start is judged, and a slight misfit with the walls is forgiven") {
  const Result fast =
      solve(heat_job().with({"integrator=rk4", "equations=u_t = -a*exp(-4*t)*(u - cos(40*t))", "initial.u=1",
                             "parameters.a=[1, 39]", "time.step=0.05", "time.stop=5"}));
  CHECK(fast.statuses() == Values{0, 2});
  CHECK(solve(rod_job().with({"initial.u=x*(pi - x)", "time.step=0.1", "time.stop=3"})).statuses() ==
        Values{0});
}

TEST_CASE("a start from nothing, or against a wall's slope, is no inaccuracy and does not ring") {
  for (const std::string initial : {"0", "1"}) {
    const Result result =
        solve(rod_job().with({"initial.u=" + initial, "boundary.left=u_x = -1", "boundary.right=u_x = 0",
                              "grid.points=201", "time.step=0.02", "measure.surface=at(u, 0) - " + initial}));
    CHECK(result.statuses() == Values{0});
    CHECK(result["surface"](0) == doctest::Approx(std::sqrt(2 / pi)).epsilon(2e-4));
  }
  const Job chain = decay_job().with({R"(equations=["u_t = -u", "v_t = u - v", "w_t = v - w", "z_t = w"])",
                                      R"(initial={"u": 1, "v": 0, "w": 0, "z": 0})",
                                      "integrator=crank-nicolson", "time.stop=10", "time.step=0.05"});
  CHECK(solve(chain).statuses() == Values{0});
}

TEST_CASE("an oscillation that ends at zero is no inaccuracy") {
  CHECK(solve(decay_job().with({"equations=u_tt = -u", "initial.u_t=0", "time.stop=pi", "time.step=0.1"}))
            .statuses() == Values{0});
}

TEST_CASE("the time error is that of one step") {
  const Result result =
      solve(heat_job().with({"integrator=crank-nicolson", "equations=u_t = -u", "time.step=0.1"}));
  // Two half steps have a quarter of the error h^3/12, against the size before the step.
  CHECK(result["runs/time_error"](0) ==
        doctest::Approx(0.75e-3 / 12 * std::exp(-0.1)).epsilon(0.01).scale(0));
}

TEST_CASE("a grid that is too coarse is inaccurate") {
  for (const std::string integrator : {"spectral", "rk4"}) {
    INFO(integrator);
    const Job shock = heat_job().with({"integrator=" + integrator, "equations=u_t + u*u_x = a*u_xx",
                                       "parameters.a=[0.3, 0.01]", "time.stop=1.5"});
    CHECK(solve(shock).statuses() == Values{0, 2});
  }
}

TEST_CASE("chaos, decay to nothing and a field of zeros are no inaccuracy") {
  const Job chaos =
      heat_job().with({"equations=u_t = -u*u_x - u_xx - u_xxxx", "grid.x=[0, 22]",
                       "initial.u=cos(pi*x/11) + sin(2*pi*x/11)/2", "time.stop=2000", "time.step=0.1"});
  CHECK(solve(chaos).statuses() == Values{0});
  for (const Job& job : {heat_job(), rod_job()}) {
    CHECK(solve(job.with({"parameters.a=[0, 1]", "initial.u=a*sin(x)", "time.stop=900", "time.step=0.02"}))
              .statuses() == Values{0, 0});
  }
}

TEST_SUITE_END();

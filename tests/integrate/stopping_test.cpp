#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("a run stops at the first step that meets the condition, and is kept as it ended") {
  for (const std::string integrator : {"spectral", "rk4", "crank-nicolson"}) {
    INFO(integrator);
    const Result result = solve(heat_job().with({"integrator=" + integrator, "equations=u_t = a*u",
                                                 "parameters.a=[0.1, 1, 1.385, 1.39]", "time.frames=3",
                                                 "measure.top=max(u)", "stop_when=top > 2"}));
    CHECK(result.statuses() == Values{0, 1, 1, 1});
    CHECK(distance(result["runs/reached"].values, {1, 0.694, 0.502, 0.5}) < 1e-14);
    CHECK(result["final/u"].shape == std::vector<long long>{64, 4});
    CHECK(result["final/u"](16, 1) == doctest::Approx(std::exp(0.694)).epsilon(1e-6));
    CHECK(result["final/top"](0) == result["top"](2, 0));
    CHECK(result["top"](1, 3) == result["final/top"](3));
    CHECK(std::isnan(result["top"](2, 3)));
  }
}

TEST_CASE("with chosen steps the moment is closed in on") {
  const Result result =
      solve(decay_job().with({"parameters.a=[0.5, 1, 7, 300]", "stop_when=u < 0.5", "time.frames=0"}));
  CHECK(result.statuses() == Values{0, 1, 1, 1});
  const double half_life = std::log(2);
  CHECK(distance(result["runs/reached"].values, {1, half_life, half_life / 7, half_life / 300}) < 2e-5);
  CHECK(result["final/u"](0, 2) < 0.5);
  CHECK(!result.has("u"));
}

TEST_CASE("a steady state is found by the scheme's own time derivative") {
  const Result result =
      solve(rod_job().with({"equations=u_t = u_xx + exp(x)", "boundary.right=u_x + u = 0", "time.stop=100",
                            "time.step=0.01", "stop_when=max(abs(u_t)) < 1e-9"}));
  CHECK(result.statuses() == Values{1});
  CHECK(result["runs/reached"](0) < 50);
}

TEST_CASE("a run that an unstable step stops is inaccurate") {
  const Result result = solve(heat_job().with(
      {"integrator=rk4", "parameters.a=1", "time.step=0.01", "time.stop=50", "stop_when=max(abs(u)) > 2"}));
  CHECK(result.statuses() == Values{2});
}

TEST_SUITE_END();

// Runs that choose their steps, ODEs among them.
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("the error stays within a hundred times the tolerance, and not far below it") {
  const Values tolerances = {1e-4, 1e-6, 1e-8};
  const Job soliton = heat_job().with({"equations=u_t + 6*u*u_x + u_xxx = 0", "grid.points=256",
                                       "grid.x=[-40, 40]", "initial.u=sech(x/2)^2/2", "time.stop=10"});
  const Job oscillator = decay_job().with({"equations=u_tt = -u", "initial.u_t=0", "time.stop=100"});
  const Exact wave = [](double x, double t, int /*run*/) {
    return 0.5 / std::pow(std::cosh((x - t) / 2), 2);
  };
  const Exact cosine = [](double /*x*/, double t, int /*run*/) { return std::cos(t); };
  const std::pair<Job, Exact> cases[] = {
      {soliton, wave},
      {soliton.with({R"(integrator={"type": "spectral", "scheme": "split-step"})"}), wave},
      {oscillator, cosine},
      {oscillator.with({"integrator=crank-nicolson"}), cosine}};
  for (const auto& item : cases) {
    for (const double tolerance : tolerances) {
      INFO(item.first.settings, " ", tolerance);
      const Result result = solve(
          item.first.with({"time.step=null", "time.frames=5", fmt::format("time.tolerance={}", tolerance)}));
      CHECK(result.error(item.second) < 100 * tolerance);
      CHECK(result.error(item.second) > tolerance / 300);
      CHECK(result.statuses() == Values{0});
    }
  }
}

TEST_CASE("an eccentric orbit, which magnifies errors, closes") {
  const Result result =
      solve(decay_job().with({"equations=u_tt = -u/abs(u)^3", "initial.u=1 - a",
                              "initial.u_t=i*sqrt((1 + a)/(1 - a))", "parameters.a=0.9", "time.stop=4*pi"}));
  CHECK(std::abs(result["u"].complex(0) - 0.1) < 1e-4);
}

TEST_CASE("an explicit scheme settles near its limit of stability") {
  const Result result =
      solve(rod_job().with({"integrator=rk4", "time.step=null", "time.stop=5", "initial.u=x*(pi - x)"}));
  const double fewest = 5 / (2.785 / (2 * std::pow(63 / pi, 2)));
  CHECK(result.statuses() == Values{0});
  CHECK(result["runs/steps"](0) < 2 * fewest);
}

TEST_CASE("a step caps the chosen ones, and max_steps stalls them") {
  const Job job = decay_job().with(
      {"time.tolerance=1e-3", "time.step=a", "parameters.a=[0.001, 0.01]", "time.max_steps=500"});
  const Result result = solve(job);
  CHECK(result.statuses() == Values{4, 0});
  CHECK(result["runs/steps"](0) <= 500);
  CHECK(result["runs/steps"](1) >= 100);
  CHECK(result["runs/reached"](1) == 1);
}

TEST_CASE("Robertson's stiff reactions are followed over many decades") {
  const Result result = solve(decay_job().with(
      {R"(equations=["p_t = -0.04*p + 1e4*q*r", "q_t = 0.04*p - 1e4*q*r - 3e7*q^2", "r_t = 3e7*q^2"])",
       R"(initial={"p": 1, "q": 0, "r": 0})", "integrator=crank-nicolson", "time.stop=40",
       "measure.total=p + q + r"}));
  CHECK(result["p"](0) == doctest::Approx(0.7158270687).epsilon(1e-5));
  CHECK(result["q"](0) == doctest::Approx(9.185534765e-6).epsilon(1e-4).scale(0));
  CHECK(result["total"](0) == doctest::Approx(1).epsilon(1e-12));
  CHECK(result["runs/steps"](0) < 20000);
  CHECK(!result.has("x"));
}

TEST_CASE("fields of very different sizes are each held to the tolerance") {
  const Result result = solve(
      decay_job().with({R"(equations=["u_t = -a*u", "v_t = 20i*v"])", R"(initial={"u": 1e20, "v": 1e-9})"}));
  CHECK(result.error([](double /*x*/, double t, int /*run*/) { return std::polar(1e-9, 20 * t); }, "v") <
        1e-13);
}

TEST_CASE("a switch and a pulse are found from rest") {
  const Job job = decay_job().with({"initial.u=0", R"(parameters.a={"from": 0.05, "to": 0.9, "count": 18})"});
  const auto start = [](int run) { return 0.05 * (run + 1); };
  const Result switched = solve(job.with({"equations=u_t = t > a"}));
  CHECK(switched.error([&](double /*x*/, double t, int run) { return t - start(run); }) < 1e-5);
  CHECK(std::ranges::max(switched["runs/steps"].values) < 3000);
  CHECK(std::ranges::max(switched.statuses()) == 0);
  const Result pulsed = solve(job.with({"equations=u_t = 50*(abs(t - a) < 0.01)"}));
  CHECK(pulsed.error([](double /*x*/, double /*t*/, int /*run*/) { return 1; }) < 1e-4);
  const Result brief = solve(job.with({"equations=u_t = 1e5*(t > a & t < a + 1e-5)"}));
  CHECK(brief.error([](double /*x*/, double /*t*/, int /*run*/) { return 1; }) < 1e-4);
}

TEST_CASE("a wall that is switched on late is no inaccuracy") {
  const Result result = solve(rod_job().with(
      {"initial.u=0", "boundary.left=u = heaviside(t - 0.7)", "time.step=null", "grid.points=201"}));
  CHECK(result.error([](double x, double /*t*/, int /*run*/) { return std::erfc(x / std::sqrt(0.6)); }) <
        1e-4);
  CHECK(result.statuses() == Values{0});
}

TEST_CASE("a blow-up is located, and harms no other run") {
  const Result result =
      solve(decay_job().with({"equations=u_t = u^2", "initial.u=a", "parameters.a=[4, 0.5]"}));
  CHECK(result.statuses() == Values{3, 0});
  CHECK(result["runs/reached"](0) == doctest::Approx(0.25).epsilon(1e-5));
  CHECK(result["u"](0, 0, 1) == doctest::Approx(1).epsilon(1e-5));
}

TEST_CASE("single precision meets its own default tolerance") {
  for (const Job& job : {heat_job(), rod_job()}) {
    const Result result =
        solve(job.with({"precision=single", "time.step=null", "equations=u_t = a*u_xx + u^2 - w^2",
                        "define.w=exp(-a*t)*sin(x)"}));
    CHECK(result.error([](double x, double t, int /*run*/) { return std::exp(-t / 2) * std::sin(x); }) <
          1e-3);
    CHECK(result["runs/steps"](0) < 200);
  }
}

TEST_SUITE_END();

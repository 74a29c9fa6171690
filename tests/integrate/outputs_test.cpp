#include "harness/random_expression.hpp"
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;
using Shape = std::vector<long long>;

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("frames and samples are hit exactly, each at its own times") {
  const Result result = solve(heat_job().with({"parameters.a=[0.5, 1, 2]", "measure.top=max(u)",
                                               "time.step=0.03", "time.frames=[0.1, 0.3, 0.75]",
                                               R"(time.samples={"from": 0, "to": 0.9, "step": 0.1})"}));
  CHECK(result["u"].shape == Shape{64, 3, 3});
  CHECK(result["top"].shape == Shape{10, 3});
  CHECK(result["a"].shape == Shape{3, 1});
  CHECK(result["t"].values == Values{0.1, 0.3, 0.75});
  CHECK(result.error([&](double x, double t, int run) {
    return std::exp(-result["a"](run) * t) * std::sin(x);
  }) < 1e-14);
  for (int n = 0; n < 10; ++n)
    CHECK(result["top"](n, 2) == doctest::Approx(std::exp(-0.2 * n)).epsilon(1e-14));
  // Ten spans of four steps, but that the frame at 0.75 cuts one into two of two. 0.3 and 3*0.1 are one time.
  CHECK(result["runs/steps"].values == Values(3, 40));
  CHECK(result["runs/reached"].values == Values(3, 1));
  CHECK(result["runs/number"].values == Values{1, 2, 3});
}

TEST_CASE("without frames there is no field, and a measure is taken at the end") {
  const Result result = solve(heat_job().with({"time.frames=0", "measure.top=max(u)"}));
  CHECK(!result.has("u"));
  CHECK(!result.has("t"));
  CHECK(result["t_samples"].values == Values{1});
  CHECK(result["top"](0) == doctest::Approx(std::exp(-0.5)).epsilon(1e-13));
  CHECK(solve(heat_job().with({"time.frames=0", "time.samples=0"}))["runs/steps"].values == Values{500});
}

TEST_CASE("the domain, the stop and the step may be swept") {
  const Result result = solve(heat_job().with(
      {"parameters.a=[1, 2, 5]", R"(grid.x=[0, "a"])", "initial.u=sin(2*pi*x/a)", "equations=u_t = u_xx",
       R"(time={"start": -1, "stop": "a^2/40 - 1", "step": "a/400", "frames": 3})"}));
  CHECK(result["x"].shape == Shape{64, 3});
  CHECK(result["t"].shape == Shape{3, 3});
  CHECK(result["runs/steps"].values == Values{10, 20, 50});
  CHECK(result.error([&](double x, double t, int run) {
    const double k = 2 * pi / result["a"](run);
    return std::exp(-k * k * (t + 1)) * std::sin(k * x);
  }) < 1e-14);
}

TEST_CASE("the functions over a ring are right") {
  for (const std::string integrator : {"spectral", "rk4"}) {
    INFO(integrator);
    const Result result = solve(heat_job().with(
        {"integrator=" + integrator, "initial.u=2 + cos(x + 0.02)", "time.frames=2", "define.slope=u_x",
         R"(save=["slope", "u"])",
         R"json(measure={"m": "mean(u)", "s": "integral(u^2)", "low": "min(u)", "where": "argmax(u)", "here": "at(u, -0.01)",
                         "rate": "at(u_t, where)", "spread": "mean((u - m)^2) + t"})json"}));
    const double bound = integrator == "spectral" ? 1e-9 : 2e-3;
    CHECK(result["m"](0) == doctest::Approx(2).epsilon(1e-14));
    CHECK(result["s"](0) == doctest::Approx(9 * pi).epsilon(1e-14));
    CHECK(result["low"](0) == doctest::Approx(2 - std::cos(0.02)).epsilon(1e-14));
    CHECK(result["where"](0) == doctest::Approx(2 * pi - 0.02).epsilon(1e-5));
    CHECK(std::abs(result["here"](0) - 2 - std::cos(0.01)) < std::min(bound, 1e-5));
    CHECK(std::abs(result["rate"](0) + 0.5) < bound);
    CHECK(std::abs(result["spread"](1) - 1 - std::exp(-1) / 2) < bound);
    CHECK(result.error([](double x, double t, int /*run*/) { return -std::exp(-t / 2) * std::sin(x + 0.02); },
                       "slope") < bound);
  }
}

TEST_CASE("the functions between walls are right at the walls too") {
  const Result result = solve(rod_job().with(
      {"initial.u=x^2", R"(grid={"points": 21, "x": [0, 2]})",
       R"(boundary={"left": "u = t", "right": "u = 4 + t"})",
       R"json(measure={"s": "integral(u_x)", "flux": "at(u_x, 2)", "near": "at(u, 0.03)", "out": "at(u, 2.1)", "where": "argmax(u)", "rate": "min(u_t)"})json"}));
  CHECK(
      distance({result["s"](0), result["flux"](0), result["near"](0), result["where"](0), result["rate"](0)},
               {4, 4, 1.0009, 2, 1}) < 1e-10);
  CHECK(std::isnan(result["out"](0)));
}

TEST_CASE("a kernel gives random expressions their values") {
  std::mt19937 random(2);
  std::vector<Formula> formulas;
  Names settings = {"integrator=rk4",     "grid.points=16",    "equations=u_t = 0",
                    "initial.u=x/pi - 1", "define.y=x/pi - 1", "define.z=y*t"};
  Names names;
  for (int n = 0; n < 30; ++n) {
    // Of the field, of x alone, which is a table, and of x and t.
    formulas.push_back(random_formula(random, 3, Names{"u", "y", "z"}[n % 3]));
    settings.push_back(
        fmt::format("define.{}={}", names.emplace_back(fmt::format("f{}", n)), formulas.back().text));
  }
  const Result result = solve(heat_job().with(settings).with({fmt::format("save={}", names)}));
  for (std::size_t n = 0; n < names.size(); ++n) {
    INFO(formulas[n].text);
    CHECK(result.error([&](double x, double /*t*/, int /*run*/) { return formulas[n].value(x / pi - 1); },
                       names[n]) < 1e-12);
  }
}

TEST_SUITE_END();

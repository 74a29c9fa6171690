#include <numeric>

#include "equation/evaluator.hpp"
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

double mean_product(const Values& a, const Values& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0) / static_cast<double>(a.size());
}

double mean(const Values& values) { return mean_product(values, Values(values.size(), 1)); }

}  // namespace

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("random initial values have their distributions, and are the host's on any device") {
  const Job job =
      heat_job().with({R"(equations=["u_t = 0", "v_t = 0", "w_t = 0"])",
                       R"json(initial={"u": "rand()", "v": "randn()", "w": "randn() - randn()"})json",
                       "integrator=rk4", "repeats=500", "time.step=1"});
  const Result result = solve(job);
  const Values& u = result["u"].values;
  const Values& v = result["v"].values;
  CHECK(mean(u) == doctest::Approx(0.5).epsilon(0.005));
  CHECK(mean_product(u, u) == doctest::Approx(1.0 / 3).epsilon(0.005));
  CHECK(mean_product(v, v) == doctest::Approx(1).epsilon(0.015));
  CHECK(mean_product(result["w"].values, result["w"].values) == doctest::Approx(2).epsilon(0.02));
  CHECK(std::abs(mean_product(v, result["w"].values)) < 0.03);
  const Problem problem = read_problem(job.document());
  CHECK(Evaluator({problem.components[0].initial})({}, 321, 17)[0] == result["u"](17, 0, 321));
  CHECK(solve(job.with({"repeats=2"})).bits_of_run(1) == result.bits_of_run(1));
  CHECK(solve(job.with({"repeats=2", "seed=1"})).bits_of_run(1) != result.bits_of_run(1));
}

TEST_CASE("a random parameter is drawn for each run, and repeats are the slowest axis") {
  const Result result =
      solve(decay_job().with({R"json(parameters={"b": [1, 2], "a": "b + rand()"})json", "repeats=3"}));
  CHECK(result["info/shape"].values == Values{2, 3});
  CHECK(result["b"].values == Values{1, 2, 1, 2, 1, 2});
  CHECK(result["a"](0) != result["a"](2));
  CHECK(result.error([&](double /*x*/, double t, int run) { return std::exp(-result["a"](run) * t); }) <
        1e-6);
}

TEST_CASE("noise is white in space and time, and the same for every scheme") {
  const Job job = heat_job().with({"equations=u_t = noise()", "initial.u=0", "time.step=0.1", "repeats=400"});
  const Result result = solve(job);
  const Values& u = result["u"].values;
  CHECK(mean_product(u, u) == doctest::Approx(64 / (2 * pi)).epsilon(0.03));
  CHECK(std::abs(mean_product({u.begin() + 1, u.end()}, u)) < 0.2);
  CHECK(std::ranges::max(result.statuses()) == 0);
  for (const std::string integrator :
       {"rk4", "crank-nicolson", R"({"type": "spectral", "scheme": "split-step"})"})
    CHECK(distance(solve(job.with({"integrator=" + integrator}))["u"].values, u) < 1e-12);
}

TEST_CASE("noise that multiplies is Ito's") {
  const Result result =
      solve(decay_job().with({"equations=u_t = a*u*noise()", "time.step=0.01", "repeats=20000"}));
  // Stratonovich's mean would be exp(1/8).
  CHECK(mean(result["u"].values) == doctest::Approx(1).epsilon(0.007));
  CHECK(mean_product(result["u"].values, result["u"].values) ==
        doctest::Approx(std::exp(0.25)).epsilon(0.015));
}

TEST_CASE("a noisy flux keeps the mass, and spreads it evenly over the modes") {
  const Result result = solve(heat_job().with(
      {"integrator=crank-nicolson", "equations=u_t = (u_x + sqrt(2)*noise())_x", "initial.u=0", "time.stop=4",
       "time.step=0.01", "repeats=200", "measure.mass=integral(u)"}));
  CHECK(distance(result["mass"].values, Values(200)) < 1e-11);
  CHECK(mean_product(result["u"].values, result["u"].values) == doctest::Approx(63 / (2 * pi)).epsilon(0.04));
}

TEST_CASE("a wall's half cell has twice the variance, and no noisy flux passes it") {
  const Job job =
      rod_job().with({"grid.points=9", "grid.x=[0, 8]", "boundary.left=u_x = 0", "boundary.right=u_x = 0",
                      "initial.u=0", "time.step=0.1", "repeats=4000", "measure.mass=integral(u)"});
  const Values mass = solve(job.with({"equations=u_t = u_xx + noise()"}))["mass"].values;
  CHECK(mean_product(mass, mass) == doctest::Approx(8).epsilon(0.035));
  CHECK(distance(solve(job.with({"equations=u_t = (u_x + noise())_x"}))["mass"].values, Values(4000)) <
        1e-12);
}

TEST_SUITE_END();

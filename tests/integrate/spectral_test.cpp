#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// The Cole-Hopf solution of Burgers' equation.
Job burgers_job() {
  return heat_job().with(
      {"equations=u_t + u*u_x = a*u_xx", "initial.u=2*a*sin(x)/(2 + cos(x))", "time.frames=3"});
}

double burgers(double x, double t, int /*run*/) { return std::sin(x) / (2 * std::exp(t / 2) + std::cos(x)); }

// Each run halves the step of the one before.
double order_in_time(const Job& job, double step, const std::function<double(double, double, int)>& exact) {
  const auto error = [&](double h) { return solve(job.with({fmt::format("time.step={}", h)})).error(exact); };
  return order_of(error(step), error(step / 2));
}

}  // namespace

TEST_SUITE_BEGIN("spectral");

TEST_CASE("a linear equation is exact at every size, up to the Nyquist mode") {
  for (int points = 8; points <= kMostSpectralPoints; points *= 2) {
    INFO(points);
    const int top = points / 2;
    const Result result = solve(heat_job().with(
        {fmt::format("grid.points={}", points), "equations=u_t = a*u_xx/n^2 - u_x/n + 0.1*u",
         fmt::format(R"(parameters={{"a": 0.5, "n": {}}})", top), "time.step=0.25", "time.frames=3",
         "initial.u=1 + sin(x) + cos(n*x/2 + 1) + sin((n - 1)*x) + cos(n*x)"}));
    const auto exact = [&](double x, double t, int /*run*/) {
      const auto wave = [&](double k, double phase) {
        return std::exp(-0.5 * t * k * k / top / top) * std::sin(k * (x - t / top) + phase);
      };
      // The grid cannot move its shortest wave.
      return std::exp(0.1 * t) * (1 + wave(1, 0) + wave(top / 2.0, 1 + pi / 2) + wave(top - 1, 0) +
                                  std::exp(-0.5 * t) * std::cos(top * x));
    };
    CHECK(result.error(exact) < 2e-15 * points + 1e-14);
  }
}

TEST_CASE("Burgers' equation is solved to round-off on small and large grids") {
  for (const int points : {128, 256, 512, 2048, kMostSpectralPoints}) {
    INFO(points);
    const Result result = solve(burgers_job().with({fmt::format("grid.points={}", points)}));
    CHECK(result.error(burgers) < 1e-11);
    CHECK(result.statuses() == Values{0});
  }
}

TEST_CASE("ETDRK4 has order four") {
  SUBCASE("with a real symbol") {
    CHECK(order_in_time(burgers_job(), 0.025, burgers) == doctest::Approx(4).epsilon(0.05));
  }
  SUBCASE("with a complex symbol") {
    const Job kdv = heat_job().with({"equations=u_t + 6*u*u_x + u_xxx = 0", "grid.points=256",
                                     "grid.x=[-40, 40]", "initial.u=sech(x/2)^2/2"});
    const auto soliton = [](double x, double t, int /*run*/) {
      return 0.5 / std::pow(std::cosh((x - t) / 2), 2);
    };
    CHECK(order_in_time(kdv, 0.02, soliton) == doctest::Approx(4).epsilon(0.06));
  }
  SUBCASE("with forcing, variable coefficients and several transforms") {
    const Job forced =
        heat_job().with({"define.w=sin(x + 2*t)*cos(3*t)", "initial.u=w", "time.start=0.5", "time.stop=1.5",
                         "equations=u_t - u_xx + cos(x)*u_x^2 + (u^3)_x*t + (u*u)_xx/9 = w_t - w_xx + "
                         "cos(x)*w_x^2 + (w^3)_x*t + (w*w)_xx/9"});
    const auto exact = [](double x, double t, int /*run*/) { return std::sin(x + 2 * t) * std::cos(3 * t); };
    CHECK(order_in_time(forced, 0.005, exact) == doctest::Approx(4).epsilon(0.06));
  }
}

TEST_CASE("forcing alone and a reduction are right") {
  CHECK(solve(heat_job().with({"equations=u_t = u_xx + 2*sin(x) + 3"}))
            .error([](double x, double t, int /*run*/) { return (2 - std::exp(-t)) * std::sin(x) + 3 * t; }) <
        1e-12);
  CHECK(solve(heat_job().with({"equations=u_t = -mean(u^2)*u"})).error([](double x, double t, int /*run*/) {
    return std::sin(x) / std::sqrt(1 + t);
  }) < 1e-12);
}

TEST_CASE("single precision is close, and does not drift") {
  for (const std::string points : {"64", "128", "256"}) {
    const Result result = solve(burgers_job().with({"precision=single", "grid.points=" + points}));
    CHECK(result["u"].matlab_class == "single");
    CHECK(result.error(burgers) < 1e-5);
  }
  const Result wave = solve(
      heat_job().with({"precision=single", "equations=u_t = -u_x", "time.stop=100", "time.step=0.001"}));
  CHECK(wave.error([](double x, double t, int /*run*/) { return std::sin(x - t); }) < 1e-4);
}

TEST_SUITE_END();

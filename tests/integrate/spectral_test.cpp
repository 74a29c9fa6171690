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

}  // namespace

TEST_SUITE_BEGIN("spectral");

TEST_CASE("a linear equation is exact at every kind of size, up to the highest mode") {
  for (const int points : {8,   9,   10,  11,  12,  14,  18,  22,  30,   32,   70,   96,   100,   128,  15,
                           210, 315, 243, 250, 251, 384, 500, 686, 1000, 1002, 2048, 8192, 20000, 30011}) {
    INFO(points);
    const int top = points / 2;
    const int middle = top / 2;
    const Result result = solve(heat_job().with(
        {fmt::format("grid.points={}", points), "equations=u_t = a*u_xx/n^2 - u_x/n + 0.1*u",
         fmt::format(R"(parameters={{"a": 0.5, "n": {}}})", top), "time.step=0.25", "time.frames=3",
         "initial.u=1 + sin(x) + cos(floor(n/2)*x + 1) + sin((n - 1)*x) + cos(n*x)"}));
    const auto exact = [&](double x, double t, int /*run*/) {
      const auto wave = [&](double k, double phase) {
        // An even grid cannot move its shortest wave.
        return std::exp(-0.5 * t * k * k / top / top) *
               std::sin(k * (2 * k == points ? x : x - t / top) + phase);
      };
      return std::exp(0.1 * t) *
             (1 + wave(1, 0) + wave(middle, 1 + pi / 2) + wave(top - 1, 0) + wave(top, pi / 2));
    };
    CHECK(result.error(exact) < 2e-15 * points + 1e-14);
  }
}

TEST_CASE("Burgers' equation is solved to round-off on small and large grids") {
  for (const int points : {96, 101, 128, 135, 250, 256, 512, 1000, 2048, 8192, 65536}) {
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
  for (const std::string points : {"64", "75", "128", "256"}) {
    const Result result = solve(burgers_job().with({"precision=single", "grid.points=" + points}));
    CHECK(result["u"].matlab_class == "single");
    CHECK(result.error(burgers) < 1e-5);
  }
  const Result wave = solve(
      heat_job().with({"precision=single", "equations=u_t = -u_x", "time.stop=100", "time.step=0.001"}));
  CHECK(wave.error([](double x, double t, int /*run*/) { return std::sin(x - t); }) < 1e-4);
}

TEST_CASE("dealiasing holds the other modes at zero") {
  // Mode 4 makes mode 8, which is the first that 2/3 of 24 points leaves out.
  const Job job =
      heat_job().with({"grid.points=24", R"(integrator={"type": "spectral", "dealias": "2/3"})",
                       "equations=u_t = cos(4*x)^2", "initial.u=sin(7*x) + sin(8*x) + cos(12*x)"});
  CHECK(solve(job).error([](double x, double t, int /*run*/) { return std::sin(7 * x) + t / 2; }) < 1e-12);
}

TEST_SUITE_END();

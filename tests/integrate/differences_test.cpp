#include <complex>

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// By the differences between three steps, since the grid's error does not go away.
double order_by_differences(const Job& job, double step) {
  const auto field = [&](double h) { return solve(job.with({fmt::format("time.step={}", h)}))["u"].values; };
  return order_of(distance(field(step), field(step / 2)), distance(field(step / 2), field(step / 4)));
}

// A nonlinear equation in flux form between moving walls, forced so that `moving` solves it.
Job forced_job() {
  return rod_job().with({"define.w=2 + sin(x + 3*t)", "initial.u=w", "grid.x=[0.5, 2.5]",
                         R"(boundary={"left": "u = w", "right": "2*u - 2*w = 0"})",
                         "equations=u_t - (x*u*u_x)_x/50 + u*u_x/9 = w_t - (x*w*w_x)_x/50 + w*w_x/9",
                         "time.step=0.001"});
}

double moving(double x, double t, int /*run*/) { return 2 + std::sin(x + 3 * t); }

// What a step of the scheme does to a wave whose rate times the step is z.
std::complex<double> growth(const std::string& integrator, std::complex<double> z) {
  return integrator == "rk4" ? 1.0 + z * (1.0 + z / 2.0 * (1.0 + z / 3.0 * (1.0 + z / 4.0)))
                             : (2.0 + z) / (2.0 - z);
}

}  // namespace

TEST_SUITE_BEGIN("differences");

TEST_CASE("on a ring of any size, a wave does just what the scheme says") {
  for (const std::string integrator : {"rk4", "crank-nicolson"}) {
    for (const int points : {8, 9, 17, 100, 257, 1500}) {
      INFO(integrator, " ", points);
      // The cells are of length 1. The widest stencil is tried on every other size.
      const double wide = points % 2;
      const double step = integrator == "rk4" ? 0.25 : 50;
      const Result result = solve(heat_job().with(
          {"integrator=" + integrator, fmt::format(R"(grid={{"points": {0}, "x": [0, {0}]}})", points),
           fmt::format("initial.u=sin(2*pi*x/{})", points),
           fmt::format("equations=u_t = a*u_xx - u_x + {}*(u_xxx/4 - u_xxxx/8)", wide),
           fmt::format(R"(time={{"stop": {}, "step": {}}})", 10 * step, step)}));
      const double k = 2 * pi / points;
      const double second = 2 * std::cos(k) - 2;
      const std::complex<double> first(0, std::sin(k));
      const std::complex<double> factor = std::pow(
          growth(integrator,
                 step * (0.5 * second - first + wide * (first * second / 4.0 - second * second / 8))),
          10);
      CHECK(result.error([&](double x, double /*t*/, int /*run*/) {
        return (factor * std::polar(1.0, k * x)).imag();
      }) < 1e-12);
    }
  }
}

TEST_CASE("between walls, a steady line stays and a wave decays as the scheme says") {
  for (const int points : {8, 50, 256, 16384}) {
    INFO(points);
    const Result result = solve(rod_job().with({fmt::format("grid.points={}", points), "boundary.right=u = x",
                                                "initial.u=x + sin(x)", "time.step=0.01"}));
    const double cell = pi / (points - 1);
    const double factor =
        std::pow(growth("crank-nicolson", -0.01 * 2 * std::pow(std::sin(cell / 2) / cell, 2)).real(), 100);
    CHECK(result.error([&](double x, double /*t*/, int /*run*/) { return x + factor * std::sin(x); }) <
          1e-14 + 1e-15 * points * points);
    CHECK(result["x"].values.back() == pi);
  }
}

TEST_CASE("both schemes have order two in space") {
  for (const std::string integrator : {"rk4", "crank-nicolson"}) {
    INFO(integrator);
    const Job job = forced_job().with({"integrator=" + integrator});
    CHECK(order_in_space(job, 20, false, moving) == doctest::Approx(2).epsilon(0.03));
    const Job outflow = job.with({"equations=u_t = 3*u_x", "boundary.left=null"});
    CHECK(order_in_space(outflow, 20, false, moving) == doctest::Approx(2).epsilon(0.05));
  }
}

TEST_CASE("RK4 has order four in time, and Crank-Nicolson order two") {
  const Job job = forced_job().with({"grid.points=21"});
  CHECK(order_by_differences(job.with({"integrator=rk4"}), 0.004) == doctest::Approx(4).epsilon(0.04));
  CHECK(order_by_differences(job, 0.02) == doctest::Approx(2).epsilon(0.02));
  const Job ring = heat_job().with({"equations=u_t = -u*u_x + a*u_xx", "grid.points=20"});
  CHECK(order_by_differences(ring.with({"integrator=rk4"}), 0.02) == doctest::Approx(4).epsilon(0.04));
  CHECK(order_by_differences(ring.with({"integrator=crank-nicolson"}), 0.02) ==
        doctest::Approx(2).epsilon(0.02));
  const Job linear = rod_job().with(
      {"boundary.left=u = sin(3*t)^3", "equations=u_t = a*u_xx + x*t*(pi - x)", "grid.points=21"});
  CHECK(order_by_differences(linear, 0.02) == doctest::Approx(2).epsilon(0.02));
}

TEST_CASE("Newton's method solves a stiff fourth-order equation, and flux form keeps its mass") {
  const Job job =
      heat_job().with({"integrator=crank-nicolson", "equations=u_t = -((1 + u^2)*u_xxx)_x/50 + (u^3 - u)_xx",
                       "grid.points=60", "initial.u=0.1 + sin(x)/2", "measure.mass=mean(u)"});
  CHECK(order_by_differences(job, 0.01) == doctest::Approx(2).epsilon(0.03));
  CHECK(solve(job)["mass"](0) == doctest::Approx(0.1).epsilon(1e-13));
}

TEST_CASE("flux form is exact across a jump in the coefficient") {
  const Result result = solve(rod_job().with({"equations=u_t = (D*u_x)_x", "define.D=ifelse(x < 0.3, 1, 7)",
                                              R"(grid={"points": 41, "x": [0, 1]})", "boundary.right=u = 0.4",
                                              "initial.u=0.4*x", "time.step=0.0002"}));
  CHECK(result.error([](double x, double /*t*/, int /*run*/) { return x < 0.3 ? x : 0.3 + (x - 0.3) / 7; }) <
        1e-11);
}

TEST_CASE("a start from a jump does not ring, and is no inaccuracy") {
  const Result result = solve(
      rod_job().with({"initial.u=1", "grid.points=201", "time.step=0.02", "time.stop=3", "time.frames=2"}));
  CHECK(result["u"](0) == 0);
  for (int point = 0; point < 201; ++point) {
    CHECK(std::abs(result["u"](point, 1) - 4 / pi * std::exp(-1.5) * std::sin(result["x"](point))) < 1e-4);
  }
  CHECK(result.statuses() == Values{0});
}

TEST_CASE("a Jacobian that is infinite at zero does not end a run") {
  const Result result =
      solve(heat_job().with({"integrator=crank-nicolson", "equations=u_t = (abs(u_x)^0.5*u_x)_x/9",
                             "initial.u=max(sin(x), 0)^4", "measure.mass=mean(u)"}));
  CHECK(result["mass"](0) == doctest::Approx(3.0 / 16).epsilon(1e-6));
}

TEST_CASE("single precision is close to double") {
  for (const std::string integrator : {"rk4", "crank-nicolson"}) {
    for (const Job& base : {forced_job().with({"grid.points=21"}), rod_job()}) {
      const Job job = base.with({"integrator=" + integrator});
      const Result single = solve(job.with({"precision=single"}));
      CHECK(distance(single["u"].values, solve(job)["u"].values) < 2e-5);
      CHECK(single.statuses() == Values{0});
    }
  }
}

TEST_SUITE_END();

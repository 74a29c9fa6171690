// Coupled and complex fields, second and mixed time derivatives, and Fourier multipliers.
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

constexpr const char* kSplitStep = R"(integrator={"type": "spectral", "scheme": "split-step"})";

Job soliton_job() {
  return heat_job().with({"equations=i*u_t + u_xx/2 + abs(u)^2*u = 0", "grid.points=384", "grid.x=[-32, 32]",
                          "initial.u=sech(x)*exp(i*x)", "time.frames=3"});
}

std::complex<double> soliton(double x, double t, int /*run*/) { return std::polar(1 / std::cosh(x - t), x); }

}  // namespace

TEST_SUITE_BEGIN("spectral");

TEST_CASE("a complex soliton converges at the order of each scheme") {
  CHECK(order_in_time(soliton_job(), 0.02, soliton) == doctest::Approx(4).epsilon(0.04));
  CHECK(order_in_time(soliton_job().with({kSplitStep}), 0.02, soliton) == doctest::Approx(2).epsilon(0.02));
  const Result result = solve(soliton_job().with(
      {kSplitStep, "measure.mass=integral(abs(u)^2)", "measure.middle=at(u, t)", "time.step=0.005"}));
  CHECK(result["mass"](2) == doctest::Approx(2).epsilon(1e-12));
  CHECK(result["mass"].imaginary.empty());
  CHECK(std::abs(result["middle"].complex(2) - std::polar(1.0, 1.0)) < 1e-4);
}

TEST_CASE("a complex field with odd dispersion, loss and self-steepening keeps both orders") {
  for (const std::string points : {"48", "37"}) {
    const Job job = heat_job().with({"grid.points=" + points, "define.w=exp(i*(2*x - t)) + cos(x + t)/2",
                                     "initial.u=w", "parameters.a=0.1 + 0.3i",
                                     "equations=u_t - a*u_xx - u_xxx/9 + i*conj(u) + (abs(u)^2*u)_x/9 = w_t "
                                     "- a*w_xx - w_xxx/9 + i*conj(w) + (abs(w)^2*w)_x/9"});
    const auto exact = [](double x, double t, int /*run*/) {
      return std::polar(1.0, 2 * x - t) + std::cos(x + t) / 2;
    };
    CHECK(order_in_time(job, 0.02, exact) == doctest::Approx(4).epsilon(0.04));
    CHECK(order_in_time(job.with({kSplitStep}), 0.02, exact) == doctest::Approx(2).epsilon(0.03));
    CHECK(solve(job)["a"].complex(0) == 0.1 + 0.3i);
  }
}

TEST_CASE("linear systems are exact with one long step") {
  const Job job = heat_job().with({"time.step=7", "time.stop=7"});
  SUBCASE("the wave equation, whose mean has no eigenbasis") {
    const Result result = solve(job.with({"equations=u_tt = 4*u_xx", "initial.u=sin(20*x)",
                                          "initial.u_t=1 - 40*cos(20*x)", R"(save=["u", "u_t"])"}));
    CHECK(result.error([](double x, double t, int /*run*/) { return t + std::sin(20 * (x - 2 * t)); }) <
          1e-11);
    CHECK(result.error([](double x, double t, int /*run*/) { return 1 - 40 * std::cos(20 * (x - 2 * t)); },
                       "u_t") < 1e-10);
  }
  SUBCASE("first-order coupling, with the time derivatives mixed") {
    const Result result = solve(job.with(
        {R"json(equations=["u_t + v_t = u_x + v_x", "a*u_t - a*v_t = a*(v_x - u_x)"])json", "initial.v=0"}));
    CHECK(result.error([](double x, double t, int /*run*/) { return std::cos(x) * std::sin(t); }, "v") <
          1e-13);
  }
  SUBCASE("third-order dispersion of a complex field") {
    const Result result =
        solve(job.with({"equations=i*u_t = u_xx + i*u_xxx", "initial.u=exp(3i*x) + exp(-3i*x)"}));
    CHECK(result.error([](double x, double t, int /*run*/) {
      return std::polar(1.0, 3 * x - 18 * t) + std::polar(1.0, 36 * t - 3 * x);
    }) < 1e-11);
  }
  SUBCASE("multipliers that keep a field real, and one that does not") {
    const Result real =
        solve(job.with({"equations=u_t = fourier(i*sign(k)*abs(k)^a, u)", "initial.u=sin(4*x)"}));
    CHECK(real["u"].imaginary.empty());
    CHECK(real.error([](double x, double t, int /*run*/) { return std::sin(4 * x + 2 * t); }) < 1e-13);
    const Result filtered = solve(job.with({"equations=u_t = -fourier(k > 0, u)", "initial.u=2*cos(x)"}));
    CHECK(filtered.error([](double x, double t, int /*run*/) {
      return std::polar(std::exp(-t), x) + std::polar(1.0, -x);
    }) < 1e-13);
  }
}

TEST_CASE("the solitary wave of Benjamin, Bona and Mahony travels") {
  const Job job = heat_job().with({"equations=u_t + u_x + u*u_x - u_xxt = 0", "grid.points=250",
                                   "grid.x=[-50, 50]", "initial.u=sech(x/4)^2", "time.stop=3"});
  const auto exact = [](double x, double t, int /*run*/) {
    return std::pow(std::cosh((x - 4 * t / 3) / 4), -2);
  };
  CHECK(order_in_time(job, 0.2, exact) == doctest::Approx(4).epsilon(0.04));
}

TEST_CASE("the periodic wave of Benjamin and Ono travels, with its multiplier in either part") {
  const Job job = heat_job().with(
      {"grid.points=128", "initial.u=sinh(1)/(cosh(1) - cos(x))", "time.step=0.0005", "time.stop=0.5"});
  const auto exact = [](double x, double t, int /*run*/) {
    return std::sinh(1) / (std::cosh(1) - std::cos(x - t / std::tanh(1)));
  };
  CHECK(solve(job.with({"equations=u_t + 2*u*u_x = fourier(abs(k), u_x)"})).error(exact) < 1e-9);
  CHECK(solve(job.with({"equations=u_t + 2*u*u_x = (t > -1)*fourier(abs(k), u_x)", "grid.points=75"}))
            .error(exact) < 1e-8);
}

TEST_CASE("eight complex fields in a ring pass a wave round") {
  Names equations;
  Names settings = {"initial={}", "grid.points=16", "time.step=0.01"};
  for (int n = 0; n < 8; ++n) {
    equations.push_back(
        fmt::format("i*u{0}_t + u{0}_xx + u{1} + u{2} + abs(u{0})^2*u{0} = 0", n, (n + 1) % 8, (n + 7) % 8));
    settings.push_back(fmt::format("initial.u{0}=exp(i*(x + {0}*pi/4))", n));
  }
  settings.push_back(fmt::format("equations={}", equations));
  const auto exact = [](double x, double t, int /*run*/) {
    return std::polar(1.0, x + 5 * pi / 4 + std::sqrt(2) * t);
  };
  CHECK(solve(heat_job().with(settings)).error(exact, "u5") < 1e-8);
}

TEST_CASE("a complex wave does not drift in single precision") {
  const Result result = solve(heat_job().with({"precision=single", "equations=i*u_t = u_xx",
                                               "initial.u=exp(i*x)", "time.stop=100", "time.step=0.001"}));
  CHECK(result.error([](double x, double t, int /*run*/) { return std::polar(1.0, x + t); }) < 1e-4);
}

TEST_SUITE_END();

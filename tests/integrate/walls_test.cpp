// Every kind of boundary condition, at both orders.
#include "equation/evaluator.hpp"
#include "harness/solve.hpp"
#include "integrate/codegen/stencils.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

// An operator on `#`, and the left sides of its conditions.
struct Case {
  std::string rate;
  Names left, right;
};

const std::vector<Case>& cases() {
  static const std::vector<Case> all = {{"-#_x", {"#"}, {}},
                                        {"#_xx", {"#"}, {"#_x + 2*#"}},
                                        {"((1 + x)*#_x)_x", {"#_x"}, {"#"}},
                                        {"-#_xxx", {"#"}, {"#", "#_x"}},
                                        {"-#_xxxx", {"#", "#_x"}, {"#_xx", "#_xxx"}},
                                        {"-#_xxxx", {"#", "#_xx"}, {"#_x", "#_xxx"}}};
  return all;
}

std::string on(std::string text, char name) {
  std::ranges::replace(text, '#', name);
  return text;
}

// With w as its solution. `factor` multiplies the operator.
Job job_for(const Case& kind, const std::string& integrator, int order, const std::string& factor,
            const std::string& w) {
  const auto conditions = [](const Names& sides) {
    Names all;
    for (const std::string& side : sides) all.push_back(on(side, 'u') + " = " + on(side, 'w'));
    return all;
  };
  return rod_job().with(
      {fmt::format("equations=u_t - {0}*{1} = w_t - {0}*{2}", factor, on(kind.rate, 'u'), on(kind.rate, 'w')),
       "define.w=" + w, "initial.u=w", "grid.x=[0, 2]",
       fmt::format(R"(boundary={{"left": {}, "right": {}}})", conditions(kind.left), conditions(kind.right)),
       fmt::format(R"(integrator={{"type": "{}", "order": {}}})", integrator, order)});
}

using Matrix = std::vector<Values>;

Matrix product(const Matrix& a, const Matrix& b) {
  Matrix result(a.size(), Values(a.size()));
  for (std::size_t i = 0; i < a.size(); ++i) {
    for (std::size_t k = 0; k < a.size(); ++k) {
      for (std::size_t j = 0; j < a.size(); ++j) result[i][j] += a[i][k] * b[k][j];
    }
  }
  return result;
}

double norm_of(const Matrix& matrix) {
  double largest = 0;
  for (const Values& row : matrix) largest = std::max(largest, distance(row, Values(row.size())));
  return largest;
}

// The scheme's matrix. The rows of fixed ends are zero, and so are their columns.
Matrix matrix_of(const Problem& problem) {
  const int points = problem.grid.points;
  const int fields = problem.fields();
  const auto is_fixed = [&](int field, int point) {
    return (point == 0 || point == points - 1) && problem.walls[point == 0 ? 0 : 1].values.contains(field);
  };
  Matrix matrix(points * fields, Values(points * fields));
  for (int pair = 0; pair < fields * fields; ++pair) {
    const int field = pair / fields;
    const int other = pair % fields;
    const Rows rows = scheme_rows(problem.components[field].rate, field, problem);
    for (int offset = -8; offset <= 8; ++offset) {
      Rows entries = by_neighbour(rows, other, offset);
      for (int point = std::max(0, -offset); point < std::min(points, points - offset); ++point) {
        const int place = 2 * point < points ? point : point - points;
        const Expr entry = entries.near_walls.contains(place) ? entries.near_walls[place] : entries.inside;
        if (!is_fixed(field, point) && !is_fixed(other, point + offset))
          matrix[point * fields + field][(point + offset) * fields + other] =
              Evaluator({entry})({}, 0, point)[0];
      }
    }
  }
  return matrix;
}

// The largest real part of an eigenvalue, in units of the largest entry, from the growth of exp(t A) at a
// huge t.
double spectral_abscissa(const Matrix& matrix) {
  constexpr double kStep = 1.0 / 64;
  const double scale = kStep / norm_of(matrix);
  Matrix power(matrix.size(), Values(matrix.size()));
  for (int term = 12; term > 0; --term) {
    power = product(matrix, power);
    for (std::size_t i = 0; i < power.size(); ++i) {
      for (double& entry : power[i]) entry *= scale / term;
      power[i][i] += 1;
    }
  }
  double rate = 0;
  for (int squarings = 1; squarings <= 44; ++squarings) {
    power = product(power, power);
    const double norm = norm_of(power);
    for (Values& row : power) {
      for (double& entry : row) entry /= norm;
    }
    rate += std::log(norm) / std::ldexp(kStep, squarings);
  }
  return rate;
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("no wall gives an eigenvalue with a positive real part") {
  CHECK(spectral_abscissa({{-1, 0}, {1, 1e-6}}) == doctest::Approx(1e-6).epsilon(1e-3).scale(0));
  for (const Case& kind : cases()) {
    const bool self_adjoint = kind.left.size() == kind.right.size();
    // With the factor i the eigenvalues must be imaginary, which is the harder test.
    for (const std::string& factor : self_adjoint ? Names{"1", "i"} : Names{"1"}) {
      for (const int order : {2, 4}) {
        for (const std::string points : {"12", "21"}) {
          INFO(kind.rate, " ", kind.left, " ", factor, " ", order, " ", points);
          const Job job = job_for(kind, "rk4", order, factor, "x*t").with({"grid.points=" + points});
          CHECK(spectral_abscissa(matrix_of(read_problem(job.document()))) < 1e-7);
        }
      }
    }
  }
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("differences");

TEST_CASE("every kind of moving condition keeps the order in space") {
  const auto exact = [](double x, double t, int /*run*/) { return std::sin(2 * x + t + 1); };
  for (const int order : {2, 4}) {
    for (const Case& kind : cases()) {
      INFO(kind.rate, " ", kind.left, " ", order);
      const Job job = job_for(kind, "crank-nicolson", order, "1", "sin(2*x + t + 1)")
                          .with({"time.stop=0.2", "time.step=0.0002"});
      CHECK(order_in_space(job, 24, false, exact) > order - 0.25);
    }
    const Job job = job_for(cases()[2], "rk4", order, "1", "sin(2*x + t + 1)")
                        .with({"time.stop=0.2", "time.step=0.00005"});
    CHECK(order_in_space(job, 24, false, exact) > order - 0.25);
  }
}

TEST_CASE("a complex field leaves through a complex Robin condition") {
  const Job job = rod_job().with({"equations=i*u_t + u_xx + abs(u)^2*u = 0", "initial.u=exp(2i*x)",
                                  "boundary.left=u = exp(-3i*t)", "boundary.right=u_x = 2i*u",
                                  "time.step=0.0005", "time.stop=0.5"});
  const auto exact = [](double x, double t, int /*run*/) { return std::polar(1.0, 2 * x - 3 * t); };
  CHECK(order_in_space(job, 40, false, exact) == doctest::Approx(2).epsilon(0.05));
  CHECK(order_in_space(job.with({R"(integrator={"type": "rk4", "order": 4})", "time.step=0.0001"}), 40, false,
                       exact) > 3.7);
}

TEST_CASE("closed walls keep the mass to round-off") {
  const Job job = rod_job().with({"grid.points=50", "initial.u=1 + cos(x)/2", "measure.mass=integral(u)",
                                  "time.samples=2", "time.step=0.001"});
  const Names settings[] = {
      {"equations=u_t = (sqrt(1 + x)*u*u_x)_x", "boundary.left=u_x = 0", "boundary.right=u_x = 0"},
      {"equations=u_t = (a*u_x + x*u)_x", "boundary.left=a*u_x + x*u = 0", "boundary.right=a*u_x + x*u = 0"},
      {"equations=u_t = (u^3 - u - u_xx/9)_xx",
       R"(boundary={"left": ["u_x = 0", "u_xxx = 0"], "right": ["u_x = 0", "u_xxx = 0"]})"}};
  for (const Names& more : settings) {
    INFO(more);
    const Result result = solve(job.with(more));
    CHECK(result["mass"](1) == doctest::Approx(result["mass"](0)).epsilon(1e-11));
  }
}

TEST_CASE("a wall may radiate") {
  const Result result =
      solve(rod_job().with({"grid.x=[0, 1]", "boundary.left=u = 2", "boundary.right=u_x = -u^4",
                            "initial.u=2", "time.step=null", "time.stop=20"}));
  CHECK(result.error([](double x, double /*t*/, int /*run*/) { return 2 - x; }) < 1e-6);
}

TEST_CASE("waves between walls, as one field or as two, have order two") {
  const auto standing = [](double x, double t, int /*run*/) { return std::sin(x) * std::cos(t); };
  const Job string = rod_job().with({"equations=u_tt = u_xx", "initial.u_t=0", "time.step=0.001"});
  CHECK(order_in_space(string, 20, false, standing) == doctest::Approx(2).epsilon(0.02));
  const Job pair =
      rod_job().with({R"(equations=["u_t = v_x", "v_t = u_x"])", "initial.v=0", "integrator=rk4"});
  CHECK(order_in_space(pair, 40, false, standing) == doctest::Approx(2).epsilon(0.05));
  const Job damped = string.with({"equations=u_tt = u_xx + 2*u_xxt", "initial.u_t=-u0", "define.u0=sin(x)",
                                  "boundary.right=u_x = -exp(-t)"});
  CHECK(order_in_space(damped, 20, false, [](double x, double t, int /*run*/) {
          return std::sin(x) * std::exp(-t);
        }) == doctest::Approx(2).epsilon(0.05));
}

TEST_CASE("a damped beam may have conditions of higher order than its damping") {
  const Job job = rod_job().with(
      {"equations=u_tt = -u_xxxx + 2.5*u_xxt", "initial.u=cos(x)", "initial.u_t=-cos(x)/2", "time.step=0.001",
       R"(boundary={"left": ["u_x = 0", "u_xxx = 0"], "right": ["u_x = 0", "u_xxx = 0"]})"});
  const auto exact = [](double x, double t, int /*run*/) { return std::cos(x) * std::exp(-t / 2); };
  CHECK(order_in_space(job, 40, false, exact) > 1.75);
}

TEST_CASE("shallow water sloshes between walls that hold only its velocity") {
  const Result result = solve(rod_job().with({R"(equations=["h_t + (h*u)_x = 0", "u_t + u*u_x + h_x = 0"])",
                                              "initial.h=1 + 1e-6*cos(x)", "initial.u=0", "integrator=rk4"}));
  CHECK(result.error([](double x, double t, int /*run*/) { return 1e-6 * std::sin(x) * std::sin(t); }) <
        1e-9);
}

TEST_CASE("Newton's method serves coupled fields on a ring, at both orders") {
  const Job job = heat_job().with(
      {"define.p=2 + sin(x - t)", "define.q=cos(x + t)", R"(initial={"u": "p", "v": "q", "w": "p*q"})",
       "define.r=p*q", "time.step=0.0002", "time.stop=0.1",
       R"json(equations=["u_t - u_xx + (u*v_x)_x = p_t - p_xx + (p*q_x)_x", "v_t - v_xx + u*w = q_t - q_xx + p*r", "w_t + v = r_t + q"])json"});
  for (const int order : {2, 4}) {
    const Job with_order =
        job.with({fmt::format(R"(integrator={{"type": "crank-nicolson", "order": {}}})", order)});
    CHECK(order_in_space(with_order, 25, true, [](double x, double t, int /*run*/) {
            return 2 + std::sin(x - t);
          }) == doctest::Approx(order).epsilon(0.03));
  }
}

TEST_CASE("a long rod is solved like a short one") {
  for (const std::string integrator : {"rk4", "crank-nicolson"}) {
    const Result result =
        solve(rod_job().with({"integrator=" + integrator, R"(grid={"points": 100001, "x": [0, 10000]})",
                              "initial.u=cos(pi*x/5)", "boundary.left=u_x = 0", "boundary.right=u_x = 0",
                              "time.stop=0.1", "time.step=0.005", "measure.energy=integral(u^2)"}));
    const double decay = std::exp(-0.1 * 200 * std::pow(std::sin(pi / 100), 2));
    CHECK(result.error([&](double x, double /*t*/, int /*run*/) { return decay * std::cos(pi * x / 5); }) <
          1e-8);
    CHECK(result["energy"](0) == doctest::Approx(5000 * decay * decay).epsilon(1e-8));
  }
}

TEST_SUITE_END();

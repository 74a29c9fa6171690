// Arrays from files in an integration.
#include <random>

#include "harness/input_files.hpp"
#include "io/mat_layout.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

constexpr double kNaN = std::numeric_limits<double>::quiet_NaN();

class Files : public Workspace {
 public:
  // Writes value(row, column) as text, and returns the setting that puts the file at a key.
  std::string set(const std::string& key, int rows, int columns,
                  const std::function<double(int, int)>& value) const {
    std::string text;
    for (int n = 0; n < rows * columns; ++n)
      text += fmt::format("{}{}", value(n / columns, n % columns), (n + 1) % columns == 0 ? '\n' : ' ');
    return set(key, text);
  }
  std::string set(const std::string& key, const std::string& text) const {
    write(key, text);
    return fmt::format(R"({0}={{"file": "{0}"}})", key);
  }

  Job here(Job job) const {
    job.folder = path("");
    return job;
  }
};

std::vector<std::string> sources_of(const Job& job) {
  const IntegrateTask task(job.document());
  return task.program().sources(task.program().plan_for({.vector_bytes = 32}));
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("a query finds its interval in any table, and garbage stays inside") {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> uniform(0.01, 1);
  for (int trial = 0; trial < 200; ++trial) {
    const double direction = trial % 2 == 0 ? 1 : -1;
    Values knots = {uniform(random)};
    for (int n = 0; n <= trial % 17; ++n)
      knots.push_back(knots.back() + direction * std::pow(uniform(random), trial % 3));
    const gs::DataArray table = {knots.data(), static_cast<int>(knots.size()), 1, 0, false};
    for (int row = 0; row + 1 < table.rows; ++row) {
      CHECK(table.interval(0, knots[row]) == row);
      CHECK(table.interval(0, std::lerp(knots[row], knots[row + 1], uniform(random))) == row);
    }
    CHECK(table.interval(0, direction * HUGE_VAL) == table.rows - 2);
    CHECK(table.interval(0, direction * -1e300) == 0);
    CHECK(table.interval(kNaN, kNaN) == table.rows - 2);
    CHECK(table.entry(1e300, kNaN) == knots[0]);
  }
}

TEST_CASE("values between and past the points are exact for a cubic, and keep their sign at a jump") {
  const auto cubic = [](double x) { return 9 + x + x * x * x; };
  Values points(8);
  for (int n = 0; n < 8; ++n) points[n] = cubic(n);
  const gs::DataArray array = {points.data(), 8, 1, 4, false};
  for (int half = -4; half < 19; ++half)
    CHECK(array.point_value(0, half / 2.0) == doctest::Approx(cubic(half / 2.0)));
  std::ranges::copy(Values{1, 1, 1, 1, 1000, 1000, 1000, 1000}, points.begin());
  CHECK(array.point_value(0, 2.5) == 0.5);
  CHECK(gs::DataArray{points.data(), 8, 1, 2, true}.point_value(0, 7.5) == 500.5);
}

TEST_CASE("data that does not fit is refused with its key and the cause") {
  const Files files;
  const auto one = [](int /*row*/, int /*column*/) { return 1; };
  const Job job = files.here(heat_job()).with({files.set("data.xs", "0 1 2"), files.set("data.ys", "5 6 7")});
  const std::vector<std::pair<Names, std::string>> cases = {
      {{"initial.u=xs"}, "data.xs: expected a row for each of the 64 grid points, but it is 3 x 1"},
      {{files.set("initial.u", 64, 3, one)}, "it has values for 3 runs, and the job has 1"},
      {{"initial.u=V", files.set("data.V", 2, 64, one)}, "Transpose it"},
      {{files.set("data.gap", "1\nNaN\n")}, "row 2, column 1: expected a finite number"},
      {{files.set("data.square", 2, 2, one), R"(parameters.a={"file": "data.square"})"},
       "expected a vector, not 2 x 2"},
      {{files.set("parameters.a", "1+2i\n3\n")}, "must be real"},
      {{"initial.u=interp1(flat, ys, x)", files.set("data.flat", "0 1 1")}, "value 3 is 1, after 1"},
      {{"initial.u=interp1(xs, two, x)", files.set("data.two", "0 1")}, "each of the 3 values of 'xs'"},
      {{"initial.u=interp1(xs, 2*ys, x)"}, "write interp1(xs, ys, q)"},
      {{"initial.u=interp1(xs, a, x)"}, "'a' is not a name in 'data'"},
      {{"initial.u=interp1(xs, ys, i)"}, "takes real values"},
      {{"initial.u=interp1(xs, ys, x)_xx"}, "only a first derivative"},
      {{"initial.u=(2*interp1(xs, ys, x)_x)_x"}, "only a first derivative"},
      {{R"(grid.x=[0, "xs"])"}, "only through interp1"},
      {{R"(data.a={"file": "data.xs"})"}, "already taken"},
      {{"data.V=[1, 2]"}, "data.V: expected an array from a file"}};
  for (const auto& item : cases) CHECK_CONTAINS(refusal_of(job.with(item.first)), item.second);
}

TEST_CASE("other values in the files need no other kernels") {
  const Files files;
  const auto with_data = [&](double scale, int knots) {
    const auto value = [=](int row, int /*column*/) { return scale * (row + 1); };
    return sources_of(files.here(rod_job()).with(
        {"equations=u_t = (D*u_x)_x + interp1(xs, xs, u) + interp1(xs, xs, 3)", "boundary.left=D*u_x = a",
         files.set("data.D", 64, 1, value), files.set("data.xs", knots, 1, value),
         files.set("initial.u", 64, 1, value)}));
  };
  CHECK(with_data(1, 5) == with_data(1.7, 90));
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("sweeps");

TEST_CASE("interp1 of parameters, time and fields is Matlab's, and is NaN outside") {
  const Files files;
  const Result result =
      solve(files.here(decay_job())
                .with({files.set("data.xs", "3 1 0"), files.set("data.ys", "0 4 2"),
                       files.set("data.zs", "0 4+8i 2"), files.set("parameters.a", "-0.1 0 0.25 1 2 3 3.1"),
                       files.set("initial.v", "-0.1 0 0.25 1 2 3 3.1"),
                       R"js(equations=["u_t = interp1(xs, ys, t)", "v_t = 0"])js",
                       "parameters.b=interp1(xs, ys, a)", "measure.n=b", "measure.m=interp1(xs, zs, v)",
                       R"(time={"stop": 3, "step": 0.1})"}));
  const Values expected = {kNaN, 2, 2.5, 4, 2, 0, kNaN};
  CHECK(fmt::format("{}", result["b"].values) == fmt::format("{}", expected));
  CHECK(fmt::format("{}", result["m"].values) == fmt::format("{}", expected));
  CHECK(result["m"].imaginary[2] == 2);
  CHECK(result["u"](0) == doctest::Approx(1 + 3 + 4).epsilon(1e-12));
}

TEST_CASE("data on the grid agrees with its formula, in fluxes, derivatives, conditions and measures") {
  const Files files;
  for (const int order : {2, 4}) {
    INFO(order);
    const Job job = files.here(rod_job()).with(
        {fmt::format(R"(integrator={{"type": "{}", "order": {}}})", order == 2 ? "crank-nicolson" : "rk4",
                     order),
         "equations=u_t = a*(D*u_x)_x + (D*u)_x/4 + D_xx", "grid.points=65", "initial.u=cos(x)^2",
         R"js(boundary={"left": "u = D - 1", "right": "(D*u)_x = D_x"})js",
         R"(time={"stop": 0.2, "step": 2e-4})", "measure.m=integral(D*u) + at(D_x, pi)"});
    const Result formula = solve(job.with({"define.D=2 + sin(x/3)"}));
    const Result data = solve(
        job.with({files.set("data.D", 65, 1, [](int n, int) { return 2 + std::sin(n * pi / 64 / 3); })}));
    const double tolerance = order == 2 ? 5e-5 : 1e-8;
    CHECK(distance(data["u"].values, formula["u"].values) < tolerance);
    CHECK(distance(data["m"].values, formula["m"].values) < 3 * tolerance);
  }
}

TEST_CASE("tables that end at the walls serve a flux and Newton's method") {
  const Files files;
  // Both tables are straight lines. The steps are far too long for a wrong Jacobian.
  const Job job = files.here(rod_job()).with(
      {"equations=u_t = (k*u_x)_x + (w*u)_x + w_x - 100*s", "grid.x=[0, 1]", "initial.u=cos(pi*x)/2",
       R"(boundary={"left": "u_x = 0", "right": "u_x = 0"})", R"(time={"stop": 0.2, "step": 0.05})"});
  const Result formula = solve(job.with({"define.k=2 + u", "define.w=x", "define.s=u"}));
  const Result table = solve(job.with({files.set("data.us", "-1 0.1 1"), files.set("data.ks", "1 2.1 3"),
                                       files.set("data.xs", "0 0.3 1"), "define.k=interp1(us, ks, u)",
                                       "define.w=interp1(xs, xs, x)", "define.s=interp1(us, us, u)"}));
  CHECK(table.statuses()[0] <= gs::kInaccurate);
  CHECK(distance(table["u"].values, formula["u"].values) < 1e-9);
}

TEST_CASE("a table may be a Fourier multiplier, with a column for each run, in single precision") {
  const Files files;
  const Result result = solve(
      files.here(heat_job())
          .with({"equations=u_t = -fourier(interp1(ks, rates, abs(k)), u)", "parameters=null", "repeats=2",
                 "precision=single", "time.step=0.1", "initial.u=sin(x) + interp1(ks, ks, 2)*imag(z)",
                 files.set("data.ks", "0 2 32"), files.set("data.rates", "0 0\n2 4\n9 9\n"),
                 files.set("data.z", fmt::format("{}", fmt::join(Names(64, "1+3i"), " ")))}));
  CHECK(result.error([](double x, double t, int run) { return 6 + std::sin(x) * std::exp(-(run + 1) * t); }) <
        1e-5);
}

TEST_CASE("columns follow their runs into shards and other batches, and a result starts the next job") {
  const Files files;
  constexpr int kRuns = 21;
  const auto x = [](int point) { return 2 * pi * point / 64; };
  // V_xx is -run cos(x), and the phase of u turns by as much.
  const Job job =
      files.here(heat_job())
          .with({"equations=u_t = i*V_xx*u", "parameters=null", "repeats=21",
                 R"(time={"stop": 0.05, "step": 1e-4, "frames": 3})",
                 files.set("data.V", 64, kRuns, [&](int point, int run) { return run * std::cos(x(point)); }),
                 files.set("initial.u", 64, kRuns, [](int /*point*/, int run) { return run + 1; })});
  const auto exact_from = [](double start) {
    return [=](double at, double t, int run) {
      return (run + 1.0) * std::exp(-1i * (run * std::cos(at) * (start + t)));
    };
  };
  solve_into(files.path("first.h5"), job);
  const Result whole(files.path("first.h5"));
  CHECK(whole.error(exact_from(0)) < 1e-9);

  const Pace restless = {.slice_seconds = 2e-5,
                         .helpers_after_seconds = 0,
                         .most_memory_bytes = 1 << 18,
                         .regroup_threshold = 0};
  CHECK(whole.differences(solve(job, {.pace = restless, .devices = 2})) == "");
  solve_into(files.path("part.h5"), job, {}, [](long long runs) { return Selection(runs, Shard{2, 3}); });
  const Result part(files.path("part.h5"));
  for (int place = 0; place < kRuns / 3; ++place)
    CHECK(part.bits_of_run(place) == whole.bits_of_run(static_cast<int>(part["runs/number"](place)) - 1));

  const Job next = job.with({R"(initial.u={"file": "first.h5", "name": "u"})"});
  CHECK(solve(next).error(exact_from(0.05)) < 1e-9);

  const auto overwrite = [&](const std::string& variable, std::size_t place, double value) {
    const std::size_t offset =
        read_layout(files.path("first.h5")).offsets.at(variable) + place * sizeof value;
    files.write("first.h5",
                files.read("first.h5").replace(offset, sizeof value, bytes_of_numbers<double>({value})));
  };
  overwrite("u", 2UL * 64 * (3 * 4 + 2), kNaN);
  CHECK_CONTAINS(refusal_of(next), "the last frame is NaN or Inf in run 5 of");
  overwrite("info/finished", 0, 0);
  CHECK_CONTAINS(refusal_of(next), "this result is unfinished");
}

TEST_CASE("input files are part of a job, are never overwritten, and are frozen with it") {
  const Workspace space(heat_job().with({R"(parameters.a={"file": "in/a.txt"})"}));
  REQUIRE(space.shell("mkdir in && echo 1 2 3 > in/a.txt && $G job.json && $G job.json --shard 1/2").code ==
          0);
  for (const char* option : {"-o", "--report"})
    CHECK_CONTAINS(space.shell(fmt::format("$G job.json --force {} in/a.txt", option)).error,
                   "uses that file");
  space.write("sbatch", "#!/bin/sh\necho 41\n");
  const std::string submit = "chmod +x sbatch && PATH=.:$PATH $GPUSOLVE submit job.json --shards 2 -o all.h5";
  REQUIRE(space.shell(submit).code == 0);

  space.write("in/a.txt", "1 2 4");
  CHECK_CONTAINS(space.shell("$G job.json").error, "before an input file changed");
  CHECK_CONTAINS(space.shell(submit).error, "before an input file changed");
  CHECK_CONTAINS(space.shell("$G job.json --shard 2/2 && $GPUSOLVE merge job.shard-*.h5 -o mixed.h5").error,
                 "an input file changed");

  CHECK(space
            .shell("rm -r in && cd all.h5.shards && $G job.json --shard 1/2 && $G job.json --shard 2/2 && "
                   "$GPUSOLVE merge job.shard-*.h5 -o ../all.h5")
            .code == 0);
  const Result merged(space.path("all.h5"));
  CHECK(merged.has("info/inputs"));
  CHECK(merged.differences(Result(space.path("job.h5"))) == "");
}

TEST_SUITE_END();

#include "harness/linear.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

Names with(Names settings, const Names& more) {
  settings.insert(settings.end(), more.begin(), more.end());
  return settings;
}

// Solves it whole, a launch an iteration, and by crews of other sizes.
void check_solves(const Recipe& recipe, const Names& options, std::mt19937& random) {
  INFO(recipe.particles, " particles with ", recipe.neighbours, " neighbours; ", options);
  const Bench bench;
  const Matrix matrix = random_matrix(recipe, random);
  const Vector b = random_vector(matrix.size(), recipe.complex, random);
  const Names source = recipe.block > 1 || (recipe.hubs == 0 && random() % 2 == 0)
                           ? bench.neighbour_lists(matrix, recipe.block)
                           : Names{bench.matrix(matrix)};
  const Names settings = with(with(source, options), {bench.array("rhs", b, matrix.size())});
  const bool single = std::ranges::count(options, "precision=single") > 0;
  for (const int blocks : {0, 3}) {
    const Result result = bench.solve(settings, {.blocks = blocks});
    const double relres = matrix.relres(column_of(result["x"]), b);
    CHECK(result["flag"](0) == 0);
    CHECK(result["method"](0) == (recipe.hermitian || matrix.size() == 1 ? 1 : 2));
    CHECK(relres < (single ? 1.01e-4 : 1.0001e-8));
    CHECK(std::abs(result["relres"](0) - relres) < (single ? 1e-6 : 1e-14));
    CHECK(result["resvec"].shape[0] == result["iter"](0) + 1);
    CHECK(result["x"].matlab_class == (single ? "single" : "double"));
    CHECK(result.differences(bench.solve(settings, {.slice_seconds = 0, .blocks = blocks})) == "");
  }
}

}  // namespace

TEST_SUITE_BEGIN("linsolve");

TEST_CASE("the residuals are those of the textbook methods") {
  std::mt19937 random(1);
  for (const bool complex : {false, true}) {
    for (const bool hermitian : {true, false}) {
      const Bench bench;
      const Matrix matrix = random_matrix(
          {.particles = 333, .neighbours = 5, .hermitian = hermitian, .complex = complex}, random);
      const Vector b = random_vector(matrix.size(), complex, random);
      const Values expected = (hermitian ? textbook_cg : textbook_bicgstab)(matrix, b, 4);
      const Result result =
          bench.solve({bench.matrix(matrix), bench.array("rhs", b, matrix.size()), "max_iterations=4"});
      CHECK(distance(result["resvec"].values, expected) < 1e-12);
      CHECK(result["flag"](0) == 1);
    }
  }
}

TEST_CASE("real systems of any size are solved, and launches change no bit") {
  std::mt19937 random(2);
  for (const int particles : {1, 2, 31, 33, 700, 2500})
    check_solves({.particles = particles,
                  .neighbours = static_cast<int>(random() % 30),
                  .hermitian = random() % 2 == 0},
                 {}, random);
}

TEST_CASE("so are complex ones, in both precisions") {
  std::mt19937 random(3);
  check_solves({.particles = 100, .neighbours = 9, .complex = true}, {}, random);
  check_solves({.particles = 901, .neighbours = 9, .hermitian = false, .complex = true, .hubs = 1},
               {"precision=single"}, random);
}

TEST_CASE("so are 3 x 3 blocks") {
  std::mt19937 random(4);
  check_solves({.particles = 500, .neighbours = 12, .block = 3}, {}, random);
  check_solves(
      {.particles = 400, .neighbours = 3, .block = 3, .hermitian = false, .complex = true, .hubs = 1}, {},
      random);
}

TEST_CASE("so are uneven rows, dense rows and distant columns") {
  std::mt19937 random(5);
  check_solves({.particles = 40000, .neighbours = 2, .reach = 40000, .hubs = 3}, {}, random);
  check_solves({.particles = 300, .neighbours = 600, .reach = 300},
               {"precision=single", "preconditioner=none"}, random);
}

TEST_CASE("the second difference has its exact solution after half its size in steps") {
  const Bench bench;
  const Result result = bench.solve({bench.matrix(second_difference(100)), "tolerance=1e-11"});
  CHECK(result["iter"](0) == 50);
  for (int row = 0; row < 100; ++row)
    CHECK(result["x"](row) == doctest::Approx((row + 1) * (100 - row) / 2.0).epsilon(1e-11));
}

TEST_CASE("Jacobi by blocks solves a block-diagonal matrix in one step") {
  std::mt19937 random(6);
  const Bench bench;
  const Matrix matrix = random_matrix({.particles = 50, .neighbours = 0, .block = 3}, random);
  CHECK(bench.solve(with(bench.neighbour_lists(matrix, 3), {"shift=[0, 2]"}))["iter"].values == Values{1, 1});
}

TEST_CASE("each shift meets each right-hand side, in batches of any size") {
  std::mt19937 random(7);
  const Bench bench;
  const Matrix matrix = random_matrix({.particles = 70, .neighbours = 6}, random);
  Vector sides = random_vector(3 * 70, false, random);
  std::fill_n(sides.begin() + 70, 70, 0);
  const Names settings = {bench.matrix(matrix), bench.array("rhs", sides, 70), "guess=0.5"};
  for (const std::string shift : {R"({"from": 0, "to": 99, "count": 100})", R"([1, "2 - 3i"])"}) {
    const Result result = bench.solve(with(settings, {"shift=" + shift}), {.blocks = 1});
    CHECK(result["info/shape"].values == Values{3, result["flag"].shape[0] / 3.0});
    for (int system = 0; system < result["flag"].shape[0]; ++system) {
      const Vector b(sides.begin() + system % 3 * 70, sides.begin() + (system % 3 + 1) * 70);
      const Vector x = column_of(result["x"], system);
      CHECK((system % 3 == 1 ? x == b && result["iter"](system) == 0
                             : matrix.relres(x, b, result["shift"].complex(system)) < 1.0001e-8));
      CHECK(std::ranges::count_if(column_of(result["resvec"], system), [](Complex value) {
              return !std::isnan(value.real());
            }) == result["iter"](system) + 1);
    }
    CHECK(result["shift"].complex(3) == (shift[0] == '[' ? 2.0 - 3i : 1));
    CHECK(result.differences(bench.solve(with(settings, {"shift=" + shift}),
                                         {.most_batch_bytes = 4000, .blocks = 1})) == "");
    CHECK(bench.solve(with(settings, {"shift=" + shift}), {.blocks = 2})["iter"].values ==
          result["iter"].values);
  }
}

TEST_CASE("the units of a system do not matter") {
  std::mt19937 random(8);
  const Bench bench;
  const Matrix matrix = random_matrix({.particles = 60, .neighbours = 6}, random);
  const Result plain = bench.solve({bench.matrix(matrix)});
  for (const auto& [of_matrix, of_rhs] : {std::pair(600, 900), {-600, -900}, {0, -700}, {300, -300}}) {
    Matrix scaled = matrix;
    for (auto& row : scaled.rows) {
      for (auto& [column, value] : row) value *= std::ldexp(1, of_matrix);
    }
    const Result result = bench.solve({bench.matrix(scaled), fmt::format("rhs=2^({})", of_rhs)});
    CHECK(std::ldexp(result["x"](9), of_matrix - of_rhs) == plain["x"](9));
    CHECK(std::ldexp(result["resvec"](2), -of_rhs) == plain["resvec"](2));
  }
  CHECK(bench.solve({bench.matrix(matrix), "rhs=1e200", "shift=1e-200", "precision=single",
                     "preconditioner=none"})["flag"](0) == 4);
  const Result absolute = bench.solve({bench.matrix(matrix), "rhs=1e6", "absolute_tolerance=1"});
  CHECK(absolute["resvec"].values.back() <= 1);
  CHECK(absolute["resvec"](absolute["iter"](0) - 1) > 1);
}

TEST_SUITE_END();

#include "harness/linear.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

Matrix of_rows(const std::vector<Values>& rows) {
  Matrix matrix(static_cast<int>(rows.size()));
  for (int row = 0; row < matrix.size(); ++row) {
    for (int column = 0; column < matrix.size(); ++column) {
      if (rows[row][column] != 0) matrix.rows[row][column] = rows[row][column];
    }
  }
  return matrix;
}

}  // namespace

TEST_SUITE_BEGIN("linsolve");

TEST_CASE("after any number of iterations x is the best iterate, and relres is its own") {
  std::mt19937 random(9);
  const Bench bench;
  const Matrix matrix = second_difference(400);
  const Vector b = random_vector(400, false, random);
  for (const std::string method : {"cg", "bicgstab"}) {
    int earlier_ones = 0;
    for (int most = 1; most < 60; most += 3) {
      const Result result = bench.solve({bench.matrix(matrix), bench.array("rhs", b, 400), "method=" + method,
                                         fmt::format("max_iterations={}", most)});
      const Values& resvec = result["resvec"].values;
      const auto best = std::ranges::min_element(resvec);
      CHECK(std::ssize(resvec) == most + 1);
      CHECK(result["flag"](0) == 1);
      CHECK(result["iter"](0) == best - resvec.begin());
      CHECK(result["relres"](0) == doctest::Approx(*best / resvec[0]));
      CHECK(result["relres"](0) == doctest::Approx(matrix.relres(column_of(result["x"]), b)));
      earlier_ones += result["iter"](0) < most ? 1 : 0;
    }
    CHECK(earlier_ones > 0);
  }
}

TEST_CASE("a tolerance below round-off is not called met, though the recurrence meets it") {
  std::mt19937 random(10);
  const Bench bench;
  const Matrix matrix = second_difference(300);
  const Vector b = random_vector(300, false, random);
  const Result result = bench.solve(
      {bench.matrix(matrix), bench.array("rhs", b, 300), "tolerance=1e-15", "max_iterations=99999"});
  CHECK(result["flag"](0) == 3);
  CHECK(std::ranges::min(result["resvec"].values) < 1e-15 * result["resvec"](0));
  CHECK(result["relres"](0) > 1e-15);
  CHECK(matrix.relres(column_of(result["x"]), b) < 1e-12);
}

TEST_CASE("a singular system ends with a flag and a finite x") {
  const Bench bench;
  Matrix matrix = second_difference(50);
  matrix.rows[0][0] = matrix.rows[49][49] = 1;
  for (const Matrix& singular : {matrix, of_rows({{0, 0}, {0, 1}}), of_rows({{1, 2}, {2, 4}})}) {
    for (const std::string method : {"auto", "cg", "bicgstab"}) {
      const Result result = bench.solve({bench.matrix(singular), "method=" + method});
      CHECK(result["flag"](0) != 0);
      CHECK(result["relres"](0) <= 1);
      CHECK(result["relres"](0) > 0.3);
      CHECK(std::isfinite(result["x"](0)));
    }
  }
}

TEST_CASE("CG breaks down on an indefinite matrix, and auto goes on") {
  const Bench bench;
  const Names saddle = {bench.matrix(of_rows({{0, 1}, {1, 0}})), "rhs=[1, 0]"};
  CHECK(bench.solve({saddle[0], saddle[1], "method=cg"})["flag"](0) == 4);
  const Result result = bench.solve({saddle[0], saddle[1], "shift=[0, 5]"});
  CHECK(result["method"].values == Values{2, 1});
  CHECK(result["flag"].values == Values{0, 0});
  CHECK(distance(result["x"].values, {0, 1, 5.0 / 24, -1.0 / 24}) < 1e-8);

  const std::string waves = bench.matrix(second_difference(80));
  CHECK(bench.solve({waves, "shift=[-0.3, -5]", "method=cg"})["flag"].values == Values{4, 0});
  CHECK(bench.solve({waves, "shift=[-0.3, -5]"})["flag"].values == Values{0, 0});
}

TEST_CASE("BiCGSTAB starts again after a breakdown") {
  const Bench bench;
  // In the first, the second residual is at right angles to the first. The second is skew.
  for (const Matrix& matrix : {of_rows({{1, 0, 0}, {1, 2, 1}, {1, -1, 3}}),
                               of_rows({{0, 1, 0, 0}, {-1, 0, 2, 0}, {0, -2, 0, 1}, {0, 0, -1, 0}})}) {
    Vector b(matrix.size());
    b[0] = 1;
    const Result result = bench.solve({bench.matrix(matrix), bench.array("rhs", b, 1)});
    CHECK(result["flag"](0) == 0);
    CHECK(matrix.relres(column_of(result["x"]), b) < 1e-8);
  }
}

TEST_CASE("a command says what failed, exits with 3, and knows when its input has changed") {
  const Bench bench;
  bench.write("job.json",
              bench.job({bench.matrix(second_difference(50)), "shift=[0, 100]", "max_iterations=9"}).text());
  const Ending ending = bench.shell("$G job.json");
  CHECK(ending.code == 3);
  for (const char* part : {"2 systems in job.h5", "1 converged (flag 0): CG",
                           "1 reached max_iterations (flag 1)", "first in system 1"})
    CHECK_CONTAINS(ending.out, part);
  CHECK_CONTAINS(bench.shell("$G job.json").error, "already holds");
  CHECK(bench.shell("$G job.json -o A.mtx --force").code == 2);
  bench.matrix(second_difference(5));
  CHECK(bench.shell("$G job.json").code == 2);
  CHECK(bench.shell("$G job.json --force").code == 0);
}

TEST_CASE("the examples converge") {
  const Workspace space;
  for (const char* name : {"sph_heat", "solid", "shifts"})
    CHECK(space
              .shell(fmt::format("$G '{}/linsolve/{}.json'", std::filesystem::absolute("configs").string(),
                                 name))
              .code == 0);
}

TEST_SUITE_END();

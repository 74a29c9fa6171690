#include "device/gpu.hpp"
#include "device/headers.hpp"
#include "harness/linear.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

TEST_SUITE_BEGIN("host");

TEST_CASE("a faulty system is refused with its place") {
  const Bench bench;
  const std::string good = bench.matrix(second_difference(3));
  const std::pair<Names, const char*> cases[] = {
      {{"matrix=[1, 2]"}, "matrix: expected {"},
      {{good, "rhs=null"}, "rhs: this key is missing"},
      {{good, "rhs=[1, 2]"}, "has 3 rows, but this is 2 x 1"},
      {{good, bench.array("rhs", {1, 2, 3, 4}, 2)}, "has 3 rows, but this is 2 x 2"},
      {{good, bench.array("guess", {1, 2, 3, 4, NAN, 6}, 3)}, "row 2, column 2: expected a finite"},
      {{good, "shift=[]"}, "shift: the list is empty"},
      {{good, "shift=1/0"}, "finite"},
      {{good, R"(shift={"from": 0, "to": 1, "count": 1e8})"}, "more systems than the limit"},
      {{good, "method=gmres"}, "not one of auto, cg, bicgstab"},
      {{good, "tolerance=0"}, "between 0 and 1"},
      {{good, "tolerance=0.1", "absolute_tolerance=1"}, "only one"},
      {{good, "max_iteration=5"}, "Did you mean 'max_iterations'"},
      {{bench.array("matrix", {1, 2, 3, 4, 5, 6}, 2)}, "must be square, but is 2 x 3"}};
  for (const auto& item : cases) CHECK_CONTAINS(bench.refusal(item.first), item.second);
  CHECK_CONTAINS(bench.refusal({bench.array("matrix", {1, 2, INFINITY, 4}, 2)}), "Inf in row 1, column 2");
  CHECK_CONTAINS(bench.refusal({good, bench.array("guess", Vector(6), 3)}), "guess: this has 2 columns");
}

TEST_CASE("a faulty neighbour list is refused with its row") {
  const Bench bench;
  const auto refusal = [&](const Vector& neighbours, const Vector& values, int rows = 2) {
    return bench.refusal(
        {bench.array("matrix.neighbors", neighbours, 2), bench.array("matrix.values", values, rows)});
  };
  const Vector values = {2, 2, -1, -1};
  CHECK(refusal({0, 0, 1, 1, 2, 1}, values) == "accepted");
  CHECK_CONTAINS(refusal({0, 0, 1, 1, 2, 0}, values),
                 "row 2, column 3 names particle 0, but the particles are 1 to 2");
  CHECK_CONTAINS(refusal({0, 0, 1, 1, 1.5, 1}, values), "row 1, column 3 names particle 1.5");
  CHECK_CONTAINS(refusal({0, 0, 1, 2, 2, 1}, values), "row 2 counts 2 neighbours");
  CHECK_CONTAINS(refusal({0, 0, -1, 1, 2, 1}, values), "row 1 counts -1");
  CHECK_CONTAINS(refusal({0, 0, 1, 1, 2, 1}, {2, 2}), "'values' for 0");
  CHECK_CONTAINS(refusal({0, 0, 1, 1, 2, 1}, values, 4), "needs 2, or 6 for 3 x 3 blocks");
  CHECK_CONTAINS(refusal({0, 0, 1, 1, 2, 1}, {2, 2, -1, NAN}),
                 "matrix.values: the matrix has NaN in row 2, column 1");
}

TEST_CASE("entries at one place add up") {
  const Bench bench;
  const LinsolveTask task(bench.job({bench.array("matrix.neighbors", {0, 0, 3, 0, 2, 0, 1, 0, 2, 0}, 2),
                                     bench.array("matrix.values", {1, 9, 2, 0, 4, 0, 8, 0}, 2)}));
  const SparseRows& matrix = task.systems().matrix;
  CHECK(Values(matrix.diagonal.begin(), matrix.diagonal.end()) == Values{5, 9});
  CHECK((matrix.counts[0] == 1 && *matrix.value(0, 0) == 10));
}

TEST_CASE("auto takes CG for a matrix that is Hermitian to round-off") {
  const Bench bench;
  const auto method = [&](Complex above, Complex below, const std::string& shift = "0") {
    return LinsolveTask(bench.job({bench.array("matrix", {3, below, above, 3}, 2), "shift=" + shift}))
        .systems()
        .method;
  };
  CHECK(method(1, 1 + 1e-15) == Krylov::kCg);
  CHECK(method(1e-17, 0) == Krylov::kCg);
  CHECK(method(1i, -1i) == Krylov::kCg);
  CHECK(method(1, 1 + 1e-9) == Krylov::kBicgstab);
  CHECK(method(1, 0) == Krylov::kBicgstab);
  CHECK(method(0, 1) == Krylov::kBicgstab);
  CHECK(method(1i, 1i) == Krylov::kBicgstab);
  CHECK(method(1, 1, "2i") == Krylov::kBicgstab);
}

TEST_SUITE_END();

TEST_SUITE_BEGIN("nvrtc");

TEST_CASE("linsolve's kernels compile for one block and for many") {
  constexpr Target kH100 = {.is_gpu = true, .shared_bytes = 232448, .processors = 132};
  std::mt19937 random(11);
  for (const Recipe& recipe : {Recipe{50, 5}, Recipe{900, 5, 3, false, true, 40, 1}}) {
    const Bench bench;
    const LinsolveTask task(bench.job(bench.neighbour_lists(random_matrix(recipe, random), recipe.block)));
    const Systems& systems = task.systems();
    const CrewPlan plan(systems, slicing_for(systems.matrix, kH100), kH100, systems.method);
    CHECK((plan.shape.blocks > 1) == (recipe.particles > 50));
    CHECK(compile_for_gpu(with_headers(plan.source), 90).machine_code.starts_with("\177ELF"));
  }
}

TEST_SUITE_END();

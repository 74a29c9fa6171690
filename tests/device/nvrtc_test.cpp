// The GPU's kernels are compiled, which needs no GPU.
#include <set>

#include "device/gpu.hpp"
#include "device/headers.hpp"
#include "harness/solve.hpp"
#include "support/files.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

constexpr int kH100 = 90;
constexpr Target kH100Target = {.is_gpu = true, .shared_bytes = 232448, .processors = 132};

void check_compiles(const Job& job, bool may_spill) {
  const Problem problem = read_problem(job.document());
  const Program program(problem);
  for (const std::string& source : program.sources(program.plan_for(kH100Target))) {
    const CompiledForGpu compiled = compile_for_gpu(with_headers(source), kH100);
    CHECK(compiled.machine_code.starts_with("\177ELF"));
    if (!may_spill) CHECK_CONTAINS(compiled.log, " 0 bytes spill stores, 0 bytes spill loads");
  }
}

}  // namespace

TEST_SUITE_BEGIN("nvrtc");

TEST_CASE("every example compiles, and the headline ones spill no registers") {
  std::set<std::string> headline = {"ks", "burgers", "drift"};
  for (const std::filesystem::path& path : std::filesystem::directory_iterator("configs")) {
    if (path.extension() != ".json") continue;
    INFO(path.string());
    check_compiles({*read_file(path), {}, "configs"}, headline.erase(path.stem()) == 0);
  }
  CHECK(headline.empty());
  check_compiles(Job{*read_file("configs/ks.json")}.with({"grid.points=512"}), false);
}

TEST_CASE("single precision, teams of several warps and every reduction compile") {
  for (const std::string integrator : {"spectral", "rk4", "crank-nicolson"}) {
    INFO(integrator);
    check_compiles(heat_job().with({"integrator=" + integrator, "precision=single", "grid.points=1024",
                                    "equations=u_t = a*(u^2)_xx + mean(u)*sin(x - t) + abs(u)^1.5",
                                    "measure.m=argmax(u) + at(u_t, 1) + mod(t, 2)"}),
                   true);
  }
}

TEST_CASE("interp1 of a field compiles, with its Jacobian, in single precision") {
  const Job wall = {*read_file("configs/layered_wall.json"), {}, "configs"};
  check_compiles(wall.with({"precision=single", "equations=T_t = (interp1(hours, outside, T)*T_x)_x + D"}),
                 true);
}

TEST_CASE("teams of several blocks and chirp transforms compile") {
  check_compiles(heat_job().with({"grid.points=30011", "equations=u_t = a*u_xx - u^3"}), true);
  check_compiles(rod_job().with({"grid.points=30011", "equations=u_t = a*u_xx - u^3"}), true);
}

TEST_SUITE_END();

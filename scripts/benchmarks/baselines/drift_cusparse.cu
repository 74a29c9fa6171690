// Drift and diffusion by Crank-Nicolson on cuSPARSE's batched tridiagonal solver.
#include <vector>

#include "case.hpp"
#include "device.cuh"
#include "tridiagonal.cuh"

namespace bench {
namespace {

// The solver works in place, so the new state is also stored as its next right-hand side.
__global__ void extrapolate(double* __restrict__ u, double* __restrict__ midpoint, int size) {
  const int index = item_index();
  if (index >= size) return;
  const double next = 2 * midpoint[index] - u[index];
  u[index] = next;
  midpoint[index] = next;
}

class DriftCusparse {
 public:
  explicit DriftCusparse(const Case& input)
      : u_(input.in_every_run("initial")),
        midpoint_(u_.size()),
        systems_(input, graph_.stream(), midpoint_.get()) {
    midpoint_.copy_from(u_);
    systems_.lower.upload(input.array("lower"));
    systems_.diagonal.upload(input.array("diagonal"));
    systems_.upper.upload(input.array("upper"));
    graph_.record(input.count("chunk_steps"), [&] {
      systems_.queue_solve(midpoint_.get());
      launch(extrapolate, thread_per_item(u_.size()), graph_.stream(), u_.get(), midpoint_.get(), u_.size());
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }
  std::vector<double> fields() const { return u_.download(); }

 private:
  DeviceArray<double> u_;
  DeviceArray<double> midpoint_;
  StepGraph graph_;
  TridiagonalSystems systems_;
};

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer<bench::DriftCusparse>); }

// Drift and diffusion by Crank-Nicolson on cuSPARSE's batched tridiagonal solver.
#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <optional>
#include <vector>

#include "case.hpp"
#include "device.cuh"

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
        lower_(input.array("lower")),
        diagonal_(input.array("diagonal")),
        upper_(input.array("upper")) {
    const int runs = input.count("runs");
    const int points = input.count("points");
    midpoint_.copy_from(u_);
    BENCH_CHECK(cusparseCreate(library_.destination()));
    BENCH_CHECK(cusparseSetStream(library_.get(), graph_.stream()));
    std::size_t bytes = 0;
    BENCH_CHECK(cusparseDgtsv2StridedBatch_bufferSizeExt(library_.get(), points, lower_.get(),
                                                         diagonal_.get(), upper_.get(), midpoint_.get(), runs,
                                                         points, &bytes));
    workspace_.emplace(std::max<std::size_t>(bytes, 1));  // never a null pointer
    graph_.record(input.count("chunk_steps"), [&] {
      BENCH_CHECK(cusparseDgtsv2StridedBatch(library_.get(), points, lower_.get(), diagonal_.get(),
                                             upper_.get(), midpoint_.get(), runs, points, workspace_->get()));
      launch(extrapolate, thread_per_item(u_.size()), graph_.stream(), u_.get(), midpoint_.get(), u_.size());
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }
  std::vector<double> fields() const { return u_.download(); }

 private:
  DeviceArray<double> u_;
  DeviceArray<double> midpoint_;
  DeviceArray<double> lower_;
  DeviceArray<double> diagonal_;
  DeviceArray<double> upper_;
  std::optional<DeviceArray<std::byte>> workspace_;
  StepGraph graph_;
  Owned<cusparseHandle_t, cusparseDestroy> library_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::answer_cases<bench::DriftCusparse>(argc, argv); }

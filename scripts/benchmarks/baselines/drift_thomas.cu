// Drift and diffusion by Crank-Nicolson, a thread per run, with the matrix factored beforehand.
// Arrays are points x runs, so that a warp reads neighbouring addresses.
#include <stdexcept>
#include <vector>

#include "case.hpp"
#include "device.cuh"

namespace bench {
namespace {

// Both sweeps are serial, so they load this many points at once to wait for memory less often.
constexpr int kBatch = 16;
// One warp a block spreads a small sweep over as many multiprocessors as possible.
constexpr int kBlockThreads = 32;

__global__ void __launch_bounds__(kBlockThreads)
    thomas_step(double* __restrict__ u, double* __restrict__ eliminated,
                const double* __restrict__ inverse_pivot, const double* __restrict__ scaled_lower,
                const double* __restrict__ scaled_upper, int runs, int points) {
  const int run = item_index();
  if (run >= runs) return;
  double source[kBatch];
  double coupling[kBatch];

  double carry = 0;
  for (int first = 0; first < points; first += kBatch) {
#pragma unroll
    for (int offset = 0; offset < kBatch; ++offset) {
      const int index = (first + offset) * runs + run;
      source[offset] = u[index] * inverse_pivot[index];
      coupling[offset] = scaled_lower[index];
    }
#pragma unroll
    for (int offset = 0; offset < kBatch; ++offset) {
      carry = source[offset] - coupling[offset] * carry;
      eliminated[(first + offset) * runs + run] = carry;
    }
  }

  carry = 0;
  for (int last = points - 1; last >= 0; last -= kBatch) {
    double previous[kBatch];
#pragma unroll
    for (int offset = 0; offset < kBatch; ++offset) {
      const int index = (last - offset) * runs + run;
      source[offset] = eliminated[index];
      coupling[offset] = scaled_upper[index];
      previous[offset] = u[index];
    }
#pragma unroll
    for (int offset = 0; offset < kBatch; ++offset) {
      carry = source[offset] - coupling[offset] * carry;
      u[(last - offset) * runs + run] = 2 * carry - previous[offset];
    }
  }
}

std::vector<double> transpose(const std::vector<double>& matrix, int rows, int columns) {
  std::vector<double> transposed(matrix.size());
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      transposed[column * rows + row] = matrix[row * columns + column];
    }
  }
  return transposed;
}

class DriftThomas {
 public:
  explicit DriftThomas(const Case& input)
      : runs_(input.count("runs")),
        points_(input.count("points")),
        u_(transpose(input.in_every_run("initial"), runs_, points_)),
        eliminated_(u_.size()),
        inverse_pivot_(input.array("inverse_pivot")),
        scaled_lower_(input.array("scaled_lower")),
        scaled_upper_(input.array("scaled_upper")) {
    if (points_ % kBatch != 0) throw std::runtime_error("the points must fill whole batches");
    graph_.record(input.count("chunk_steps"), [&] {
      launch(thomas_step, thread_per_item(runs_, kBlockThreads), graph_.stream(), u_.get(), eliminated_.get(),
             inverse_pivot_.get(), scaled_lower_.get(), scaled_upper_.get(), runs_, points_);
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }
  std::vector<double> fields() const { return transpose(u_.download(), points_, runs_); }

 private:
  int runs_;
  int points_;
  DeviceArray<double> u_;
  DeviceArray<double> eliminated_;
  DeviceArray<double> inverse_pivot_;
  DeviceArray<double> scaled_lower_;
  DeviceArray<double> scaled_upper_;
  StepGraph graph_;
};

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer<bench::DriftThomas>); }

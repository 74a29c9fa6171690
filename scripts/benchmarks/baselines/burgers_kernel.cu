// Burgers' equation by RK4, one kernel a step, so that the state is read and written once a step.
#include <stdexcept>
#include <vector>

#include "case.hpp"
#include "device.cuh"

namespace bench {
namespace {

constexpr int kStages = 4;

struct Scheme {
  double advection;
  double weight[kStages];  // of each slope in the step
  double reach[kStages];   // of each slope in the next stage
};

// A block per run and two neighbouring points per thread, which halves the exchange through shared memory.
__global__ void rk4_step(double2* __restrict__ u, const double* __restrict__ diffusions, Scheme scheme) {
  extern __shared__ double exchange[];
  const int threads = blockDim.x;
  const int self = threadIdx.x;
  const int before = self == 0 ? threads - 1 : self - 1;
  const int after = self == threads - 1 ? 0 : self + 1;
  const double diffusion = diffusions[blockIdx.x];
  const auto slope_at = [&](double left, double middle, double right) {
    return scheme.advection * middle * (left - right) + diffusion * (left + right - 2 * middle);
  };

  const double2 start = u[item_index()];
  double2 value = start;
  double2 next = start;
#pragma unroll
  for (int stage = 0; stage < kStages; ++stage) {
    // Stages alternate between two buffers, so one barrier each is enough.
    double* const even = exchange + stage % 2 * 2 * threads;
    double* const odd = even + threads;
    even[self] = value.x;
    odd[self] = value.y;
    __syncthreads();
    const double2 slope = {slope_at(odd[before], value.x, value.y), slope_at(value.x, value.y, even[after])};
    next = {next.x + scheme.weight[stage] * slope.x, next.y + scheme.weight[stage] * slope.y};
    value = {start.x + scheme.reach[stage] * slope.x, start.y + scheme.reach[stage] * slope.y};
  }
  u[item_index()] = next;
}

class BurgersKernel {
 public:
  explicit BurgersKernel(const Case& input)
      : u_(input.in_every_run("initial")), diffusion_(input.array("diffusion")) {
    const int points = input.count("points");
    if (points % 2 != 0) throw std::runtime_error("the number of points must be even");
    const double step = input.number("step");
    const Scheme scheme{.advection = input.number("advection"),
                        .weight = {step / 6, step / 3, step / 3, step / 6},
                        .reach = {step / 2, step / 2, step, 0}};
    const LaunchShape shape{input.count("runs"), points / 2, 2 * points * sizeof(double)};
    graph_.record(input.count("chunk_steps"), [&] {
      launch(rk4_step, shape, graph_.stream(), reinterpret_cast<double2*>(u_.get()), diffusion_.get(),
             scheme);
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }
  std::vector<double> fields() const { return u_.download(); }

 private:
  DeviceArray<double> u_;
  DeviceArray<double> diffusion_;
  StepGraph graph_;
};

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer<bench::BurgersKernel>); }

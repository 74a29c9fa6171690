// Kuramoto-Sivashinsky by ETDRK4 on batched cuFFT, with one fused kernel between any two transforms.
#include <cufft.h>

#include <vector>

#include "case.hpp"
#include "device.cuh"
#include "etdrk4.hpp"

namespace bench {
namespace {

__global__ void square_pairs(double2* grid, int pairs, double scale) {
  const int pair = item_index();
  if (pair >= pairs) return;
  const double2 u = grid[pair];
  grid[pair] = {scale * u.x * u.x, scale * u.y * u.y};
}

template <int kStage>
__global__ void finish_modes(Etdrk4Arrays arrays, int modes) {
  const int mode = item_index();
  if (mode < modes) finish_stage<kStage>(arrays, mode);
}

cufftDoubleComplex* as_cufft(Complex* values) { return reinterpret_cast<cufftDoubleComplex*>(values); }

class KsCufft {
 public:
  explicit KsCufft(const Case& input)
      : runs_(input.count("runs")),
        points_(input.count("points")),
        spectra_(input.in_every_run<Complex>("spectrum")),
        input_(spectra_.size()),
        squares_{DeviceArray<Complex>(input_.size()), DeviceArray<Complex>(input_.size()),
                 DeviceArray<Complex>(input_.size())},
        grid_(runs_ * points_),
        half_decay_(input.array("half_decay")),
        half_weight_(input.array("half_weight")),
        first_weight_(input.array("first_weight")),
        middle_weight_(input.array("middle_weight")),
        last_weight_(input.array("last_weight")) {
    BENCH_CHECK(cufftPlan1d(to_grid_.destination(), points_, CUFFT_Z2D, runs_));
    BENCH_CHECK(cufftPlan1d(to_modes_.destination(), points_, CUFFT_D2Z, runs_));
    BENCH_CHECK(cufftSetStream(to_grid_.get(), graph_.stream()));
    BENCH_CHECK(cufftSetStream(to_modes_.get(), graph_.stream()));
    input_.copy_from(spectra_);
    const Etdrk4Arrays arrays{.spectrum = spectra_.get(),
                              .input = input_.get(),
                              .squares = {squares_[0].get(), squares_[1].get(), squares_[2].get()},
                              .half_decay = half_decay_.get(),
                              .half_weight = half_weight_.get(),
                              .first_weight = first_weight_.get(),
                              .middle_weight = middle_weight_.get(),
                              .last_weight = last_weight_.get()};
    graph_.record(input.count("chunk_steps"), [&] {
      queue_stage<0>(arrays);
      queue_stage<1>(arrays);
      queue_stage<2>(arrays);
      queue_stage<3>(arrays);
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }

  std::vector<double> fields() {
    queue_transform_to_grid();
    input_.copy_from(spectra_);  // the transform destroyed it, and more steps follow
    std::vector<double> values = grid_.download();
    for (double& value : values) value /= points_;
    return values;
  }

 private:
  void queue_transform_to_grid() {
    BENCH_CHECK(cufftExecZ2D(to_grid_.get(), as_cufft(input_.get()), grid_.get()));
  }

  template <int kStage>
  void queue_stage(const Etdrk4Arrays& arrays) {
    const int pairs = grid_.size() / 2;
    const double scale = 1.0 / points_ / points_;  // cuFFT's inverse is not normalised
    queue_transform_to_grid();
    launch(square_pairs, thread_per_item(pairs), graph_.stream(), reinterpret_cast<double2*>(grid_.get()),
           pairs, scale);
    BENCH_CHECK(
        cufftExecD2Z(to_modes_.get(), grid_.get(), as_cufft(arrays.squares[kStage % kSquareBuffers])));
    launch(finish_modes<kStage>, thread_per_item(spectra_.size()), graph_.stream(), arrays, spectra_.size());
  }

  int runs_;
  int points_;
  DeviceArray<Complex> spectra_;
  DeviceArray<Complex> input_;
  DeviceArray<Complex> squares_[kSquareBuffers];
  DeviceArray<double> grid_;
  DeviceArray<double> half_decay_;
  DeviceArray<double> half_weight_;
  DeviceArray<double> first_weight_;
  DeviceArray<double> middle_weight_;
  DeviceArray<double> last_weight_;
  StepGraph graph_;
  Owned<cufftHandle, cufftDestroy> to_grid_;
  Owned<cufftHandle, cufftDestroy> to_modes_;
};

}  // namespace
}  // namespace bench

int main(int argc, char** argv) { return bench::answer_cases<bench::KsCufft>(argc, argv); }

// ETDRK4 on batched cuFFT, with one fused kernel between any two transforms.
#include <cufft.h>

#include <stdexcept>
#include <string>
#include <type_traits>
#include <vector>

#include "case.hpp"
#include "device.cuh"
#include "etdrk4.hpp"
#include "nonlinear_terms.cuh"

namespace bench {
namespace {

template <class Equation>
__global__ void form_terms(Grid grid, int items) {
  const int item = item_index();
  if (item < items) Equation::apply(grid, item);
}

template <int kStage, class Arrays>
__global__ void finish_modes(Arrays arrays, int modes) {
  const int mode = item_index();
  if (mode < modes) finish_stage<kStage>(arrays, mode);
}

cufftDoubleComplex* as_cufft(void* values) { return static_cast<cufftDoubleComplex*>(values); }

template <bool kComplex>
class Transforms {
 public:
  Transforms(int points, int count, cudaStream_t stream) {
    BENCH_CHECK(cufftPlan1d(to_grid_.destination(), points, kComplex ? CUFFT_Z2Z : CUFFT_Z2D, count));
    BENCH_CHECK(cufftPlan1d(to_modes_.destination(), points, kComplex ? CUFFT_Z2Z : CUFFT_D2Z, count));
    BENCH_CHECK(cufftSetStream(to_grid_.get(), stream));
    BENCH_CHECK(cufftSetStream(to_modes_.get(), stream));
  }

  void queue_to_grid(Complex* modes, double* grid) {
    BENCH_CHECK(kComplex ? cufftExecZ2Z(to_grid_.get(), as_cufft(modes), as_cufft(grid), CUFFT_INVERSE)
                         : cufftExecZ2D(to_grid_.get(), as_cufft(modes), grid));
  }

  void queue_to_modes(double* grid, Complex* modes) {
    BENCH_CHECK(kComplex ? cufftExecZ2Z(to_modes_.get(), as_cufft(grid), as_cufft(modes), CUFFT_FORWARD)
                         : cufftExecD2Z(to_modes_.get(), grid, as_cufft(modes)));
  }

 private:
  Owned<cufftHandle, cufftDestroy> to_grid_;
  Owned<cufftHandle, cufftDestroy> to_modes_;
};

template <class Equation>
class Etdrk4Cufft {
  // The real equations here have a real linear part, so the weights have the type of the field.
  using Weight = typename Equation::Value;
  using Arrays = Etdrk4Arrays<Weight, Equation::kSlope>;

 public:
  explicit Etdrk4Cufft(const Case& input)
      : items_((input.count("runs") * input.count("run_values") + kItemValues - 1) / kItemValues),
        spectra_(input.in_every_run<Complex>("spectrum")),
        input_(spectra_.size()),
        terms_{DeviceArray<Complex>(input_.size()), DeviceArray<Complex>(input_.size()),
               DeviceArray<Complex>(input_.size())},
        values_(std::vector<double>(items_ * kItemValues)),
        half_decay_(input.array<Weight>("half_decay")),
        half_weight_(input.array<Weight>("half_weight")),
        first_weight_(input.array<Weight>("first_weight")),
        middle_weight_(input.array<Weight>("middle_weight")),
        last_weight_(input.array<Weight>("last_weight")),
        grid_{values_.get(), input.count("points"), 1 / input.number("points"), input.number("source")},
        transforms_(grid_.points, input.count("runs") * Equation::kFields, graph_.stream()) {
    restore_input();
    const Arrays arrays{.spectrum = spectra_.get(),
                        .input = input_.get(),
                        .terms = {terms_[0].get(), terms_[1].get(), terms_[2].get()},
                        .half_decay = half_decay_.get(),
                        .half_weight = half_weight_.get(),
                        .first_weight = first_weight_.get(),
                        .middle_weight = middle_weight_.get(),
                        .last_weight = last_weight_.get()};
    // Some sizes set themselves up in their first transform, which must not become part of the graph.
    queue_stage<0>(arrays);
    restore_input();
    graph_.record(input.count("chunk_steps"), [&] {
      queue_stage<0>(arrays);
      queue_stage<1>(arrays);
      queue_stage<2>(arrays);
      queue_stage<3>(arrays);
    });
  }

  void advance(int chunks) { graph_.replay(chunks); }

  std::vector<double> fields() {
    transforms_.queue_to_grid(input_.get(), grid_.values);
    restore_input();
    std::vector<double> values = values_.download();
    for (double& value : values) value *= grid_.scale;
    return values;
  }

 private:
  void restore_input() { input_.copy_from(spectra_); }

  template <int kStage>
  void queue_stage(const Arrays& arrays) {
    transforms_.queue_to_grid(arrays.input, grid_.values);
    launch(form_terms<Equation>, thread_per_item(items_), graph_.stream(), grid_, items_);
    transforms_.queue_to_modes(grid_.values, arrays.terms[kStage % kTermBuffers]);
    launch(finish_modes<kStage, Arrays>, thread_per_item(spectra_.size()), graph_.stream(), arrays,
           spectra_.size());
  }

  int items_;
  DeviceArray<Complex> spectra_;
  DeviceArray<Complex> input_;
  DeviceArray<Complex> terms_[kTermBuffers];
  DeviceArray<double> values_;
  DeviceArray<Weight> half_decay_;
  DeviceArray<Weight> half_weight_;
  DeviceArray<Weight> first_weight_;
  DeviceArray<Weight> middle_weight_;
  DeviceArray<Weight> last_weight_;
  Grid grid_;
  StepGraph graph_;
  Transforms<std::is_same_v<typename Equation::Value, Complex>> transforms_;
};

void answer_by_scheme(const Case& input) {
  const std::string scheme = input.scheme();
  if (scheme == "ks_etdrk4") return answer<Etdrk4Cufft<KuramotoSivashinsky>>(input);
  if (scheme == "lle_etdrk4") return answer<Etdrk4Cufft<LugiatoLefever>>(input);
  if (scheme == "gray_scott_etdrk4") return answer<Etdrk4Cufft<GrayScott>>(input);
  throw std::runtime_error("unknown scheme " + scheme);
}

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer_by_scheme); }

// Kuramoto-Sivashinsky by ETDRK4 on FFTW, on one core. Runs go one by one, so each works in the L1 cache.
#include <fftw3.h>

#include <algorithm>
#include <memory>
#include <new>
#include <stdexcept>
#include <type_traits>
#include <vector>

#include "case.hpp"
#include "etdrk4.hpp"

namespace bench {
namespace {

// FFTW's vector code needs its own alignment.
template <class T>
using AlignedArray = std::unique_ptr<T[], decltype(&fftw_free)>;

template <class T>
AlignedArray<T> allocate(int size) {
  AlignedArray<T> array(static_cast<T*>(fftw_malloc(size * sizeof(T))), fftw_free);
  if (!array) throw std::bad_alloc();
  return array;
}

using Plan = std::unique_ptr<std::remove_pointer_t<fftw_plan>, decltype(&fftw_destroy_plan)>;

Plan own(fftw_plan plan) {
  if (plan == nullptr) throw std::runtime_error("FFTW found no plan");
  return {plan, fftw_destroy_plan};
}

fftw_complex* as_fftw(Complex* values) { return reinterpret_cast<fftw_complex*>(values); }

using Arrays = Etdrk4Arrays<double, true>;

class KsFftw {
 public:
  explicit KsFftw(const Case& input)
      : runs_(input.count("runs")),
        points_(input.count("points")),
        modes_(points_ / 2 + 1),
        chunk_steps_(input.count("chunk_steps")),
        spectra_(input.in_every_run<Complex>("spectrum")),
        half_decay_(input.array("half_decay")),
        half_weight_(input.array("half_weight")),
        first_weight_(input.array("first_weight")),
        middle_weight_(input.array("middle_weight")),
        last_weight_(input.array("last_weight")),
        grid_(allocate<double>(points_)),
        input_(allocate<Complex>(modes_)),
        squares_{allocate<Complex>(modes_), allocate<Complex>(modes_), allocate<Complex>(modes_)},
        to_grid_(own(fftw_plan_dft_c2r_1d(points_, as_fftw(input_.get()), grid_.get(), kPlanning))),
        to_modes_(own(fftw_plan_dft_r2c_1d(points_, grid_.get(), as_fftw(squares_[0].get()), kPlanning))) {}

  void advance(int chunks) {
    for (int run = 0; run < runs_; ++run) {
      const Arrays arrays = select(run);
      for (int step = 0; step < chunks * chunk_steps_; ++step) {
        run_stage<0>(arrays);
        run_stage<1>(arrays);
        run_stage<2>(arrays);
        run_stage<3>(arrays);
      }
    }
  }

  std::vector<double> fields() {
    std::vector<double> values;
    for (int run = 0; run < runs_; ++run) {
      select(run);
      fftw_execute(to_grid_.get());
      for (int point = 0; point < points_; ++point) values.push_back(grid_[point] / points_);
    }
    return values;
  }

 private:
  static constexpr unsigned kPlanning = FFTW_PATIENT | FFTW_DESTROY_INPUT;

  // Makes the run's spectrum the next transform's input.
  Arrays select(int run) {
    const int first = run * modes_;
    std::copy_n(&spectra_[first], modes_, input_.get());
    return {.spectrum = &spectra_[first],
            .input = input_.get(),
            .terms = {squares_[0].get(), squares_[1].get(), squares_[2].get()},
            .half_decay = &half_decay_[first],
            .half_weight = &half_weight_[first],
            .first_weight = &first_weight_[first],
            .middle_weight = &middle_weight_[first],
            .last_weight = &last_weight_[first]};
  }

  template <int kStage>
  void run_stage(const Arrays& arrays) {
    double* const grid = grid_.get();
    const double scale = 1.0 / points_ / points_;  // FFTW's inverse is not normalised
    fftw_execute(to_grid_.get());
    for (int point = 0; point < points_; ++point) grid[point] *= scale * grid[point];
    fftw_execute_dft_r2c(to_modes_.get(), grid, as_fftw(arrays.terms[kStage % kTermBuffers]));
#pragma GCC ivdep
    for (int mode = 0; mode < modes_; ++mode) finish_stage<kStage>(arrays, mode);
  }

  int runs_;
  int points_;
  int modes_;
  int chunk_steps_;
  std::vector<Complex> spectra_;
  std::vector<double> half_decay_;
  std::vector<double> half_weight_;
  std::vector<double> first_weight_;
  std::vector<double> middle_weight_;
  std::vector<double> last_weight_;
  AlignedArray<double> grid_;
  AlignedArray<Complex> input_;
  AlignedArray<Complex> squares_[kTermBuffers];
  Plan to_grid_;
  Plan to_modes_;
};

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer<bench::KsFftw>); }

// The pointwise part of an ETDRK4 step with a diagonal linear part, for the cuFFT and FFTW baselines.
// A stage transforms `input` to the grid, forms the nonlinear term there, transforms that into the stage's
// `terms`, and then calls finish_stage on every mode.
#pragma once

#ifdef __CUDACC__
#define BENCH_SHARED __host__ __device__ inline
#else
#define BENCH_SHARED inline
#endif

namespace bench {

// The alignment lets a GPU move both parts in one instruction.
struct alignas(16) Complex {
  double real;
  double imag;
};

BENCH_SHARED Complex operator+(const Complex& a, const Complex& b) {
  return {a.real + b.real, a.imag + b.imag};
}
BENCH_SHARED Complex operator-(const Complex& a, const Complex& b) {
  return {a.real - b.real, a.imag - b.imag};
}
BENCH_SHARED Complex operator*(double a, const Complex& b) { return {a * b.real, a * b.imag}; }
BENCH_SHARED Complex operator*(const Complex& a, const Complex& b) {
  return {a.real * b.real - a.imag * b.imag, a.real * b.imag + a.imag * b.real};
}

// The fourth stage reuses the first one's buffer, which keeps the working set small.
constexpr int kTermBuffers = 3;

// With kSlope the nonlinear term is a first derivative. Its factor -i is applied here, so that the weights
// stay real.
template <class Weight, bool kSlope>
struct Etdrk4Arrays {
  Complex* spectrum;
  Complex* input;  // apart from `spectrum`, because a transform to real values destroys its input
  Complex* terms[kTermBuffers];
  const Weight* half_decay;
  const Weight* half_weight;
  const Weight* first_weight;
  const Weight* middle_weight;
  const Weight* last_weight;

  BENCH_SHARED Complex term(int stage, int mode) const {
    const Complex value = terms[stage % kTermBuffers][mode];
    return kSlope ? Complex{value.imag, -value.real} : value;
  }
};

// Recomputes what it can, since memory traffic is the cost here. Stage 2 leaves the new spectrum
// complete but for the last stage's term.
template <int kStage, class Arrays>
BENCH_SHARED void finish_stage(const Arrays& arrays, int mode) {
  const Complex newest = arrays.term(kStage, mode);
  if constexpr (kStage == 3) {
    const Complex next = arrays.spectrum[mode] + arrays.last_weight[mode] * newest;
    arrays.spectrum[mode] = next;
    arrays.input[mode] = next;
  } else {
    const auto half_decay = arrays.half_decay[mode];
    const auto half_weight = arrays.half_weight[mode];
    const Complex decayed = half_decay * arrays.spectrum[mode];
    if constexpr (kStage < 2) {
      arrays.input[mode] = decayed + half_weight * newest;
    } else {
      const Complex first = arrays.term(0, mode);
      const Complex second = arrays.term(1, mode);
      const Complex forcing =
          arrays.first_weight[mode] * first + arrays.middle_weight[mode] * (second + newest);
      arrays.input[mode] = half_decay * (decayed + half_weight * first) + half_weight * (2 * newest - first);
      arrays.spectrum[mode] = half_decay * decayed + forcing;
    }
  }
}

}  // namespace bench

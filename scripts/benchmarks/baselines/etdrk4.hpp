// The pointwise part of an ETDRK4 step for Kuramoto-Sivashinsky, shared by the cuFFT and FFTW baselines.
// A stage transforms `input` to the grid, squares it, transforms it into the stage's `squares`, and then
// calls finish_stage on every mode.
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
BENCH_SHARED Complex times_minus_i(const Complex& a) { return {a.imag, -a.real}; }

// The fourth stage reuses the first one's buffer, which keeps the working set small.
constexpr int kSquareBuffers = 3;

struct Etdrk4Arrays {
  Complex* spectrum;
  Complex* input;  // apart from `spectrum`, because a transform to real values destroys its input
  Complex* squares[kSquareBuffers];
  const double* half_decay;
  const double* half_weight;
  const double* first_weight;
  const double* middle_weight;
  const double* last_weight;
};

// Recomputes what it can, since memory traffic is the cost here. Stage 2 leaves the new spectrum
// complete but for the last stage's term.
template <int kStage>
BENCH_SHARED void finish_stage(const Etdrk4Arrays& arrays, int mode) {
  const Complex newest = times_minus_i(arrays.squares[kStage % kSquareBuffers][mode]);
  if constexpr (kStage == 3) {
    const Complex next = arrays.spectrum[mode] + arrays.last_weight[mode] * newest;
    arrays.spectrum[mode] = next;
    arrays.input[mode] = next;
  } else {
    const double half_decay = arrays.half_decay[mode];
    const double half_weight = arrays.half_weight[mode];
    const Complex decayed = half_decay * arrays.spectrum[mode];
    if constexpr (kStage < 2) {
      arrays.input[mode] = decayed + half_weight * newest;
    } else {
      const Complex first = times_minus_i(arrays.squares[0][mode]);
      const Complex second = times_minus_i(arrays.squares[1][mode]);
      const Complex forcing =
          arrays.first_weight[mode] * first + arrays.middle_weight[mode] * (second + newest);
      arrays.input[mode] = half_decay * (decayed + half_weight * first) + half_weight * (2 * newest - first);
      arrays.spectrum[mode] = half_decay * decayed + forcing;
    }
  }
}

}  // namespace bench

// The nonlinear terms of the spectral workloads. Each overwrites the fields on the grid with their terms,
// one item to a thread.
#pragma once

#include "etdrk4.hpp"

namespace bench {

constexpr int kItemValues = 2;  // doubles

struct Grid {
  double* values;  // runs x fields x points, padded to a whole item
  int points;
  double scale;  // cuFFT's inverse is not normalised
  double source;
};

// u^2, two points at a time.
struct KuramotoSivashinsky {
  using Value = double;
  static constexpr bool kSlope = true;
  static constexpr int kFields = 1;

  __device__ static void apply(const Grid& grid, int item) {
    Complex& pair = reinterpret_cast<Complex*>(grid.values)[item];
    const Complex u = grid.scale * pair;
    pair = {u.real * u.real, u.imag * u.imag};
  }
};

// i |psi|^2 psi + source.
struct LugiatoLefever {
  using Value = Complex;
  static constexpr bool kSlope = false;
  static constexpr int kFields = 1;

  __device__ static void apply(const Grid& grid, int item) {
    Complex& value = reinterpret_cast<Complex*>(grid.values)[item];
    const Complex psi = grid.scale * value;
    const double power = psi.real * psi.real + psi.imag * psi.imag;
    value = {grid.source - power * psi.imag, power * psi.real};
  }
};

// source - u v^2, and u v^2.
struct GrayScott {
  using Value = double;
  static constexpr bool kSlope = false;
  static constexpr int kFields = 2;

  __device__ static void apply(const Grid& grid, int item) {
    double* const at_point = grid.values + item / grid.points * kFields * grid.points + item % grid.points;
    const double u = grid.scale * at_point[0];
    const double v = grid.scale * at_point[grid.points];
    at_point[0] = grid.source - u * v * v;
    at_point[grid.points] = u * v * v;
  }
};

}  // namespace bench

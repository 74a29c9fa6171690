// A "linsolve" job, read and checked.
#pragma once

#include <complex>

#include "job/inputs.hpp"
#include "linsolve/sparse_rows.hpp"

namespace gpusolve {

// The values of the result's `method`.
enum class Krylov { kCg = 1, kBicgstab = 2 };

// Right-hand sides, guesses or shifts. A single value stands for a whole column.
inline std::complex<double> value_at(const Columns& array, long long row, long long column) {
  const long long at = array.rows == 1 ? 0 : column * array.rows + row;
  return {(*array.parts[0])[at], array.is_complex() ? (*array.parts[1])[at] : 0};
}

struct Systems {
  SparseRows matrix;
  Columns rhs{}, guess{};                    // without "guess" that has no columns
  std::vector<std::complex<double>> shifts;  // none without "shift"
  Krylov method = Krylov::kCg;
  bool may_switch = false;  // from CG to BiCGSTAB
  bool jacobi = true, single = false, complex = false;
  double tolerance = 0;
  bool tolerance_is_absolute = false;
  long long max_iterations = 0;

  long long count() const { return rhs.columns * std::max<long long>(std::ssize(shifts), 1); }
  std::complex<double> shift_of(long long system) const {
    return shifts.empty() ? 0 : shifts[system / rhs.columns];
  }
  bool has_complex_shift() const;
  int scalar_bytes() const { return single ? 4 : 8; }
  int parts() const { return complex ? 2 : 1; }
  // The numbers of one row of blocks in a vector.
  std::size_t cell_bytes() const { return matrix.block * parts() * scalar_bytes(); }
};

Systems read_systems(const Entry& job, Inputs& inputs);

}  // namespace gpusolve

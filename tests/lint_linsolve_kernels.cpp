// Shows the kernels of linsolve to the compiler's warnings and to the linter.
namespace gs {
using Scalar = float;
using Column = short;
constexpr int kWidth = 1, kBlock = 3, kSlice = 4, kVectors = 8, kStepsAtOnce = 2, kSlicesAtOnce = 1;
constexpr bool kComplex = true, kJacobi = true, kLongRows = true, kSpread = true;
constexpr bool kVectorsOnChip = true, kMatrixOnChip = true, kStreamed = false;
}  // namespace gs

#include "linsolve/bicgstab.hpp"
#include "linsolve/cg.hpp"
#include "linsolve/solve.hpp"

#include "linsolve/crew_plan.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "linsolve/arguments.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr int kWarpRows = 32, kCpuRows = 4;
// A block has this many threads at most; with half as many, each has twice the registers.
constexpr int kFullBlock = 512;
// Up to this many numbers, one block is faster than the meetings of several.
constexpr double kMostForOneBlock = 40000, kFewestForThread = 20000;
constexpr int kFewestSlices = 4;
// A matrix of this size stays in the L2 cache, so that crews may work on it side by side.
constexpr double kCachedBytes = 30e6;
// For the crew's sums.
constexpr long long kReservedChipBytes = 2048;
// Shared memory is taken from the cache that all other loads pass through. That pays for this much of the
// matrix, unless its columns are scattered.
constexpr double kSmallestPartOnChip = 0.25;
// The most of it that vectors may take from the matrix, in a crew of one block and of several.
constexpr double kShareForVectors[] = {0.6, 0.3};
// Steps of a slice that are loaded together: as many as fill these registers of 8 bytes.
constexpr int kWordsInFlight = 26, kMostStepsAtOnce[] = {9, 13};

int most_warps(const SparseRows& matrix) { return kFullBlock / kWarpRows / (matrix.block == 1 ? 1 : 2); }

int entry_scalars(const Systems& systems) {
  return systems.matrix.block * systems.matrix.block * systems.parts();
}

int vectors_of(Krylov method) {
  return method == Krylov::kCg ? gs::linear::kCgVectors : gs::linear::kBicgstabVectors;
}

int with_inverse(const Systems& systems, int vectors) {
  return vectors + (systems.jacobi ? systems.matrix.block : 0);
}

double all_numbers(const Systems& systems, const Slicing& slicing) {
  const double steps = 1.0 * slicing.starts.back() + slicing.piece_starts.back() + slicing.slices();
  return steps * slicing.height * entry_scalars(systems);
}

int blocks_for(const Systems& systems, const Slicing& slicing, const Target& target) {
  const double numbers = all_numbers(systems, slicing);
  const bool side_by_side = numbers * systems.scalar_bytes() < kCachedBytes;
  const long long free = side_by_side ? target.processors / systems.count() : target.processors;
  const long long useful = !target.is_gpu ? static_cast<long long>(numbers / kFewestForThread)
                           : numbers < kMostForOneBlock
                               ? 1
                               : divide_up(slicing.slices() + slicing.pieces(), kFewestSlices);
  return static_cast<int>(std::max(1LL, std::min(free, useful)));
}

// Passes over a slice's vectors cost as much as a few of its steps.
std::vector<int> share_out(const Slicing& slicing, int blocks) {
  const auto cost_before = [&](int slice) { return slicing.starts[slice] + 6.0 * slice; };
  std::vector<int> first_slices = {0};
  for (int block = 1, slice = 0; block <= blocks; ++block) {
    while (slice < slicing.slices() &&
           cost_before(slice) + cost_before(slice + 1) < 2 * cost_before(slicing.slices()) * block / blocks)
      ++slice;
    first_slices.push_back(slice);
  }
  return first_slices;
}

void fill_chip(CrewPlan& plan, const Systems& systems, const Slicing& slicing, const Target& target,
               Krylov method) {
  long long slices = 0;
  long long steps = 0;
  for (int block = 0; block < plan.shape.blocks; ++block) {
    const int first = plan.first_slices[block];
    const int end = plan.first_slices[block + 1];
    slices = std::max<long long>(slices, end - first);
    steps = std::max<long long>(steps, slicing.starts[end] - slicing.starts[first]);
  }
  const long long tasks = std::max({slices, divide_up(slicing.pieces(), plan.shape.blocks),
                                    plan.shape.blocks > 1 ? 1LL * kFewestSlices : 1});
  plan.shape.threads = kWarpRows * static_cast<int>(std::min<long long>(tasks, most_warps(systems.matrix)));

  const long long room = target.shared_bytes - kReservedChipBytes;
  const int vectors = with_inverse(systems, vectors_of(method)) -
                      (plan.shape.blocks > 1 ? gs::linear::kCorrection : gs::linear::kGathered);
  const long long vector_bytes = vectors * slices * slicing.height * systems.cell_bytes();
  const long long step_bytes =
      slicing.height * (entry_scalars(systems) * systems.scalar_bytes() + slicing.column_bytes());
  const bool all_fits = vector_bytes + steps * step_bytes <= room;
  const bool has_vectors = all_fits || vector_bytes <= kShareForVectors[plan.shape.blocks > 1] * room;
  const long long taken = has_vectors ? vector_bytes : 0;
  const long long fitting = std::min(steps, (room - taken) / step_bytes);
  const bool has_matrix =
      all_fits || (slicing.narrow && slicing.pieces() == 0 && fitting >= kSmallestPartOnChip * steps);
  plan.chip_rows = has_vectors ? static_cast<int>(slices * slicing.height) : 0;
  plan.chip_steps = has_matrix ? static_cast<int>(fitting) : 0;
  plan.shape.shared_bytes = static_cast<int>(taken + plan.chip_steps * step_bytes);
}

std::string source_of(const CrewPlan& plan, const Systems& systems, const Slicing& slicing,
                      const Target& target, Krylov method) {
  const bool spread = plan.shape.blocks > 1;
  const bool roomy = plan.shape.threads <= kFullBlock / 2 && (spread || systems.matrix.block > 1);
  const auto step_words =
      static_cast<int>(divide_up(entry_scalars(systems) * systems.scalar_bytes() + systems.cell_bytes(), 8));
  const int steps_at_once =
      std::clamp(kWordsInFlight * (roomy ? 2 : 1) / step_words, 1, kMostStepsAtOnce[spread]);
  const int slices_at_once = plan.chip_rows > 0 || systems.cell_bytes() > 16 ? 1
                             : method == Krylov::kCg                         ? 4
                                                                             : 2;
  const bool streamed = all_numbers(systems, slicing) * systems.scalar_bytes() > kCachedBytes;
  return fmt::format(R"(namespace gs {{
using Scalar = {};
using Column = {};
constexpr int kWidth = 1, kBlock = {}, kSlice = {}, kVectors = {};
constexpr int kMostThreads = {}, kStepsAtOnce = {}, kSlicesAtOnce = {};
constexpr bool kComplex = {}, kJacobi = {}, kLongRows = {}, kSpread = {};
constexpr bool kVectorsOnChip = {}, kMatrixOnChip = {}, kStreamed = {};
}}
#include "linsolve/{}.hpp"
#include "linsolve/solve.hpp"
GS_CREW_KERNEL(gs::linear::Solve<gs::linear::{}>, gs::linear::Arguments)
)",
                     systems.single ? "float" : "double", slicing.narrow ? "short" : "int",
                     systems.matrix.block, slicing.height, vectors_of(method),
                     target.is_gpu ? kFullBlock / (roomy ? 2 : 1) : 1, target.is_gpu ? steps_at_once : 1,
                     target.is_gpu ? slices_at_once : 1, systems.complex, systems.jacobi,
                     slicing.pieces() > 0, !target.is_gpu || spread, plan.chip_rows > 0, plan.chip_steps > 0,
                     target.is_gpu && streamed, method == Krylov::kCg ? "cg" : "bicgstab",
                     method == Krylov::kCg ? "Cg" : "Bicgstab");
}

}  // namespace

Slicing slicing_for(const SparseRows& matrix, const Target& target) {
  return {matrix, target.is_gpu ? kWarpRows : kCpuRows, most_warps(matrix)};
}

CrewPlan::CrewPlan(const Systems& systems, const Slicing& slicing, const Target& target, Krylov method,
                   int blocks) {
  shape.blocks = blocks > 0 ? std::min(blocks, target.processors) : blocks_for(systems, slicing, target);
  shape.groups_at_once = target.processors / shape.blocks;
  first_slices = share_out(slicing, shape.blocks);
  if (target.is_gpu) fill_chip(*this, systems, slicing, target, method);
  source = source_of(*this, systems, slicing, target, method);
}

// The sums of pieces are doubles, so they take two cells in single precision.
long long system_cells(const Systems& systems, const Slicing& slicing) {
  const long long vectors =
      with_inverse(systems, vectors_of(systems.may_switch ? Krylov::kBicgstab : systems.method));
  return round_up(vectors * slicing.rows() + 2LL * slicing.pieces(), kWarpRows);
}

}  // namespace gpusolve

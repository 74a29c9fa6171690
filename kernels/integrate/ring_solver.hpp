// Solves lower x[lane - 1] + diagonal x[lane] + upper x[lane + 1] = r round the ring of lanes, in blocks, by
// parallel cyclic reduction: each level doubles the distance between coupled lanes, until each stands alone.
#pragma once

#include "integrate/small_matrix.hpp"

namespace gs {

constexpr int halvings(int n) { return n > 1 ? 1 + halvings(n / 2) : 0; }

template <int Size>
class RingSolver {
  static constexpr int kLevels = halvings(kLanes);
  static constexpr Scalar kNegligible = kEpsilon / 1024;
  using Block = SmallMatrix<Real, Size>;

 public:
  // Overwrites its arguments.
  template <class Matrix>
  GS_FN void factor(PerLane<Matrix>& lower, PerLane<Matrix>& diagonal, PerLane<Matrix>& upper) {
    levels_ = 0;
    repeat<kLevels, Block::kInRegisters>([&](int level) GS_INLINE {
      PerLane<Matrix> inverse;
      PerLane<Matrix> left[3];
      PerLane<Matrix> right[3];
      team::local([&](int lane) GS_INLINE { inverse[lane] = diagonal[lane].inverse(); });
      repeat<3>([&](int n) GS_INLINE {
        shift_matrices(-(1 << level), n == 0 ? lower : n == 1 ? inverse : upper, left[n]);
        shift_matrices(1 << level, n == 0 ? lower : n == 1 ? inverse : upper, right[n]);
      });
      Real coupling{};
      team::local([&](int lane) GS_INLINE {
        const Matrix from_left = -(lower[lane] * left[1][lane]);
        const Matrix from_right = -(upper[lane] * right[1][lane]);
        diagonal[lane] = diagonal[lane] + from_left * left[2][lane] + from_right * right[0][lane];
        lower[lane] = from_left * left[0][lane];
        upper[lane] = from_right * right[2][lane];
        from_left_[lane][level] = without_negligible(from_left, coupling);
        from_right_[lane][level] = without_negligible(from_right, coupling);
      });
      if (team::any(coupling)) levels_ = level + 1;
    });
    team::local([&](int lane) GS_INLINE {
      alone_[lane] = (lower[lane] + diagonal[lane] + upper[lane]).inverse().template converted<Real>();
    });
  }

  // Turns r into x.
  GS_FN void solve(PerLane<Real[Size]>& values) const {
    repeat<kLevels, Block::kInRegisters>([&](int level) GS_INLINE {
      if (level > 0 && level >= levels_) return;
      PerLane<Real[Size]> left;
      PerLane<Real[Size]> right;
      shift_vectors<Size>(-(1 << level), values, left);
      shift_vectors<Size>(1 << level, values, right);
      team::local([&](int lane) GS_INLINE {
        from_left_[lane][level].add_product(values[lane], left[lane]);
        from_right_[lane][level].add_product(values[lane], right[lane]);
      });
    });
    team::local([&](int lane) GS_INLINE {
      Real solution[Size] = {};
      alone_[lane].add_product(solution, values[lane]);
      repeat<Size>([&](int n) GS_INLINE { values[lane][n] = solution[n]; });
    });
  }

 private:
  // Coupling fades quickly with distance unless the step is huge. Far below round-off it is set to zero for
  // each run by itself, so that skipping a level where the whole group has none changes no run's result.
  template <class Matrix>
  GS_FN static Block without_negligible(const Matrix& matrix, Real& coupling) {
    return Block::of([&](int i, int j) GS_INLINE {
      const Real entry = as<Real>(matrix(i, j));
      const Real kept = fn::abs(entry) < kNegligible ? Real{} : entry;
      coupling += fn::abs(kept);
      return kept;
    });
  }

  PerLane<Block[kLevels + 1]> from_left_;
  PerLane<Block[kLevels + 1]> from_right_;
  PerLane<Block> alone_;
  int levels_ = 0;
};

}  // namespace gs

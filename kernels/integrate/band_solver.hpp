// Solves a banded system, periodic or not, whose rows are spread over the lanes as in StripLayout.
//
// The last kRadius unknowns of each lane are its separators. A lane eliminates its other, inner unknowns by
// itself, without pivoting. What remains couples each lane's separators to its two neighbours': the ring
// solver's job.
#pragma once

#include "integrate/difference_space.hpp"
#include "integrate/ring_solver.hpp"

namespace gs {

constexpr int kBandWidth = 2 * kRadius + 1;

// Entry [slot][kRadius + j] multiplies the point j places to the right.
template <class T>
using Band = PerLane<T[kPerLane][kBandWidth]>;

class BandSolver {
  static constexpr int kInner = kPerLane - kRadius;

 public:
  // Works in the precision of T and overwrites `band`.
  template <class T>
  GS_FN void factor(Band<T>& band) {
    using Matrix = SmallMatrix<T, kRadius>;
    PerLane<Matrix> lower;
    PerLane<Matrix> diagonal;
    PerLane<Matrix> upper;
    PerLane<Matrix> head_from_left;
    PerLane<Matrix> head_from_own;
    team::local([&](int lane) GS_INLINE {
      eliminate<T>(lane, band[lane], lower[lane], head_from_left[lane], head_from_own[lane]);
    });
    shift_matrices(1, head_from_left, head_from_left);
    shift_matrices(1, head_from_own, head_from_own);
    team::local([&](int lane) GS_INLINE {
      const Matrix own =
          Matrix::of([&](int i, int j) GS_INLINE { return entry<T>(band[lane], kInner + i, kInner + j); });
      const Matrix next =
          -Matrix::of([&](int i, int j) GS_INLINE { return entry<T>(band[lane], kInner + i, kPerLane + j); });
      diagonal[lane] = own + next * head_from_left[lane];
      upper[lane] = next * head_from_own[lane];
      from_next_[lane] = next.template converted<Real>();
    });
    ring_.factor<Matrix>(lower, diagonal, upper);
  }

  // give(at) is the right-hand side; take(at, x) receives the solution.
  template <class Give, class Take>
  GS_FN void solve(Give give, Take take) const {
    PerLane<Real[kPerLane]> y;
    PerLane<Real[kRadius]> head;
    team::local([&](int lane) GS_INLINE {
      repeat<kPerLane>([&](int i) GS_INLINE {
        y[lane][i] = StripLayout::is_point({lane, i}) ? give(Point{lane, i}) : Real{};
      });
      repeat<kInner>([&](int p) GS_INLINE {
        repeat<kRadius>([&](int j) GS_INLINE {
          y[lane][p + 1 + j] -= below_[lane][p][j] * y[lane][p];
          head[lane][j] =
              p == 0 ? to_head_[lane][p][j] * y[lane][p] : head[lane][j] + to_head_[lane][p][j] * y[lane][p];
        });
      });
    });
    shift_vectors<kRadius>(1, head, head);
    PerLane<Real[kRadius]> own;
    team::local([&](int lane) GS_INLINE {
      repeat<kRadius>([&](int j) GS_INLINE { own[lane][j] = y[lane][kInner + j]; });
      from_next_[lane].add_product(own[lane], head[lane]);
    });
    ring_.solve(own);
    PerLane<Real[kRadius]> left;
    shift_vectors<kRadius>(-1, own, left);
    team::local([&](int lane) GS_INLINE {
      Real x[kPerLane];
      repeat<kPerLane>([&](int n) GS_INLINE {
        const int p = kPerLane - 1 - n;
        if (p >= kInner) {
          x[p] = own[lane][p - kInner];
        } else {
          x[p] = pivot_[lane][p] * y[lane][p];
          repeat<kRadius>([&](int j) GS_INLINE { x[p] -= from_left_[lane][p][j] * left[lane][j]; });
          // The nearest neighbour comes last: it is the one that has to be waited for.
          repeat<kRadius>([&](int j)
                              GS_INLINE { x[p] -= above_[lane][p][kRadius - 1 - j] * x[p + kRadius - j]; });
        }
        take(Point{lane, p}, x[p]);
      });
    });
  }

 private:
  template <class T>
  GS_FN static T entry(const T (*rows)[kBandWidth], int row, int column) {
    const int offset = column - row;
    return offset < -kRadius || offset > kRadius ? T{} : rows[row][kRadius + offset];
  }

  // A lane's head, its first kRadius points, is what the separators of the lane before it reach. Elimination
  // leaves
  //     head = to_head y - head_from_left (left separators) - head_from_own (own separators).
  template <class T, class Matrix>
  GS_FN void eliminate(int lane, T (*rows)[kBandWidth], Matrix& lower, Matrix& head_from_left,
                       Matrix& head_from_own) {
    // In a short lane, slot 0 stands for the last left separator.
    const bool is_short = StripLayout::is_short(lane);
    T left[kPerLane][kRadius];
    repeat<kPerLane>([&](int i) GS_INLINE {
      repeat<kRadius>([&](int j) GS_INLINE {
        left[i][j] = is_short ? entry<T>(rows, i, j + 1 - kRadius) : entry<T>(rows, i, j - kRadius);
      });
      if (i == 0) repeat<kRadius>([&](int j) GS_INLINE { left[0][j] = is_short ? T{} : left[0][j]; });
      if (i > 0 && i <= kRadius) rows[i][kRadius - i] = is_short ? T{} : rows[i][kRadius - i];
    });

    T to_head[kInner][kRadius] = {};
    head_from_left = head_from_own = Matrix{};
    repeat<kInner>([&](int p) GS_INLINE {
      const T pivot = 1 / rows[p][kRadius];
      pivot_[lane][p] = as<Real>(pivot);
      repeat<kRadius>([&](int j) GS_INLINE {
        const int i = p + 1 + j;
        const T multiplier = rows[i][kRadius - 1 - j] * pivot;
        repeat<kRadius>([&](int k) GS_INLINE {
          rows[i][kRadius + k - j] -= multiplier * rows[p][kRadius + 1 + k];
          left[i][k] -= multiplier * left[p][k];
        });
        below_[lane][p][j] = as<Real>(multiplier);
        above_[lane][p][j] = as<Real>(rows[p][kRadius + 1 + j] * pivot);
        from_left_[lane][p][j] = as<Real>(left[p][j] * pivot);
      });
      repeat<kRadius>([&](int j) GS_INLINE {
        T weight = as<T>(p == j + (is_short ? 1 : 0));
        repeat<kRadius>([&](int k) GS_INLINE {
          if (k < p) weight -= to_head[p - 1 - k][j] * rows[p - 1 - k][kRadius + 1 + k];
        });
        to_head[p][j] = weight * pivot;
        to_head_[lane][p][j] = as<Real>(to_head[p][j]);
        repeat<kRadius>([&](int k) GS_INLINE {
          head_from_left(j, k) += to_head[p][j] * left[p][k];
          if (kInner + k - p <= kRadius) head_from_own(j, k) += to_head[p][j] * entry<T>(rows, p, kInner + k);
        });
      });
    });
    lower = Matrix::of([&](int i, int j) GS_INLINE { return left[kInner + i][j]; });
  }

  PerLane<Real[kInner]> pivot_;
  PerLane<Real[kInner][kRadius]> below_;
  PerLane<Real[kInner][kRadius]> above_;
  PerLane<Real[kInner][kRadius]> from_left_;
  PerLane<Real[kInner][kRadius]> to_head_;
  PerLane<SmallMatrix<Real, kRadius>> from_next_;
  RingSolver<kRadius> ring_;
};

}  // namespace gs

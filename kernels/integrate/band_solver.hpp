// Solves a banded system, periodic or not, whose rows are spread over the lanes as in StripLayout. Its
// entries are blocks that couple the fields at two points.
//
// The last Radius points of each lane are its separators. A lane eliminates its other, inner points by
// itself, without pivoting. What remains couples each lane's separators to its two neighbours': the ring
// solver's job.
#pragma once

#include "integrate/difference_space.hpp"
#include "integrate/ring_solver.hpp"

namespace gs {

constexpr int kBandWidth = 2 * kRadius + 1;

template <class T>
using FieldBlock = SmallMatrix<T, kFields>;

// Entry [slot][kRadius + j] multiplies the point j places to the right.
template <class T>
using Band = PerLane<FieldBlock<T>[kPerLane][kBandWidth]>;

// For ODEs, where the band is one block.
class PointSolver {
 public:
  template <class T>
  GS_FN void factor(Band<T>& band) {
    inverse_ = band[0][0][0].inverse().template converted<Real>();
  }

  template <class Give, class Take>
  GS_FN void solve(const Give& give, const Take& take) const {
    Real y[kFields];
    Real x[kFields] = {};
    repeat<kFields>([&](int field) GS_INLINE { y[field] = give(field, Point{}); });
    inverse_.add_product(x, y);
    repeat<kFields>([&](int field) GS_INLINE { take(field, Point{}, x[field]); });
  }

 private:
  FieldBlock<Real> inverse_;
};

template <int Radius>
class BandSolver {
  static constexpr int kInner = kPerLane - Radius;
  static constexpr int kSeparators = Radius * kFields;
  using Block = FieldBlock<Real>;
  template <class T>
  using Rows = FieldBlock<T> (*)[kBandWidth];

 public:
  // Works in the precision of T and overwrites `band`.
  template <class T>
  GS_FN void factor(Band<T>& band) {
    using Matrix = SmallMatrix<T, kSeparators>;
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
          joined<T>([&](int i, int j) GS_INLINE { return entry<T>(band[lane], kInner + i, kInner + j); });
      const Matrix next =
          -joined<T>([&](int i, int j) GS_INLINE { return entry<T>(band[lane], kInner + i, kPerLane + j); });
      diagonal[lane] = own + next * head_from_left[lane];
      upper[lane] = next * head_from_own[lane];
      from_next_[lane] = next.template converted<Real>();
    });
    ring_.template factor<Matrix>(lower, diagonal, upper);
  }

  // give(field, at) is the right-hand side; take(field, at, x) receives the solution.
  template <class Give, class Take>
  GS_FN void solve(const Give& give, const Take& take) const {
    PerLane<Real[kPerLane * kFields]> y;
    PerLane<Real[kSeparators]> head;
    team::local([&](int lane) GS_INLINE {
      repeat<kPerLane * kFields>([&](int n) GS_INLINE {
        const Point at = {lane, n / kFields};
        y[lane][n] = StripLayout::is_point(at) ? give(n % kFields, at) : Real{};
      });
      repeat<kSeparators>([&](int n) GS_INLINE { head[lane][n] = Real{}; });
      repeat<kInner, kUnrolledRows>([&](int p) GS_INLINE {
        repeat<Radius>([&](int j) GS_INLINE {
          below_[lane][p][j].template add_product<-1>(y[lane] + (p + 1 + j) * kFields, y[lane] + p * kFields);
          to_head_[lane][p][j].add_product(head[lane] + j * kFields, y[lane] + p * kFields);
        });
      });
    });
    shift_vectors<kSeparators>(1, head, head);
    PerLane<Real[kSeparators]> own;
    team::local([&](int lane) GS_INLINE {
      repeat<kSeparators>([&](int n) GS_INLINE { own[lane][n] = y[lane][kInner * kFields + n]; });
      from_next_[lane].add_product(own[lane], head[lane]);
    });
    ring_.solve(own);
    PerLane<Real[kSeparators]> left;
    shift_vectors<kSeparators>(-1, own, left);
    team::local([&](int lane) GS_INLINE {
      Real x[kPerLane * kFields] = {};
      repeat<kSeparators>([&](int n) GS_INLINE { x[kInner * kFields + n] = own[lane][n]; });
      repeat<kInner, kUnrolledRows>([&](int n) GS_INLINE {
        const int p = kInner - 1 - n;
        Real* here = x + p * kFields;
        pivot_[lane][p].add_product(here, y[lane] + p * kFields);
        repeat<Radius>([&](int j) GS_INLINE {
          from_left_[lane][p][j].template add_product<-1>(here, left[lane] + j * kFields);
        });
        // The nearest neighbour comes last: it is the one that has to be waited for.
        repeat<Radius>([&](int j) GS_INLINE {
          above_[lane][p][Radius - 1 - j].template add_product<-1>(here, here + (Radius - j) * kFields);
        });
      });
      repeat<kPerLane * kFields>([&](int n) GS_INLINE { take(n % kFields, Point{lane, n / kFields}, x[n]); });
    });
  }

 private:
  static constexpr bool kUnrolledRows = SmallMatrix<Real, kSeparators>::kInRegisters;

  template <class T>
  GS_FN static FieldBlock<T> entry(Rows<T> rows, int row, int column) {
    const int offset = column - row;
    return offset < -Radius || offset > Radius ? FieldBlock<T>{} : rows[row][Radius + offset];
  }

  template <class T>
  GS_FN static FieldBlock<T> either(bool first, const FieldBlock<T>& a, const FieldBlock<T>& b) {
    return FieldBlock<T>::of([&](int i, int j) GS_INLINE { return first ? a(i, j) : b(i, j); });
  }

  template <class T, class Give>
  GS_FN static SmallMatrix<T, kSeparators> joined(const Give& block_at) {
    SmallMatrix<T, kSeparators> matrix;
    repeat<Radius * Radius, kUnrolledRows>([&](int n) GS_INLINE {
      const FieldBlock<T> block = block_at(n / Radius, n % Radius);
      block.each_cell([&](int i, int j) GS_INLINE {
        matrix(n / Radius * kFields + i, n % Radius * kFields + j) = block(i, j);
      });
    });
    return matrix;
  }

  // A lane's head, its first Radius points, is what the separators of the lane before it reach. Elimination
  // leaves
  //     head = to_head y - head_from_left (left separators) - head_from_own (own separators).
  template <class T, class Matrix>
  GS_FN void eliminate(int lane, Rows<T> rows, Matrix& lower, Matrix& head_from_left, Matrix& head_from_own) {
    using Entry = FieldBlock<T>;
    // In a short lane, slot 0 stands for the last left separator.
    const bool is_short = StripLayout::is_short(lane);
    Entry left[kPerLane][Radius];
    repeat<kPerLane, kUnrolledRows>([&](int i) GS_INLINE {
      repeat<Radius>([&](int j) GS_INLINE {
        left[i][j] = either(is_short, i == 0 ? Entry{} : entry<T>(rows, i, j + 1 - Radius),
                            entry<T>(rows, i, j - Radius));
      });
      if (i > 0 && i <= Radius) rows[i][Radius - i] = either(is_short, Entry{}, rows[i][Radius - i]);
    });

    Entry to_head[kInner][Radius] = {};
    Entry from_left[Radius][Radius] = {};
    Entry from_own[Radius][Radius] = {};
    repeat<kInner, kUnrolledRows>([&](int p) GS_INLINE {
      const Entry pivot = rows[p][Radius].inverse();
      pivot_[lane][p] = pivot.template converted<Real>();
      repeat<Radius, kUnrolledRows>([&](int j) GS_INLINE {
        const int i = p + 1 + j;
        const Entry multiplier = rows[i][Radius - 1 - j] * pivot;
        repeat<Radius, kUnrolledRows>([&](int k) GS_INLINE {
          rows[i][Radius + k - j] = rows[i][Radius + k - j] - multiplier * rows[p][Radius + 1 + k];
          left[i][k] = left[i][k] - multiplier * left[p][k];
        });
        below_[lane][p][j] = multiplier.template converted<Real>();
        above_[lane][p][j] = (pivot * rows[p][Radius + 1 + j]).template converted<Real>();
        from_left_[lane][p][j] = (pivot * left[p][j]).template converted<Real>();
      });
      repeat<Radius, kUnrolledRows>([&](int j) GS_INLINE {
        Entry weight =
            Entry::of([&](int a, int b) GS_INLINE { return as<T>(a == b && p == j + (is_short ? 1 : 0)); });
        repeat<Radius, kUnrolledRows>([&](int k) GS_INLINE {
          if (k < p) weight = weight - to_head[p - 1 - k][j] * rows[p - 1 - k][Radius + 1 + k];
        });
        to_head[p][j] = weight * pivot;
        to_head_[lane][p][j] = to_head[p][j].template converted<Real>();
        repeat<Radius, kUnrolledRows>([&](int k) GS_INLINE {
          from_left[j][k] = from_left[j][k] + to_head[p][j] * left[p][k];
          if (kInner + k - p <= Radius)
            from_own[j][k] = from_own[j][k] + to_head[p][j] * entry<T>(rows, p, kInner + k);
        });
      });
    });
    lower = joined<T>([&](int i, int j) GS_INLINE { return left[kInner + i][j]; });
    head_from_left = joined<T>([&](int i, int j) GS_INLINE { return from_left[i][j]; });
    head_from_own = joined<T>([&](int i, int j) GS_INLINE { return from_own[i][j]; });
  }

  PerLane<Block[kInner]> pivot_;
  PerLane<Block[kInner][Radius]> below_;
  PerLane<Block[kInner][Radius]> above_;
  PerLane<Block[kInner][Radius]> from_left_;
  PerLane<Block[kInner][Radius]> to_head_;
  PerLane<SmallMatrix<Real, kSeparators>> from_next_;
  RingSolver<kSeparators> ring_;
};

}  // namespace gs

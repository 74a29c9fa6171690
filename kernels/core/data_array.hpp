// Look-ups in a job's arrays from files, on the host and in kernels. Whatever an index or a query is, even
// NaN, they read only within the array.
#pragma once

#include "core/compiler.hpp"

namespace gs {

// The lesser of `most` and the whole part of the number; 0 for what is negative or NaN.
GS_FN int whole_up_to(double number, int most) {
  return number >= most ? most : number > 0 ? static_cast<int>(number) : 0;
}

struct DataArray {
  const double* values;
  int rows, columns;  // one column, or one for each run of the whole sweep
  // Of values at the grid's points:
  int order;  // of the differences
  bool periodic;

  GS_FN const double* column(double run) const {
    return values + static_cast<long long>(whole_up_to(run, columns - 1)) * rows;
  }

  GS_FN double entry(double run, double row) const { return column(run)[whole_up_to(row, rows - 1)]; }

  // The row k for which the query lies from entry k to entry k + 1, or else the nearest. They are monotonic.
  // Inlined at every point of a lane, the search would take long to compile.
  GS_APART double interval(double run, double query) const {
    const double* knots = column(run);
    int low = 0, high = rows - 1;
    const double span = knots[high] - knots[0];
    const auto is_before = [&](int row)
                               GS_INLINE { return span > 0 ? query < knots[row] : query > knots[row]; };
    // Most tables are evenly spaced, and need no search.
    const int guess = whole_up_to((query - knots[0]) / span * high, high - 1);
    if (!is_before(guess) && is_before(guess + 1)) return guess;
    while (high - low > 1) {
      const int middle = low + (high - low) / 2;
      (is_before(middle) ? high : low) = middle;
    }
    return low;
  }

  // Stencils also ask for values halfway between points, and past a wall.
  GS_FN double point_value(double run, double index) const {
    const double* points = column(run);
    const int below = whole_up_to(index, rows - 1);
    if (below == index) return points[below];
    if (!periodic && !(index > 0 && index < rows - 1))
      return polynomial(points, index > 0 ? rows - order - 2 : 0, order + 2, index);
    const int centred = below + 1 - order / 2;
    const double value =
        polynomial(points, periodic ? centred : whole_up_to(centred, rows - order), order, index);
    // Beside a jump a cubic overshoots, and must not turn a diffusivity negative.
    const double left = points[below], right = points[(below + 1) % rows];
    const double least = 0.5 * (left < right ? left : right), most = 0.5 * (left < right ? right : left);
    return least >= 0 && value < least ? least : most <= 0 && value > most ? most : value;
  }

  // Lagrange's, through `count` points from `first` on.
  GS_FN double polynomial(const double* points, int first, int count, double index) const {
    double sum = 0;
    GS_ROLLED
    for (int m = 0; m < count; ++m) {
      double term = points[(first + m + rows) % rows];
      GS_ROLLED
      for (int other = 0; other < count; ++other)
        term *= other == m ? 1 : (index - first - other) / (m - other);
      sum += term;
    }
    return sum;
  }
};

}  // namespace gs

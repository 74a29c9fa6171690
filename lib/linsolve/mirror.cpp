#include "linsolve/mirror.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>

#include "support/parallel.hpp"

namespace gpusolve {
namespace {

constexpr long long kRowsAtOnce = 4096;
constexpr double kRoundOffs = 32;

class Comparison {
 public:
  Comparison(const SparseRows& matrix, Mirror mirror, double epsilon)
      : matrix_(matrix), numbers_(matrix.entry_numbers()), epsilon_(epsilon), zeros_(numbers_) {
    const int parts = matrix.complex ? 2 : 1;
    for (int n = 0; n < numbers_; ++n) {
      const int in_block = n / parts;
      images_.push_back(
          {(in_block % matrix.block * matrix.block + in_block / matrix.block) * parts + n % parts,
           mirror == Mirror::kAdjoint && n % parts == 1 ? -1.0 : 1.0});
    }
  }

  // Compares the entries on one side of the diagonal with their images.
  bool agrees(bool above) {
    std::atomic<bool> same = true;
    in_parallel(matrix_.rows, kRowsAtOnce, [&](long long first, long long end) {
      long long unmet = 0;
      for (auto row = static_cast<int>(first); row < end && same; ++row) {
        if (!row_agrees(row, above, unmet)) same = false;
      }
      unmet_ += unmet;
    });
    return same;
  }

  // The entries on the other side that were no image of one on the first.
  long long unmet() const { return unmet_; }

 private:
  struct Image {
    int place;
    double sign;
  };

  bool row_agrees(int row, bool above, long long& unmet) const {
    const std::span<const int> columns = matrix_.columns_of(row);
    bool same = entry_agrees(diagonal(row), diagonal(row), row, row);
    for (int k = 0; k < std::ssize(columns); ++k) {
      const int column = columns[k];
      if ((column > row) != above) {
        ++unmet;
        continue;
      }
      const std::span<const int> others = matrix_.columns_of(column);
      const auto found = std::ranges::lower_bound(others, row);
      const bool paired = found != others.end() && *found == row;
      unmet -= paired ? 1 : 0;
      same &=
          entry_agrees(matrix_.value(row, k),
                       paired ? matrix_.value(column, found - others.begin()) : zeros_.data(), row, column);
    }
    return same;
  }

  // An entry that is a sum has the round-off of its terms, which are about as large as the diagonal.
  bool entry_agrees(const double* entry, const double* image, int row, int column) const {
    double gap = 0;
    for (int n = 0; n < numbers_; ++n)
      gap = std::max(gap, std::abs(entry[n] - images_[n].sign * image[images_[n].place]));
    return gap == 0 || gap <= kRoundOffs * epsilon_ *
                                  (size_of(entry) +
                                   std::sqrt(size_of(diagonal(row))) * std::sqrt(size_of(diagonal(column))));
  }

  const double* diagonal(std::size_t row) const { return &matrix_.diagonal[row * numbers_]; }

  double size_of(const double* entry) const {
    double size = 0;
    for (int n = 0; n < numbers_; ++n) size = std::max(size, std::abs(entry[n]));
    return size;
  }

  const SparseRows& matrix_;
  int numbers_;
  double epsilon_;
  std::vector<double> zeros_;
  std::vector<Image> images_;
  std::atomic<long long> unmet_ = 0;
};

}  // namespace

bool is_own_mirror(const SparseRows& matrix, Mirror mirror, double epsilon) {
  Comparison comparison(matrix, mirror, epsilon);
  return comparison.agrees(true) && (comparison.unmet() == 0 || comparison.agrees(false));
}

}  // namespace gpusolve

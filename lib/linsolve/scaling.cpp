#include "linsolve/scaling.hpp"

#include <algorithm>
#include <mutex>

#include "support/parallel.hpp"

namespace gpusolve {
namespace {

constexpr long long kNumbersAtOnce = 1 << 16;
// A matrix of an ordinary size is left alone, so that Jacobi's 1 for a missing diagonal is the user's 1.
constexpr int kOrdinaryExponent = 20;

double size_of_number(std::complex<double> value) {
  return std::max(std::abs(value.real()), std::abs(value.imag()));
}

int exponent_of(double size) { return size > 0 ? std::max(std::ilogb(size), -1000) : 0; }

}  // namespace

Scaling::Scaling(const Systems& systems, const Slicing& slicing)
    : systems_(systems), slicing_(slicing), sizes_(systems.rhs.columns) {
  double largest = systems.matrix.largest;
  for (const std::complex<double> shift : systems.shifts) largest = std::max(largest, size_of_number(shift));
  if (std::abs(exponent_of(largest)) > kOrdinaryExponent) matrix_exponent_ = exponent_of(largest);
  const long long rows = systems.matrix.unknowns();
  in_parallel(systems.rhs.columns, kNumbersAtOnce / rows + 1, [&](long long first, long long end) {
    for (long long column = first; column < end; ++column) {
      double size = 0;
      for (long long row = 0; row < rows; ++row)
        size = std::max(size, size_of_number(value_at(systems.rhs, row, column)));
      const double scale = std::ldexp(1, -exponent_of(size));
      double squared = 0;
      for (long long row = 0; row < rows; ++row)
        squared += std::norm(scale * value_at(systems.rhs, row, column));
      sizes_[column] = {exponent_of(size), squared};
    }
  });
}

double Scaling::of_matrix() const { return std::ldexp(1, -matrix_exponent_); }

gs::linear::Record Scaling::new_record(long long system) const {
  const Size& size = size_of(system);
  const std::complex<double> shift = of_matrix() * systems_.shift_of(system);
  gs::linear::Record record{};
  record.shift = {shift.real(), shift.imag()};
  record.tolerated = systems_.tolerance_is_absolute
                         ? std::pow(std::ldexp(systems_.tolerance, -size.exponent), 2)
                         : std::pow(systems_.tolerance, 2) * size.squared;
  record.flag = gs::linear::kRunning;
  record.stage = gs::linear::kNew;
  // With no right-hand side the solution is 0, whatever the guess.
  record.has_solution = systems_.guess.columns > 0 && size.squared > 0;
  return record;
}

// visit(a Scalar, system, the cell at which it starts, first place, end place)
template <class Visit>
void Scaling::each_stretch(long long first, std::size_t bytes, const Visit& visit) const {
  const long long rows = slicing_.rows();
  in_parallel(bytes / systems_.cell_bytes(), kNumbersAtOnce, [&](long long cell, long long end) {
    for (long long start = cell / rows * rows; start < end; start += rows) {
      const auto call = [&](auto scalar) {
        visit(scalar, first + start / rows, start, std::max(cell - start, 0LL), std::min(end - start, rows));
      };
      systems_.single ? call(0.0F) : call(0.0);
    }
  });
}

void Scaling::pack(const Columns& array, int exponent, long long first, std::span<std::byte> packed) const {
  const long long block = systems_.matrix.block;
  each_stretch(first, packed.size(),
               [&]<class Scalar>(Scalar, long long system, long long start, long long place, long long end) {
                 auto* to =
                     reinterpret_cast<Scalar*>(packed.data() + (start + place) * systems_.cell_bytes());
                 const long long column = system % array.columns;
                 const int shift = exponent - size_of(system).exponent;
                 // In two factors, since one might overflow.
                 const double scales[] = {std::ldexp(1, shift / 2), std::ldexp(1, shift - shift / 2)};
                 for (; place < end; ++place) {
                   const int row = slicing_.row_at[place];
                   for (int i = 0; i < block; ++i) {
                     const std::complex<double> value =
                         row < 0 ? 0 : value_at(array, row * block + i, column) * scales[0] * scales[1];
                     *to++ = static_cast<Scalar>(value.real());
                     if (systems_.complex) *to++ = static_cast<Scalar>(value.imag());
                   }
                 }
               });
}

void Scaling::pack_rhs(long long first, std::span<std::byte> packed) const {
  pack(systems_.rhs, 0, first, packed);
}

void Scaling::pack_guesses(long long first, std::span<std::byte> packed) const {
  pack(systems_.guess, matrix_exponent_, first, packed);
}

std::vector<long long> Scaling::unpack(long long first, std::span<const std::byte> packed,
                                       Buffer<std::byte>& solutions) const {
  const long long numbers = systems_.matrix.block * systems_.parts();
  solutions.resize(packed.size() / slicing_.rows() * systems_.matrix.rows);
  std::vector<long long> lost;
  std::vector<double> sizes(packed.size() / slicing_.rows() / systems_.cell_bytes());
  std::mutex mutex;
  each_stretch(first, packed.size(),
               [&]<class Scalar>(Scalar, long long system, long long start, long long place, long long end) {
                 const Scalar* from = reinterpret_cast<const Scalar*>(packed.data()) + start * numbers;
                 Scalar* to = reinterpret_cast<Scalar*>(solutions.data()) +
                              (system - first) * systems_.matrix.rows * numbers;
                 const int shift = size_of(system).exponent - matrix_exponent_;
                 const double scales[] = {std::ldexp(1, shift / 2), std::ldexp(1, shift - shift / 2)};
                 double largest = 0;
                 for (; place < end; ++place) {
                   const int row = slicing_.row_at[place];
                   for (int n = 0; n < numbers && row >= 0; ++n) {
                     largest = std::max<double>(largest, std::abs(from[place * numbers + n]));
                     to[row * numbers + n] =
                         static_cast<Scalar>(from[place * numbers + n] * scales[0] * scales[1]);
                   }
                 }
                 const std::lock_guard lock(mutex);
                 sizes[system - first] = std::max(sizes[system - first], largest);
               });
  for (long long n = 0; n < std::ssize(sizes); ++n) {
    const double size = std::ldexp(sizes[n], size_of(first + n).exponent - matrix_exponent_);
    if (sizes[n] > 0 && !(systems_.single ? std::isnormal(static_cast<float>(size)) : std::isnormal(size)))
      lost.push_back(first + n);
  }
  return lost;
}

double Scaling::norm(long long system, double residual) const {
  return std::ldexp(std::sqrt(residual), size_of(system).exponent);
}

double Scaling::relative(long long system, double residual) const {
  return size_of(system).squared > 0 ? std::sqrt(residual / size_of(system).squared) : 0;
}

}  // namespace gpusolve

// Moves vectors between the job's units and order and the device's. Powers of two bring every system near 1,
// so that no square overflows or vanishes, and change no bit otherwise.
#pragma once

#include "linsolve/arguments.hpp"
#include "linsolve/slicing.hpp"

namespace gpusolve {

class Scaling {
 public:
  Scaling(const Systems& systems, const Slicing& slicing);

  double of_matrix() const;
  gs::linear::Record new_record(long long system) const;

  // These are for the systems from `first` on, as many as the bytes hold.
  void pack_rhs(long long first, std::span<std::byte> packed) const;
  void pack_guesses(long long first, std::span<std::byte> packed) const;
  // As the result has them. Returns the systems whose solution is out of the range of its precision.
  std::vector<long long> unpack(long long first, std::span<const std::byte> packed,
                                Buffer<std::byte>& solutions) const;

  // From the kernel's square.
  double norm(long long system, double residual) const;
  double relative(long long system, double residual) const;

 private:
  struct Size {
    int exponent;
    double squared;  // when scaled
  };

  const Size& size_of(long long system) const { return sizes_[system % systems_.rhs.columns]; }
  template <class Visit>
  void each_stretch(long long first, std::size_t bytes, const Visit& visit) const;
  void pack(const Columns& array, int exponent, long long first, std::span<std::byte> packed) const;

  const Systems& systems_;
  const Slicing& slicing_;
  int matrix_exponent_ = 0;
  std::vector<Size> sizes_;  // of the right-hand sides
};

}  // namespace gpusolve

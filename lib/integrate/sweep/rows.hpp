// Where the values of a batch belong in a variable that has a row of outputs for each run.
#pragma once

#include <span>
#include <vector>

#include "io/result_file.hpp"

namespace gpusolve {

class Rows {
 public:
  // In the batch each slot has `outputs` of them, from `first_output` on. Only the first `known` have values.
  struct Shape {
    std::size_t all_outputs = 1, first_output = 0, outputs = 1, known = 1;
  };

  explicit Rows(const Shape& shape) : shape_(shape) {}
  // With one value for each run.
  explicit Rows(std::span<const long long> places);

  // The next slot. Its first `skipped` outputs were written before the run was suspended.
  void add(long long place, std::size_t skipped = 0);

  std::size_t values() const { return slots_ * shape_.outputs; }
  // `piece` is a part of the batch's values, of `value_bytes` each, and starts `start` bytes into them.
  std::vector<Fragment> fragments(std::size_t value_bytes, std::size_t start,
                                  std::span<const std::byte> piece) const;

 private:
  // Neighbours both in the batch and in the file.
  struct Stretch {
    std::size_t first_slot, slots, first_place, skipped;
  };

  Shape shape_;
  std::vector<Stretch> stretches_;
  std::size_t slots_ = 0;
};

}  // namespace gpusolve

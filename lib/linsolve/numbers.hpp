#pragma once

#include "io/arrays/array.hpp"

namespace gpusolve {

// The numbers of an array as doubles. Those of the usual types are not copied.
class Numbers {
 public:
  explicit Numbers(const DenseArray& array)
      : converted_(array.type == NumberType::kDouble || array.type == NumberType::kInt32 ? Buffer<double>()
                                                                                         : array.doubles()),
        doubles_(converted_.empty() ? reinterpret_cast<const double*>(array.bytes.data())
                                    : converted_.data()),
        integers_(array.type == NumberType::kInt32 ? reinterpret_cast<const int*>(array.bytes.data())
                                                   : nullptr) {}
  Numbers(const Numbers&) = delete;
  Numbers& operator=(const Numbers&) = delete;

  double operator[](long long n) const { return integers_ != nullptr ? integers_[n] : doubles_[n]; }

 private:
  Buffer<double> converted_;
  const double* doubles_;
  const int* integers_;
};

}  // namespace gpusolve

// One tridiagonal system a run, solved by cuSPARSE. The bands and right-hand sides are runs x points.
#pragma once

#include <cusparse.h>

#include <algorithm>
#include <cstddef>
#include <optional>

#include "case.hpp"
#include "device.cuh"

namespace bench {

class TridiagonalSystems {
 public:
  // cuSPARSE asks to see a right-hand side when it sizes its workspace.
  TridiagonalSystems(const Case& input, cudaStream_t stream, const double* example)
      : lower(input.count("runs") * input.count("points")),
        diagonal(lower.size()),
        upper(lower.size()),
        runs_(input.count("runs")),
        points_(input.count("points")) {
    BENCH_CHECK(cusparseCreate(library_.destination()));
    BENCH_CHECK(cusparseSetStream(library_.get(), stream));
    std::size_t bytes = 0;
    BENCH_CHECK(cusparseDgtsv2StridedBatch_bufferSizeExt(library_.get(), points_, lower.get(), diagonal.get(),
                                                         upper.get(), example, runs_, points_, &bytes));
    workspace_.emplace(std::max<std::size_t>(bytes, 1));  // never a null pointer
  }

  void queue_solve(double* in_place) {
    BENCH_CHECK(cusparseDgtsv2StridedBatch(library_.get(), points_, lower.get(), diagonal.get(), upper.get(),
                                           in_place, runs_, points_, workspace_->get()));
  }

  DeviceArray<double> lower;
  DeviceArray<double> diagonal;
  DeviceArray<double> upper;

 private:
  int runs_;
  int points_;
  std::optional<DeviceArray<std::byte>> workspace_;
  Owned<cusparseHandle_t, cusparseDestroy> library_;
};

}  // namespace bench

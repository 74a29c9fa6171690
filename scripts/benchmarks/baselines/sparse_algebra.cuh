// Sparse products by cuSPARSE and dot products by cuBLAS, fit to be recorded in a graph.
#pragma once

#include <cublas_v2.h>
#include <cusparse.h>

#include <cstddef>
#include <string>

#include "case.hpp"
#include "device.cuh"

namespace bench {

using Vector = DeviceArray<double>;

inline constexpr double kOne = 1;
inline constexpr double kZero = 0;

// The libraries, on the stream of one graph.
class Algebra {
 public:
  Algebra() {
    BENCH_CHECK(cusparseCreate(sparse_.destination()));
    BENCH_CHECK(cusparseSetStream(sparse(), stream()));
    BENCH_CHECK(cublasCreate(blas_.destination()));
    BENCH_CHECK(cublasSetStream(blas_.get(), stream()));
    // Without a workspace of its own, cuBLAS would allocate inside the graph.
    BENCH_CHECK(cublasSetWorkspace(blas_.get(), workspace_.get(), workspace_.size()));
    BENCH_CHECK(cublasSetPointerMode(blas_.get(), CUBLAS_POINTER_MODE_DEVICE));
  }

  StepGraph& graph() { return graph_; }
  cudaStream_t stream() const { return graph_.stream(); }
  cusparseHandle_t sparse() const { return sparse_.get(); }

  void dot(const Vector& a, const Vector& b, double* result) const {
    BENCH_CHECK(cublasDdot(blas_.get(), a.size(), a.get(), 1, b.get(), 1, result));
  }

  void copy(const Vector& from, Vector& to) const {
    BENCH_CHECK(cudaMemcpyAsync(to.get(), from.get(), to.size() * sizeof(double), cudaMemcpyDeviceToDevice,
                                stream()));
  }

  void clear(Vector& vector) const {
    BENCH_CHECK(cudaMemsetAsync(vector.get(), 0, vector.size() * sizeof(double), stream()));
  }

 private:
  StepGraph graph_;
  DeviceArray<char> workspace_{std::size_t{32} << 20};
  Owned<cusparseHandle_t, cusparseDestroy> sparse_;
  Owned<cublasHandle_t, cublasDestroy> blas_;
};

// Compressed rows of numbers, or of blocks that are stored by rows.
struct SparseMatrix {
  SparseMatrix(const Case& input, const std::string& prefix)
      : starts(input.indices(prefix + "starts")),
        columns(input.indices(prefix + "columns")),
        values(input.array(prefix + "values")) {}

  int rows() const { return starts.size() - 1; }

  DeviceArray<int> starts;
  DeviceArray<int> columns;
  Vector values;
};

// y = A x.
class CsrProduct {
 public:
  CsrProduct(const Algebra& algebra, const SparseMatrix& a, const Vector& x, Vector& y)
      : handle_(algebra.sparse()) {
    BENCH_CHECK(cusparseCreateCsr(a_.destination(), a.rows(), a.rows(), a.columns.size(), a.starts.get(),
                                  a.columns.get(), a.values.get(), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                  CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    BENCH_CHECK(cusparseCreateDnVec(x_.destination(), x.size(), x.get(), CUDA_R_64F));
    BENCH_CHECK(cusparseCreateDnVec(y_.destination(), y.size(), y.get(), CUDA_R_64F));
    std::size_t bytes = 0;
    BENCH_CHECK(call(cusparseSpMV_bufferSize, &bytes));
    BENCH_CHECK(cudaMalloc(buffer_.destination(), bytes + 1));  // never a null pointer
    BENCH_CHECK(call(cusparseSpMV_preprocess, buffer_.get()));
  }

  void queue() const { BENCH_CHECK(call(cusparseSpMV, buffer_.get())); }

 private:
  template <class Function, class Last>
  cusparseStatus_t call(Function function, Last last) const {
    return function(handle_, CUSPARSE_OPERATION_NON_TRANSPOSE, &kOne, a_.get(), x_.get(), &kZero, y_.get(),
                    CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last);
  }

  cusparseHandle_t handle_;
  Owned<void*, cudaFree> buffer_;
  Owned<cusparseSpMatDescr_t, cusparseDestroySpMat> a_;
  Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> x_;
  Owned<cusparseDnVecDescr_t, cusparseDestroyDnVec> y_;
};

class BsrProduct {
 public:
  BsrProduct(const Algebra& algebra, const SparseMatrix& a, const Vector& x, Vector& y)
      : handle_(algebra.sparse()), a_(a), x_(x), y_(y) {
    BENCH_CHECK(cusparseCreateMatDescr(general_.destination()));
  }

  void queue() const {
    BENCH_CHECK(cusparseDbsrmv(handle_, CUSPARSE_DIRECTION_ROW, CUSPARSE_OPERATION_NON_TRANSPOSE, a_.rows(),
                               a_.rows(), a_.columns.size(), &kOne, general_.get(), a_.values.get(),
                               a_.starts.get(), a_.columns.get(), x_.size() / a_.rows(), x_.get(), &kZero,
                               y_.get()));
  }

 private:
  cusparseHandle_t handle_;
  const SparseMatrix& a_;
  const Vector& x_;
  Vector& y_;
  Owned<cusparseMatDescr_t, cusparseDestroyMatDescr> general_;
};

}  // namespace bench

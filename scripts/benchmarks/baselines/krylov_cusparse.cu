// CG and BiCGSTAB on cuSPARSE and cuBLAS, replayed from a graph. Scalars stay on the device, and the updates
// between two dot products are one kernel. Every iteration forms the residual's norm, as a test for
// convergence would need.
#include <cmath>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include "case.hpp"
#include "device.cuh"
#include "krylov.hpp"
#include "sparse_algebra.cuh"

namespace bench {
namespace {

// Where the dot products go. The old and the new rho trade places, which saves a copy.
struct Dots {
  static constexpr int kCount = 6;

  explicit Dots(double* all)
      : rho(all), new_rho(all + 1), pivot(all + 2), rr(all + 3), tr(all + 4), tt(all + 5) {}

  __device__ double alpha() const { return *rho / *pivot; }
  __device__ double omega() const { return *tr / *tt; }

  double *rho, *new_rho, *pivot, *rr, *tr, *tt;
};

// A thread has one diagonal block, so that it can precondition what it has updated.
template <int kBlock, bool kJacobi>
__global__ void cg_advance(double* __restrict__ x, double* __restrict__ r, double* __restrict__ z,
                           const double* __restrict__ p, const double* __restrict__ q,
                           const double* __restrict__ inverses, Dots dots, int blocks) {
  const int block = item_index();
  if (block >= blocks) return;
  const double alpha = dots.alpha();
  double residual[kBlock];
  for (int row = 0; row < kBlock; ++row) {
    const int i = block * kBlock + row;
    x[i] += alpha * p[i];
    residual[row] = r[i] - alpha * q[i];
    r[i] = residual[row];
  }
  if constexpr (kJacobi) {
    for (int row = 0; row < kBlock; ++row) {
      double sum = 0;
      for (int k = 0; k < kBlock; ++k) sum += inverses[(row * kBlock + k) * blocks + block] * residual[k];
      z[block * kBlock + row] = sum;
    }
  }
}

__global__ void cg_turn(double* __restrict__ p, const double* __restrict__ z, Dots dots, int size) {
  const int i = item_index();
  if (i < size) p[i] = z[i] + *dots.new_rho / *dots.rho * p[i];
}

__global__ void bicgstab_half(double* __restrict__ r, const double* __restrict__ q, Dots dots, int size) {
  const int i = item_index();
  if (i < size) r[i] -= dots.alpha() * q[i];
}

__global__ void bicgstab_advance(double* __restrict__ x, double* __restrict__ r, const double* __restrict__ p,
                                 const double* __restrict__ t, Dots dots, int size) {
  const int i = item_index();
  if (i >= size) return;
  const double omega = dots.omega();
  x[i] += dots.alpha() * p[i] + omega * r[i];
  r[i] -= omega * t[i];
}

__global__ void bicgstab_turn(double* __restrict__ p, const double* __restrict__ r,
                              const double* __restrict__ q, Dots dots, int size) {
  const int i = item_index();
  if (i >= size) return;
  const double omega = dots.omega();
  p[i] = r[i] + *dots.new_rho / (*dots.pivot * omega) * (p[i] - omega * q[i]);
}

// What both methods have: q = A p, and a graph of a whole solve.
class Krylov {
 public:
  virtual ~Krylov() = default;

  void limit(int iterations) {
    // Once outside the graph, where the libraries are free to load their kernels.
    queue_solve(1);
    BENCH_CHECK(cudaStreamSynchronize(algebra_.stream()));
    algebra_.graph().record(1, [&] { queue_solve(iterations); });
  }

  void solve() { algebra_.graph().replay(1); }

  double residual_norm() const {
    double sum = 0;
    for (const double entry : r_.download()) sum += entry * entry;
    return std::sqrt(sum);
  }

 protected:
  Krylov(Algebra& algebra, const Case& input) : algebra_(algebra), b_(input.array("rhs")) {}

  template <class Kernel, class... Arguments>
  void update(Kernel kernel, int items, Arguments... arguments) const {
    launch(kernel, thread_per_item(items), algebra_.stream(), arguments..., dots_, items);
  }

  Algebra& algebra_;
  const Vector b_;
  const int size_ = b_.size();
  Vector x_ = Vector(size_), r_ = Vector(size_), p_ = Vector(size_), q_ = Vector(size_);
  Vector dot_values_ = Vector(Dots::kCount);
  Dots dots_{dot_values_.get()};

 private:
  // Each leaves its r' r, or the like, in new_rho.
  virtual void queue_first_direction() = 0;
  virtual void queue_iteration() = 0;

  void queue_solve(int iterations) {
    for (Vector* vector : {&x_, &p_, &q_}) algebra_.clear(*vector);
    algebra_.copy(b_, r_);
    algebra_.copy(ones_, dot_values_);
    queue_first_direction();
    for (int iteration = 0; iteration < iterations; ++iteration) {
      std::swap(dots_.rho, dots_.new_rho);
      queue_iteration();
    }
  }

  const Vector ones_{std::vector<double>(Dots::kCount, 1.0)};
};

template <class Product, int kBlock, bool kJacobi>
class ConjugateGradient : public Krylov {
 public:
  ConjugateGradient(Algebra& algebra, const SparseMatrix& a, const Case& input)
      : Krylov(algebra, input),
        inverses_(kJacobi ? input.array("inverses") : std::vector<double>(1)),
        product_(algebra, a, p_, q_) {}

 private:
  // While p and q are zero, this moves nothing and sets p = z.
  void queue_first_direction() override { queue_updates(); }

  void queue_iteration() override {
    product_.queue();
    algebra_.dot(p_, q_, dots_.pivot);
    queue_updates();
  }

  void queue_updates() {
    update(cg_advance<kBlock, kJacobi>, size_ / kBlock, x_.get(), r_.get(), z_.get(), p_.get(), q_.get(),
           inverses_.get());
    const Vector& z = kJacobi ? z_ : r_;
    algebra_.dot(r_, z, dots_.new_rho);
    if (kJacobi) algebra_.dot(r_, r_, dots_.rr);
    update(cg_turn, size_, p_.get(), z.get());
  }

  Vector z_ = Vector(size_);
  const Vector inverses_;
  Product product_;
};

// The shadow residual is b.
class Bicgstab : public Krylov {
 public:
  Bicgstab(Algebra& algebra, const SparseMatrix& a, const Case& input)
      : Krylov(algebra, input),
        direction_product_(algebra, a, p_, q_),
        residual_product_(algebra, a, r_, t_) {}

 private:
  void queue_first_direction() override {
    algebra_.copy(r_, p_);
    algebra_.dot(b_, r_, dots_.new_rho);
  }

  void queue_iteration() override {
    direction_product_.queue();
    algebra_.dot(b_, q_, dots_.pivot);
    update(bicgstab_half, size_, r_.get(), q_.get());
    residual_product_.queue();
    algebra_.dot(t_, r_, dots_.tr);
    algebra_.dot(t_, t_, dots_.tt);
    update(bicgstab_advance, size_, x_.get(), r_.get(), p_.get(), t_.get());
    algebra_.dot(r_, r_, dots_.rr);
    algebra_.dot(b_, r_, dots_.new_rho);
    update(bicgstab_turn, size_, p_.get(), r_.get(), q_.get());
  }

  Vector t_ = Vector(size_);
  CsrProduct direction_product_;
  CsrProduct residual_product_;
};

template <class Solver>
KrylovAnswer time_solver(const Case& input, const std::string& matrix_prefix = "") {
  Algebra algebra;
  const SparseMatrix matrix(input, matrix_prefix);
  return time_iteration(Solver(algebra, matrix, input), input);
}

KrylovAnswer time_fastest(const Case& input) {
  const bool jacobi = input.count("jacobi") != 0;
  const int block = input.count("block");
  const bool cg = input.scheme() == "cg";
  if (!cg && !jacobi) return time_solver<Bicgstab>(input);
  if (cg && !jacobi) return time_solver<ConjugateGradient<CsrProduct, 1, false>>(input);
  if (cg && block == 1) return time_solver<ConjugateGradient<CsrProduct, 1, true>>(input);
  if (!cg || block != 3) throw std::runtime_error("Jacobi is only for CG, on numbers or 3x3 blocks");
  const KrylovAnswer csr = time_solver<ConjugateGradient<CsrProduct, 3, true>>(input);
  const KrylovAnswer bsr = time_solver<ConjugateGradient<BsrProduct, 3, true>>(input, "block_");
  return bsr.seconds < csr.seconds ? bsr : csr;
}

void answer_case(const Case& input) { time_fastest(input).write_to(input); }

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer_case); }

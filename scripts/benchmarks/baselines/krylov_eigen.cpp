// Eigen's CG and BiCGSTAB with its diagonal preconditioner.
#include <eigen3/Eigen/Sparse>
#include <stdexcept>
#include <vector>

#include "case.hpp"
#include "krylov.hpp"

namespace bench {
namespace {

// Eigen spreads a product over threads only when the matrix is stored by rows, and both triangles are used.
using Matrix = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using ConjugateGradient = Eigen::ConjugateGradient<Matrix, Eigen::Lower | Eigen::Upper>;

Matrix read_matrix(const Case& input) {
  const std::vector<int> starts = input.indices("starts");
  const std::vector<int> columns = input.indices("columns");
  const std::vector<double> values = input.array("values");
  const Eigen::Index rows = std::ssize(starts) - 1;
  return Eigen::Map<const Matrix>(rows, rows, std::ssize(values), starts.data(), columns.data(),
                                  values.data());
}

template <class Method>
class EigenSolver {
 public:
  explicit EigenSolver(const Case& input)
      : matrix_(read_matrix(input)),
        rhs_(Eigen::VectorXd::Map(input.array("rhs").data(), matrix_.rows())),
        method_(matrix_) {
    method_.setTolerance(0);
  }

  void limit(int iterations) { method_.setMaxIterations(iterations); }

  void solve() {
    x_ = method_.solve(rhs_);
    if (method_.iterations() != method_.maxIterations()) throw std::runtime_error("Eigen stopped early");
  }

  double residual_norm() const { return (rhs_ - matrix_ * x_).norm(); }

 private:
  Matrix matrix_;
  Eigen::VectorXd rhs_;
  Eigen::VectorXd x_;
  Method method_;
};

void answer_case(const Case& input) {
  Eigen::setNbThreads(input.count("threads"));
  if (input.scheme() == "cg") {
    time_iteration(EigenSolver<ConjugateGradient>(input), input).write_to(input);
  } else {
    time_iteration(EigenSolver<Eigen::BiCGSTAB<Matrix>>(input), input).write_to(input);
  }
}

}  // namespace
}  // namespace bench

int main() { return bench::serve(bench::answer_case); }

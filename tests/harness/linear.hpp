// Linear systems for tests: plain matrices, their files, and textbook methods to compare with.
#pragma once

#include <random>

#include "harness/command.hpp"
#include "linsolve/task.hpp"

namespace gpusolve::testing {

using Complex = std::complex<double>;
using Vector = std::vector<Complex>;

struct Matrix {
  explicit Matrix(int size) : rows(size) {}

  std::vector<std::map<int, Complex>> rows;

  int size() const { return static_cast<int>(rows.size()); }
  Vector times(const Vector& x, Complex shift = 0) const;
  double relres(const Vector& x, const Vector& b, Complex shift = 0) const;
  std::string matrix_market() const;
};

struct Recipe {
  int particles, neighbours;  // on average
  int block = 1;
  bool hermitian = true, complex = false;
  int reach = 40;  // of a link, in rows
  int hubs = 0;    // rows that are linked to every third
};

// Its diagonal dominates.
Matrix random_matrix(const Recipe& recipe, std::mt19937& random);
Matrix second_difference(int size);
Vector random_vector(int size, bool complex, std::mt19937& random);

// The norms of the first residuals, from a zero guess and with the inverse of the diagonal.
Values textbook_cg(const Matrix& matrix, const Vector& b, int iterations);
Values textbook_bicgstab(const Matrix& matrix, const Vector& b, int iterations);

// A folder for a job's files. The methods that write return the setting that names the file.
class Bench : public Workspace {
 public:
  std::string array(const std::string& key, const Vector& values, long long rows) const;
  std::string matrix(const Matrix& matrix) const;
  // With NaN wherever nothing may be read.
  Names neighbour_lists(const Matrix& matrix, int block) const;

  Document job(const Names& settings) const;
  Result solve(const Names& settings, const SolverPace& pace = {}) const;
  std::string refusal(const Names& settings) const;
};

Vector column_of(const Array& array, long long column = 0);

}  // namespace gpusolve::testing

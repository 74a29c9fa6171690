#include "harness/linear.hpp"

#include "device/choice.hpp"

namespace gpusolve::testing {
namespace {

Complex dot(const Vector& a, const Vector& b) {
  Complex sum = 0;
  for (std::size_t n = 0; n < a.size(); ++n) sum += std::conj(a[n]) * b[n];
  return sum;
}

double norm(const Vector& a) { return std::sqrt(dot(a, a).real()); }

Vector plus(Vector a, Complex factor, const Vector& b) {
  for (std::size_t n = 0; n < a.size(); ++n) a[n] += factor * b[n];
  return a;
}

Vector over_diagonal(const Matrix& matrix, Vector r) {
  for (int row = 0; row < matrix.size(); ++row) r[row] /= matrix.rows[row].at(row);
  return r;
}

bool is_complex(Complex value) { return value.imag() != 0; }

}  // namespace

Vector Matrix::times(const Vector& x, Complex shift) const {
  Vector product(x.size());
  for (int row = 0; row < size(); ++row) {
    product[row] = shift * x[row];
    for (const auto& [column, value] : rows[row]) product[row] += value * x[column];
  }
  return product;
}

double Matrix::relres(const Vector& x, const Vector& b, Complex shift) const {
  return norm(plus(b, -1, times(x, shift))) / norm(b);
}

std::string Matrix::matrix_market() const {
  std::size_t count = 0;
  bool complex = false;
  for (const auto& row : rows) {
    count += row.size();
    for (const auto& [column, value] : row) complex |= is_complex(value);
  }
  std::string text = fmt::format("%%MatrixMarket matrix coordinate {} general\n{} {} {}\n",
                                 complex ? "complex" : "real", size(), size(), count);
  for (int row = size(); row-- > 0;) {
    for (const auto& [column, value] : rows[row])
      text += fmt::format("{} {} {} {}\n", row + 1, column + 1, value.real(),
                          complex ? fmt::to_string(value.imag()) : "");
  }
  return text;
}

Vector random_vector(int size, bool complex, std::mt19937& random) {
  std::uniform_real_distribution<double> number(-1, 1);
  Vector vector(size);
  for (Complex& value : vector) value = {number(random), complex ? number(random) : 0};
  return vector;
}

Matrix random_matrix(const Recipe& recipe, std::mt19937& random) {
  const int block = recipe.block;
  Matrix matrix(recipe.particles * block);
  const auto link = [&](int a, int b) {
    const Vector values = random_vector(block * block, recipe.complex, random);
    for (int n = 0; n < block * block; ++n) {
      matrix.rows[a * block + n % block][b * block + n / block] = values[n];
      matrix.rows[b * block + n / block][a * block + n % block] =
          recipe.hermitian ? std::conj(values[n]) : -0.5 * values[n];
    }
  };
  for (int particle = 0; particle < recipe.particles; ++particle) {
    link(particle, particle);
    for (unsigned left = random() % (recipe.neighbours + 1); left > 0; --left)
      link(particle, static_cast<int>((particle + random() % recipe.reach) % recipe.particles));
    for (int hub = 0; hub < recipe.hubs && particle % 3 == 0; ++hub)
      link(particle, (7 * hub + 1) % recipe.particles);
  }
  for (int row = 0; row < matrix.size(); ++row) {
    double sum = 0.1;
    for (const auto& [column, value] : matrix.rows[row]) sum += std::abs(value);
    matrix.rows[row][row] = sum;
  }
  return matrix;
}

Matrix second_difference(int size) {
  Matrix matrix(size);
  for (int row = 0; row < size; ++row) {
    matrix.rows[row][row] = 2;
    if (row > 0) matrix.rows[row][row - 1] = matrix.rows[row - 1][row] = -1;
  }
  return matrix;
}

Values textbook_cg(const Matrix& matrix, const Vector& b, int iterations) {
  Vector r = b;
  Vector p = over_diagonal(matrix, r);
  Values norms = {norm(r)};
  while (std::ssize(norms) <= iterations) {
    const Complex rho = dot(r, over_diagonal(matrix, r));
    const Vector q = matrix.times(p);
    r = plus(r, -rho / dot(p, q), q);
    const Vector z = over_diagonal(matrix, r);
    p = plus(z, dot(r, z) / rho, p);
    norms.push_back(norm(r));
  }
  return norms;
}

Values textbook_bicgstab(const Matrix& matrix, const Vector& b, int iterations) {
  Vector r = b;
  Vector p = r;
  Values norms = {norm(r)};
  while (std::ssize(norms) <= iterations) {
    const Complex rho = dot(b, r);
    const Vector v = matrix.times(over_diagonal(matrix, p));
    const Complex alpha = rho / dot(b, v);
    const Vector s = plus(r, -alpha, v);
    const Vector t = matrix.times(over_diagonal(matrix, s));
    const Complex omega = dot(t, s) / dot(t, t);
    r = plus(s, -omega, t);
    p = plus(r, dot(b, r) / rho * alpha / omega, plus(p, -omega, v));
    norms.push_back(norm(r));
  }
  return norms;
}

std::string Bench::array(const std::string& key, const Vector& values, long long rows) const {
  const bool complex = std::ranges::any_of(values, is_complex);
  std::string bytes;
  for (const Complex& value : values)
    bytes.append(reinterpret_cast<const char*>(&value), complex ? sizeof(Complex) : sizeof(double));
  write(key + ".bin", bytes);
  return fmt::format(R"({}={{"file": "{}.bin", "type": "double", "shape": [{}, -1], "complex": {}}})", key,
                     path(key).string(), rows, complex);
}

std::string Bench::matrix(const Matrix& matrix) const {
  write("A.mtx", matrix.matrix_market());
  return fmt::format(R"(matrix={{"file": "{}"}})", path("A.mtx").string());
}

Names Bench::neighbour_lists(const Matrix& matrix, int block) const {
  const int particles = matrix.size() / block;
  std::size_t width = 0;
  for (const auto& row : matrix.rows) width = std::max(width, row.size() / block + 2);
  Vector neighbours(particles * width, NAN);
  Vector values(matrix.size() * width * block, NAN);
  for (int particle = 0; particle < particles; ++particle) {
    // Backwards, since particle codes do not sort their lists.
    std::vector<int> near;
    for (const auto& [column, value] : matrix.rows[particle * block]) {
      if (column % block == 0 && column / block != particle) near.push_back(column / block);
    }
    neighbours[particles + particle] = static_cast<double>(near.size());
    near.push_back(particle);
    std::ranges::reverse(near);
    for (int k = 0; k < std::ssize(near); ++k) {
      if (k > 0) neighbours[(k + 1) * particles + particle] = near[k] + 1;
      for (int n = 0; n < block * block; ++n) {
        const int row = particle * block + n % block;
        values[(k * block + n / block) * matrix.size() + row] =
            matrix.rows[row].at(near[k] * block + n / block);
      }
    }
  }
  return {array("matrix.neighbors", neighbours, particles), array("matrix.values", values, matrix.size())};
}

Document Bench::job(const Names& settings) const {
  return Job{R"({"task": "linsolve", "rhs": 1})", settings}.document();
}

Result Bench::solve(const Names& settings, const SolverPace& pace) const {
  const LinsolveTask task(job(settings));
  Console console(true);
  // Crews of several threads are tested on a machine with fewer cores too.
  const Devices devices = DeviceChoice(device_name(), std::max(pace.blocks, 2)).open(console);
  task.run(Destination(path("x.h5"), task.identity(), true), devices[0], console, {}, pace);
  return Result(path("x.h5"));
}

std::string Bench::refusal(const Names& settings) const {
  return refusal_of([&] { LinsolveTask(job(settings)).identity(); });
}

Vector column_of(const Array& array, long long column) {
  Vector vector(array.shape[0]);
  for (long long row = 0; row < array.shape[0]; ++row) vector[row] = array.complex(row, column);
  return vector;
}

}  // namespace gpusolve::testing

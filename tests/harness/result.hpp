// A result file, read back through HDF5.
#pragma once

#include <complex>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace gpusolve::testing {

using Values = std::vector<double>;

struct Array {
  std::vector<long long> shape;  // as Matlab shows it
  Values values;
  std::string matlab_class;
  Values imaginary = {};  // of a complex array

  // From 0, with the first index fastest.
  double operator()(long long i, long long j = 0, long long k = 0) const {
    return values.at(i + shape[0] * (j + shape[1] * k));
  }
  std::complex<double> complex(long long i, long long j = 0, long long k = 0) const {
    return {(*this)(i, j, k), imaginary.empty() ? 0 : imaginary.at(i + shape[0] * (j + shape[1] * k))};
  }
  std::string text() const { return {values.begin(), values.end()}; }
};

// Of x, t and the run.
using Exact = std::function<std::complex<double>(double, double, int)>;

class Result {
 public:
  explicit Result(const std::filesystem::path& path);

  bool has(const std::string& name) const { return arrays_.contains(name); }
  const Array& operator[](const std::string& name) const { return arrays_.at(name); }
  const Values& statuses() const { return (*this)["runs/status"].values; }

  // The largest distance of a field from the exact one, over all frames. It is NaN if any value is.
  double error(const Exact& exact, const std::string& field = "u") const;
  // All that is stored of one run, but for its number, as bits.
  std::vector<unsigned long long> bits_of_run(int run) const;
  // The variables that differ in any bit, but for the timing.
  std::string differences(const Result& other) const;

 private:
  std::map<std::string, Array> arrays_;
};

double distance(const Values& a, const Values& b);

}  // namespace gpusolve::testing

#include "harness/result.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <span>

#include "io/hdf5.hpp"

namespace gpusolve::testing {
namespace {

using hdf5::checked;
using hdf5::Id;

Array read_array(hid_t dataset) {
  const Id space(H5Dget_space(dataset));
  const Id attribute(H5Aopen(dataset, "MATLAB_class", H5P_DEFAULT));
  const Id text_type(H5Aget_type(attribute));
  Array array = {hdf5::shape_of(dataset), Values(H5Sget_simple_extent_npoints(space)),
                 std::string(H5Tget_size(text_type), ' ')};
  const auto read_part = [&](const char* name, Values& part) {
    const Id type(H5Tcreate(H5T_COMPOUND, sizeof(double)));
    checked(H5Tinsert(type, name, 0, H5T_NATIVE_DOUBLE));
    part.resize(array.values.size());
    checked(H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, part.data()));
  };
  if (H5Tget_class(Id(H5Dget_type(dataset))) == H5T_COMPOUND) {
    read_part("real", array.values);
    read_part("imag", array.imaginary);
  } else {
    checked(H5Dread(dataset, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, array.values.data()));
  }
  checked(H5Aread(attribute, text_type, array.matlab_class.data()));
  return array;
}

double worse(double a, double b) { return std::isnan(a) || a > b ? a : b; }

}  // namespace

Result::Result(const std::filesystem::path& path) {
  const hdf5::FileAccess access;
  const Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, access));
  for (const std::string& name : hdf5::array_paths(file))
    arrays_[name] = read_array(Id(H5Dopen2(file, name.c_str(), H5P_DEFAULT)));
}

double Result::error(const Exact& exact, const std::string& field) const {
  const Array& u = (*this)[field];
  const Array& x = has("x") ? (*this)["x"] : Array{{1, 1}, {0}, ""};
  const Array& t = (*this)["t"];
  double largest = 0;
  for (int run = 0; run < u.shape[2]; ++run) {
    for (int frame = 0; frame < u.shape[1]; ++frame) {
      for (int point = 0; point < u.shape[0]; ++point) {
        const std::complex<double> wanted =
            exact(x(point, run % x.shape[1]), t(frame, run % t.shape[1]), run);
        largest = worse(largest, std::abs(u.complex(point, frame, run) - wanted));
      }
    }
  }
  return largest;
}

std::vector<unsigned long long> Result::bits_of_run(int run) const {
  std::vector<unsigned long long> bits;
  for (const auto& [name, array] : arrays_) {
    if (name == "x" || name == "t" || name == "t_samples" || name == "runs/number" ||
        name.starts_with("info/"))
      continue;
    for (const Values* part : {&array.values, &array.imaginary}) {
      const std::size_t each = part->size() / statuses().size();
      for (std::size_t n = 0; n < each; ++n)
        bits.push_back(std::bit_cast<unsigned long long>((*part)[run * each + n]));
    }
  }
  return bits;
}

std::string Result::differences(const Result& other) const {
  const auto same_bits = [](const Values& a, const Values& b) {
    return std::ranges::equal(std::as_bytes(std::span(a)), std::as_bytes(std::span(b)));
  };
  std::string names = arrays_.size() == other.arrays_.size() ? "" : "the number of variables; ";
  for (const auto& [name, array] : arrays_) {
    if (name.starts_with("info/timing/seconds") || name.ends_with("/device")) continue;
    if (!other.has(name) || array.shape != other[name].shape ||
        array.matlab_class != other[name].matlab_class || !same_bits(array.values, other[name].values) ||
        !same_bits(array.imaginary, other[name].imaginary)) {
      names += name + "; ";
    }
  }
  return names;
}

double distance(const Values& a, const Values& b) {
  double largest = a.size() == b.size() ? 0 : NAN;
  for (std::size_t n = 0; n < a.size() && n < b.size(); ++n) largest = worse(largest, std::abs(a[n] - b[n]));
  return largest;
}

}  // namespace gpusolve::testing

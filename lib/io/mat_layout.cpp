#include "io/mat_layout.hpp"

#include <fcntl.h>

#include <set>

#include "io/hdf5.hpp"
#include "support/files.hpp"

namespace gpusolve {
namespace {

using hdf5::checked;
using hdf5::Id;

constexpr hsize_t kUserBlockBytes = 512;
constexpr const char* kRunAxis = "gpusolve_run_axis";

// 116 characters of text, an unused offset, the version 0x0200 and the byte-order mark.
std::string mat_header() {
  using std::string_literals::operator""s;
  return fmt::format("{:<116}",
                     "MATLAB 7.3 MAT-file, Platform: GLNXA64, Created by: gpusolve HDF5 schema 1.00 .") +
         "\0\0\0\0\0\0\0\0\0\2IM"s;
}

void set_attribute(hid_t object, const char* name, hid_t type, const void* value) {
  const Id scalar(H5Screate(H5S_SCALAR));
  checked(H5Awrite(Id(H5Acreate2(object, name, type, scalar, H5P_DEFAULT, H5P_DEFAULT)), type, value));
}

void set_class(hid_t object, std::string_view matlab_class) {
  const Id type(H5Tcopy(H5T_C_S1));
  checked(H5Tset_size(type, matlab_class.size()));
  set_attribute(object, "MATLAB_class", type, matlab_class.data());
}

struct Storage {
  hid_t type;
  const char* matlab_class;
};

Storage storage_of(Element element) {
  return element == Element::kDouble   ? Storage{H5T_NATIVE_DOUBLE, "double"}
         : element == Element::kSingle ? Storage{H5T_NATIVE_FLOAT, "single"}
                                       : Storage{H5T_NATIVE_UINT16, "char"};
}

hid_t new_type(Element element, bool complex) {
  const hid_t part = storage_of(element).type;
  if (!complex) return H5Tcopy(part);
  const Id pair(H5Tcreate(H5T_COMPOUND, 2 * size_of(element)));
  checked(H5Tinsert(pair, "real", 0, part));
  checked(H5Tinsert(pair, "imag", size_of(element), part));
  return H5Tcopy(pair);
}

std::size_t add_array(hid_t file, const Variable& variable) {
  const std::vector<hsize_t> lengths(variable.shape.rbegin(), variable.shape.rend());
  const Id space(H5Screate_simple(static_cast<int>(lengths.size()), lengths.data(), nullptr));
  const Id creation(H5Pcreate(H5P_DATASET_CREATE));
  checked(H5Pset_alloc_time(creation, H5D_ALLOC_TIME_EARLY));
  checked(H5Pset_fill_time(creation, H5D_FILL_TIME_NEVER));
  const Id array(H5Dcreate2(file, variable.path.c_str(), Id(new_type(variable.element, variable.complex)),
                            space, H5P_DEFAULT, creation, H5P_DEFAULT));
  set_class(array, storage_of(variable.element).matlab_class);
  if (variable.element == Element::kChar) {
    constexpr int kUtf16 = 2;
    set_attribute(array, "MATLAB_int_decode", H5T_NATIVE_INT, &kUtf16);
  }
  if (variable.run_axis >= 0) set_attribute(array, kRunAxis, H5T_NATIVE_INT, &variable.run_axis);
  return checked(static_cast<long long>(H5Dget_offset(array)));
}

// Nothing, if the array is not as add_array() makes them.
std::optional<Variable> describe(hid_t array, const std::string& path) {
  Variable variable = {path, hdf5::shape_of(array)};
  if (H5Aexists(array, kRunAxis) > 0)
    checked(H5Aread(Id(H5Aopen(array, kRunAxis, H5P_DEFAULT)), H5T_NATIVE_INT, &variable.run_axis));
  if (H5Dget_offset(array) == HADDR_UNDEF || variable.run_axis >= std::ssize(variable.shape))
    return std::nullopt;
  const Id type(H5Dget_type(array));
  variable.complex = H5Tget_class(type) == H5T_COMPOUND;
  for (const Element element : {Element::kDouble, Element::kSingle, Element::kChar}) {
    variable.element = element;
    if (H5Tequal(type, Id(new_type(element, variable.complex))) > 0) return variable;
  }
  return std::nullopt;
}

}  // namespace

double Variable::bytes() const {
  auto bytes = static_cast<double>(size_of(element) * (complex ? 2 : 1));
  for (const long long length : shape) bytes *= length;
  return bytes;
}

double bytes_of(const std::vector<Variable>& variables) {
  double bytes = 0;
  for (const Variable& variable : variables) bytes += variable.bytes();
  return bytes;
}

std::map<std::string, std::size_t> lay_out_mat_file(const std::filesystem::path& path,
                                                    const std::vector<Variable>& variables) {
  std::map<std::string, std::size_t> offsets;
  {
    const hdf5::FileAccess access;
    const Id creation(H5Pcreate(H5P_FILE_CREATE));
    checked(H5Pset_userblock(creation, kUserBlockBytes));
    const Id file(H5Fcreate(path.c_str(), H5F_ACC_TRUNC, creation, access));
    std::set<std::string> structs;
    for (const Variable& variable : variables) {
      for (std::size_t slash = 0; (slash = variable.path.find('/', slash + 1)) != std::string::npos;) {
        const auto [name, is_new] = structs.insert(variable.path.substr(0, slash));
        if (is_new)
          set_class(Id(H5Gcreate2(file, name->c_str(), H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT)), "struct");
      }
      offsets[variable.path] = add_array(file, variable);
    }
    checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  }
  const Descriptor file(open(path.c_str(), O_WRONLY | O_CLOEXEC));
  if (!write_at(file.number(), 0, mat_header()))
    throw MachineFailure("cannot write {}: {}", path.string(), system_error_text());
  return offsets;
}

std::size_t add_to_mat_file(const std::filesystem::path& path, const Variable& variable) {
  const Id file(H5Fopen(path.c_str(), H5F_ACC_RDWR, hdf5::FileAccess()));
  const std::size_t offset = add_array(file, variable);
  checked(H5Fflush(file, H5F_SCOPE_LOCAL));
  return offset;
}

Layout read_layout(const std::filesystem::path& path) {
  const Id file(H5Fopen(path.c_str(), H5F_ACC_RDONLY, hdf5::FileAccess()));
  Layout layout;
  for (const std::string& name : hdf5::array_paths(file)) {
    const Id array(H5Dopen2(file, name.c_str(), H5P_DEFAULT));
    const std::optional<Variable> variable = describe(array, name);
    if (!variable) throw Refusal("{}: another program has changed how '{}' is stored", path.string(), name);
    layout.variables.push_back(*variable);
    layout.offsets[name] = H5Dget_offset(array);
  }
  return layout;
}

}  // namespace gpusolve

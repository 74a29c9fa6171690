#include <algorithm>
#include <array>

#include "io/arrays/contents.hpp"
#include "io/arrays/formats.hpp"
#include "io/hdf5.hpp"
#include "io/result_info.hpp"
#include "support/parallel.hpp"

namespace gpusolve {
namespace {

using hdf5::checked;
using hdf5::Id;

constexpr const char* kClass = "MATLAB_class";
constexpr const char* kSparseRows = "MATLAB_sparse";

bool has_attribute(hid_t object, const char* name) { return checked(H5Aexists(object, name)) > 0; }

void read_attribute(hid_t attribute, hid_t type, void* value) {
  if (H5Sget_simple_extent_npoints(Id(H5Aget_space(attribute))) != 1)
    throw Refusal("one of its MATLAB attributes is damaged");
  checked(H5Aread(attribute, type, value));
}

// Empty, if Matlab did not write it.
std::string matlab_class(hid_t object) {
  if (!has_attribute(object, kClass)) return "";
  const Id attribute(H5Aopen(object, kClass, H5P_DEFAULT));
  const Id type(H5Aget_type(attribute));
  if (H5Tis_variable_str(type) > 0) {
    char* text = nullptr;
    read_attribute(attribute, type, &text);
    const std::unique_ptr<char, decltype(&H5free_memory)> owner(text, H5free_memory);
    return text == nullptr ? "" : text;
  }
  std::string text(H5Tget_size(type), '\0');
  read_attribute(attribute, type, text.data());
  return text.substr(0, text.find('\0'));
}

// Soft links are followed, but never into another file.
hid_t open_within_file(hid_t parent, const char* name) {
  const Id access(H5Pcreate(H5P_LINK_ACCESS));
  const auto forbid = [](const char*, const char*, const char*, const char*, unsigned*, hid_t, void*) {
    return -1;
  };
  checked(H5Pset_elink_cb(access, forbid, nullptr));
  return H5Oopen(parent, name, access);
}

std::optional<NumberType> number_type(hid_t type) {
  const std::size_t size = H5Tget_size(type);
  switch (H5Tget_class(type)) {
    case H5T_FLOAT: return size <= sizeof(float) ? NumberType::kSingle : NumberType::kDouble;
    case H5T_ENUM: return NumberType::kUint8;  // as h5py stores bool
    case H5T_INTEGER: {
      const int width = size > 4 ? 3 : size > 2 ? 2 : size > 1 ? 1 : 0;
      return static_cast<NumberType>(2 * width + (H5Tget_sign(type) == H5T_SGN_NONE ? 1 : 0));
    }
    default: return std::nullopt;
  }
}

struct ValueType {
  NumberType number;
  const char *real = nullptr, *imaginary = nullptr;  // the members of a complex one
};

std::optional<ValueType> value_type(hid_t dataset) {
  const Id type(H5Dget_type(dataset));
  if (H5Tget_class(type) == H5T_ENUM && H5Tget_member_index(type, "TRUE") < 0) return std::nullopt;
  if (const std::optional<NumberType> number = number_type(type)) return ValueType{*number};
  if (H5Tget_class(type) != H5T_COMPOUND || H5Tget_nmembers(type) != 2) return std::nullopt;
  for (const auto& [real, imaginary] : {std::pair("real", "imag"), std::pair("r", "i")}) {
    if (H5Tget_member_index(type, real) < 0 || H5Tget_member_index(type, imaginary) < 0) continue;
    if (const std::optional<NumberType> number = number_type(Id(H5Tget_member_type(type, 0))))
      return ValueType{*number, real, imaginary};
  }
  return std::nullopt;
}

hid_t new_memory_type(const ValueType& value) {
  const std::array natives = {H5T_NATIVE_INT8,  H5T_NATIVE_UINT8,  H5T_NATIVE_INT16, H5T_NATIVE_UINT16,
                              H5T_NATIVE_INT32, H5T_NATIVE_UINT32, H5T_NATIVE_INT64, H5T_NATIVE_UINT64,
                              H5T_NATIVE_FLOAT, H5T_NATIVE_DOUBLE};
  const hid_t part = natives[static_cast<int>(value.number)];
  if (value.real == nullptr) return H5Tcopy(part);
  const Id pair(H5Tcreate(H5T_COMPOUND, 2 * size_of(value.number)));
  checked(H5Tinsert(pair, value.real, 0, part));
  checked(H5Tinsert(pair, value.imaginary, size_of(value.number), part));
  return H5Tcopy(pair);
}

std::string fault_of(hid_t dataset) {
  const Id creation(H5Dget_create_plist(dataset));
  if (H5Pget_layout(creation) == H5D_VIRTUAL || H5Pget_external_count(creation) != 0)
    return "stored in other files, which are not followed";
  if (has_attribute(dataset, "MATLAB_empty") || H5Sget_simple_extent_npoints(Id(H5Dget_space(dataset))) == 0)
    return "empty";
  const std::string kind = matlab_class(dataset);
  if (kind == "char" || H5Tget_class(Id(H5Dget_type(dataset))) == H5T_STRING) return "text";
  if (!kind.empty() && kind != "logical" && std::ranges::count(number_type_names(), kind) == 0)
    return fmt::format("a {:.40}", kind);
  return value_type(dataset) ? "" : "of another type";
}

std::vector<Content> contents_of(hid_t file) {
  std::vector<std::string> links;
  const auto note = [](hid_t, const char* name, const H5L_info_t*, void* found) -> herr_t {
    static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note, &links));
  std::vector<Content> contents;
  std::string sparse_group = "/";
  for (const std::string& link : links) {
    if (link.starts_with("#refs#") || link.starts_with("#subsystem#") || link.starts_with(sparse_group))
      continue;
    const hid_t opened = open_within_file(file, link.c_str());
    if (opened < 0) {
      contents.push_back({link, "damaged, or a link to another file, which is not followed"});
      continue;
    }
    const Id object(opened);
    if (H5Iget_type(object) == H5I_DATASET) {
      contents.push_back({link, fault_of(object)});
    } else if (has_attribute(object, kSparseRows)) {
      contents.push_back({link});
      sparse_group = link + "/";
    }
  }
  return contents;
}

// HDF5 itself reads with one thread.
void read_as_stored(hid_t dataset, haddr_t offset, std::span<std::byte> bytes) {
  void* handle = nullptr;
  checked(H5Fget_vfd_handle(Id(H5Iget_file_id(dataset)), H5P_DEFAULT, &handle));
  in_parallel(std::ssize(bytes), 4 << 20, [&](long long first, long long end) {
    if (!read_at(*static_cast<int*>(handle), offset + first, bytes.subspan(first, end - first)))
      throw Refusal("cannot read it: {}", system_error_text());
  });
}

DenseArray read_dataset(hid_t dataset, bool last_frame = false) {
  const std::string fault = fault_of(dataset);
  const std::optional<ValueType> type = value_type(dataset);
  if (!type || !fault.empty()) throw Refusal("expected numbers, but it is {}", fault);
  std::vector<long long> shape = hdf5::shape_of(dataset);
  hsize_t file_bytes = 0;
  checked(H5Fget_filesize(Id(H5Iget_file_id(dataset)), &file_bytes));
  check_claimed_shape(shape, static_cast<double>(std::min(file_bytes, H5Dget_storage_size(dataset))));

  const Id in_file(H5Dget_space(dataset));
  const Id in_memory(H5Scopy(in_file));
  last_frame = last_frame && shape.size() == 3;
  if (last_frame) {
    std::vector<hsize_t> count(shape.rbegin(), shape.rend());
    const std::array<hsize_t, 3> start = {0, std::exchange(count[1], 1) - 1, 0};
    checked(H5Sselect_hyperslab(in_file, H5S_SELECT_SET, start.data(), nullptr, count.data(), nullptr));
    checked(H5Sset_extent_simple(in_memory, 3, count.data(), nullptr));
    shape.erase(shape.begin() + 1);
  }
  DenseArray array = new_dense(shape, type->number, type->real != nullptr);
  array.is_last_frame = last_frame;
  const Id wanted(new_memory_type(*type));
  const haddr_t offset = H5Dget_offset(dataset);
  if (!last_frame && offset != HADDR_UNDEF && H5Tequal(Id(H5Dget_type(dataset)), wanted) > 0 &&
      H5Dget_storage_size(dataset) == array.bytes.size()) {
    read_as_stored(dataset, offset, array.bytes);
  } else {
    checked(H5Dread(dataset, wanted, in_memory, in_file, H5P_DEFAULT, array.bytes.data()));
  }
  return array;
}

SparseArray read_sparse(hid_t group) {
  long long rows = 0;
  read_attribute(Id(H5Aopen(group, kSparseRows, H5P_DEFAULT)), H5T_NATIVE_LLONG, &rows);
  const auto part = [&](const char* name) { return read_dataset(Id(open_within_file(group, name))); };
  const Buffer<double> starts = part("jc").doubles();
  if (starts.back() == 0) return from_compressed_columns(rows, starts, {}, {}, false);
  const DenseArray values = part("data");
  return from_compressed_columns(rows, starts, part("ir").doubles(), values.doubles(), values.complex);
}

Array read_object(hid_t object, const ArrayRequest& request, bool is_result) {
  if (H5Iget_type(object) != H5I_DATASET) {
    if (request.axes == Axes::kNumpy) throw Refusal("\"axes\" does not apply to a sparse matrix");
    return read_sparse(object);
  }
  DenseArray array = read_dataset(object, is_result && request.last_frame);
  if (hdf5::shape_of(object).size() < 2) return array;
  if (request.axes == Axes::kNumpy) return with_axes_reversed(array);
  array.axes_are_guessed = !request.axes && !has_attribute(object, kClass);
  return array;
}

bool is_finished_result(const std::filesystem::path& path, const std::vector<Content>& contents) {
  const auto job = std::ranges::find(contents, "info/job", &Content::name);
  const std::optional<ResultInfo> info =
      job != contents.end() && job->fault == "text" ? read_info(path) : std::nullopt;
  if (info && !info->finished) throw Refusal("this result is unfinished; its own command continues it");
  return info.has_value();
}

}  // namespace

Array read_hdf5(const ArrayRequest& request) {
  try {
    const Id file(H5Fopen(request.file.c_str(), H5F_ACC_RDONLY, hdf5::FileAccess()));
    const std::vector<Content> contents = contents_of(file);
    const bool is_result = is_finished_result(request.file, contents);
    const std::string& name = choose_content(contents, request.name).name;
    return at_place(
        name, [&] { return read_object(Id(open_within_file(file, name.c_str())), request, is_result); });
  } catch (const MachineFailure& failure) {
    throw Refusal("it is truncated or damaged, or has a compression other than gzip ({})", failure.what());
  }
}

}  // namespace gpusolve

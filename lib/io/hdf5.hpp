// HDF5's identifiers, checked and closed.
#pragma once

#include <hdf5.h>

#include <vector>

#include "support/errors.hpp"

namespace gpusolve::hdf5 {

template <class Result>
Result checked(Result result) {
  if (result >= 0) return result;
  std::string cause;
  const auto keep_first = [](unsigned n, const H5E_error2_t* error, void* text) -> herr_t {
    if (n == 0) *static_cast<std::string*>(text) = error->desc;
    return 0;
  };
  H5Ewalk2(H5E_DEFAULT, H5E_WALK_UPWARD, keep_first, &cause);
  throw MachineFailure("HDF5 failed: {}", cause);
}

class Id {
 public:
  explicit Id(hid_t id) : id_(checked(id)) {}
  Id(const Id&) = delete;
  Id& operator=(const Id&) = delete;
  ~Id() { H5Idec_ref(id_); }

  operator hid_t() const { return id_; }

 private:
  hid_t id_;
};

// The 1.8 format that Matlab reads, without the file locks that cluster file systems refuse.
class FileAccess : public Id {
 public:
  FileAccess() : Id(start_library()) {
    checked(H5Pset_fapl_sec2(*this));
    checked(H5Pset_libver_bounds(*this, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18));
    checked(H5Pset_file_locking(*this, /*use_file_locking=*/false, /*ignore_when_disabled=*/true));
  }

 private:
  static hid_t start_library() {
    // HDF5's own clean-up at exit crashes on a file that a full disk has kept from closing.
    H5dont_atexit();
    checked(H5Eset_auto2(H5E_DEFAULT, nullptr, nullptr));
    return H5Pcreate(H5P_FILE_ACCESS);
  }
};

// As Matlab shows it.
inline std::vector<long long> shape_of(hid_t array) {
  const Id space(H5Dget_space(array));
  std::vector<hsize_t> lengths(checked(H5Sget_simple_extent_ndims(space)));
  checked(H5Sget_simple_extent_dims(space, lengths.data(), nullptr));
  return {lengths.rbegin(), lengths.rend()};
}

inline std::vector<std::string> array_paths(hid_t file) {
  std::vector<std::string> paths;
  const auto note = [](hid_t root, const char* name, const H5L_info_t* link, void* found) -> herr_t {
    if (link->type == H5L_TYPE_HARD && H5Iget_type(Id(H5Oopen(root, name, H5P_DEFAULT))) == H5I_DATASET)
      static_cast<std::vector<std::string>*>(found)->emplace_back(name);
    return 0;
  };
  checked(H5Lvisit(file, H5_INDEX_NAME, H5_ITER_INC, note, &paths));
  return paths;
}

}  // namespace gpusolve::hdf5

// The reader of each format. Their refusals leave it to the caller to name the file.
#pragma once

#include <string_view>

#include "io/arrays/read_array.hpp"

namespace gpusolve {

// MAT v5 and v7.
Array read_mat_file(const ArrayRequest& request, std::string_view bytes);
// Plain HDF5, MAT v7.3 and results.
Array read_hdf5(const ArrayRequest& request);
Array read_matrix_market(std::string_view text);
DenseArray read_delimited_text(const ArrayRequest& request, std::string_view text);
DenseArray read_raw_binary(const RawLayout& layout, std::string_view bytes);

}  // namespace gpusolve

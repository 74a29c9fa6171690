// Checks of a MAT v5 or v7 file that matio leaves out. It takes a cut for the end of the variables, stops
// unpacking before zlib's checksum, and reads as many values as the shape claims, wherever they end.
#pragma once

#include <string_view>
#include <vector>

namespace gpusolve {

struct MatElement {
  unsigned type;
  std::string_view bytes;
  bool big_endian;
};

// One for each variable. Refuses a truncated file.
std::vector<MatElement> mat_variables(std::string_view file);

// Refuses a variable that is damaged.
void check_mat_variable(const MatElement& variable);

}  // namespace gpusolve

// For builds without matio.
#include "io/arrays/formats.hpp"
#include "support/errors.hpp"

namespace gpusolve {

Array read_mat_file(const ArrayRequest& request, std::string_view /*bytes*/) {
  throw MachineFailure(
      "{}: MAT v5 and v7 need matio, and this gpusolve was built without it. Install libmatio-dev and build "
      "again, "
      "or save the file with -v7.3",
      request.file.string());
}

}  // namespace gpusolve

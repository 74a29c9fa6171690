#include "io/arrays/read_array.hpp"

#include <strings.h>

#include "io/arrays/formats.hpp"
#include "support/errors.hpp"
#include "support/mapped_file.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kBytesLookedAt = 4096;

// The signature may follow a user block, as it does in MAT v7.3.
bool is_hdf5(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); at = at == 0 ? 512 : 2 * at) {
    if (bytes.substr(at).starts_with("\x89HDF\r\n\x1a\n")) return true;
  }
  return bytes.starts_with("MATLAB 7.3 MAT-file");
}

bool is_mat_file(std::string_view bytes) {
  using std::string_view_literals::operator""sv;
  const std::string_view version = bytes.size() < 128 ? "" : bytes.substr(124, 4);
  return version == "\0\1IM"sv || version == "\1\0MI"sv || bytes.starts_with("MATLAB 5.0 MAT-file");
}

bool is_matrix_market(std::string_view text) {
  const std::size_t start = text.find_first_not_of("% \t\r\n");
  return start != std::string_view::npos && start > 0 &&
         strcasecmp(std::string(text.substr(start, 12)).c_str(), "MatrixMarket") == 0;
}

void refuse_if_given(bool given, const char* key, const char* format) {
  if (given) throw Refusal("\"{}\" does not apply to {}", key, format);
}

Array read_by_content(const ArrayRequest& request, std::string_view bytes) {
  if (bytes.empty()) throw Refusal("the file is empty");
  if (request.raw) return read_raw_binary(*request.raw, bytes);
  if (is_hdf5(bytes)) return read_hdf5(request);
  refuse_if_given(request.axes.has_value(), "axes", "any format but HDF5");
  if (is_mat_file(bytes)) return read_mat_file(request, bytes);
  if (bytes.substr(0, kBytesLookedAt).find('\0') != std::string_view::npos) {
    throw Refusal(
        "this is not MAT (v5, v7 or v7.3), HDF5, or text in ASCII or UTF-8. For raw binary, give its "
        "\"type\"");
  }
  if (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (!is_matrix_market(bytes)) return read_delimited_text(request, bytes);
  refuse_if_given(request.name.has_value(), "name", "Matrix Market, which holds one array");
  return read_matrix_market(bytes);
}

}  // namespace

Array read_array(const ArrayRequest& request) {
  return at_place(request.file.string(),
                  [&] { return read_by_content(request, MappedFile(request.file).bytes()); });
}

}  // namespace gpusolve

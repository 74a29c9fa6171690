#include "job/inputs.hpp"

#include <algorithm>

#include "equation/scope.hpp"
#include "io/arrays/read_array.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr long long kLargestSize = 1LL << 53;

long long whole_number(const Entry& entry, long long least, long long most) {
  Graph graph;
  Scope scope(graph);
  return entry.whole_number(scope, least, most);
}

DenseArray one_column(const DenseArray& array, const Entry& number) {
  const long long rows = array.shape[0];
  const long long column = whole_number(number, 1, array.count() / rows) - 1;
  if (array.axes_are_guessed)
    number.refuse(R"(plain HDF5 does not tell rows from columns, so say "axes" too)");
  DenseArray result = new_dense({rows, 1}, array.type, array.complex);
  std::copy_n(&array.bytes[column * result.bytes.size()], result.bytes.size(), result.bytes.begin());
  return result;
}

RawLayout raw_layout(const Entry& entry) {
  entry.allow_keys({"file", "column", "type", "shape", "offset", "complex"});
  RawLayout layout = {static_cast<NumberType>(entry["type"].choice(number_type_names()))};
  if (const std::optional<Entry> shape = entry.find("shape")) {
    layout.shape.clear();
    for (const Entry& length : shape->items()) layout.shape.push_back(whole_number(length, -1, kLargestSize));
    if (layout.shape.empty() || std::ranges::count(layout.shape, 0) > 0 ||
        std::ranges::count(layout.shape, -1) > 1)
      shape->refuse("expected positive lengths, of which one may be -1 for what the file's size leaves");
  }
  if (const std::optional<Entry> offset = entry.find("offset"))
    layout.offset = whole_number(*offset, 0, kLargestSize);
  if (const std::optional<Entry> complex = entry.find("complex")) layout.complex = complex->boolean();
  return layout;
}

ArrayRequest request_of(const Entry& entry) {
  if (!entry.is_object())
    entry.refuse(R"(expected an array from a file, as in {"file": "data.mat", "name": "A"})");
  entry.allow_keys({"file", "name", "column", "axes", "decimal", "type", "shape", "offset", "complex"});
  ArrayRequest request;
  if (entry.find("type") || entry.find("shape") || entry.find("offset") || entry.find("complex"))
    request.raw = raw_layout(entry);
  if (const std::optional<Entry> name = entry.find("name")) request.name = name->string();
  if (const std::optional<Entry> axes = entry.find("axes"))
    request.axes = static_cast<Axes>(axes->choice({"matlab", "numpy"}));
  if (const std::optional<Entry> mark = entry.find("decimal"))
    request.decimal_mark = ".,"[mark->choice({".", ","})];
  return request;
}

}  // namespace

bool names_file(const Entry& entry) { return entry.is_object() && entry.find("file"); }

Inputs::Inputs(const Document& document) : folder_(document.folder()), frozen_(document.frozen_inputs()) {}

std::filesystem::path Inputs::file_of(const Entry& entry) {
  const std::filesystem::path written = entry["file"].string();
  // Files of one name may lie in several folders.
  const std::string copy =
      fmt::format("{:08x}-{:.60}", checksum(written.string()), written.filename().string());
  return files_[copy] = frozen_ ? *frozen_ / copy : folder_ / written;
}

Array Inputs::read(const Entry& entry, bool last_frame) {
  ArrayRequest request = request_of(entry);
  request.file = file_of(entry);
  request.last_frame = last_frame;
  Array array = at_place(entry.path(), [&] { return read_array(request); });
  if (const std::optional<Entry> column = entry.find("column"))
    array = one_column(made_dense(entry, std::move(array)), *column);
  checksums_[entry.path()] = checksum_of(array);
  return array;
}

DenseArray Inputs::made_dense(const Entry& entry, Array array) {
  if (auto* dense = std::get_if<DenseArray>(&array)) return std::move(*dense);
  return at_place(source_of(entry), [&] { return made_full(std::get<SparseArray>(array)); });
}

const Columns& Inputs::columns(const Entry& entry) {
  if (const auto kept = columns_.find(entry.path()); kept != columns_.end()) return kept->second;
  const DenseArray array = made_dense(entry, read(entry, /*last_frame=*/true));
  return columns_[entry.path()] = as_columns(array, source_of(entry));
}

std::string Inputs::fingerprint() const {
  std::string text;
  for (const auto& [path, sum] : checksums_)
    text += fmt::format("{}{}={:08x}", text.empty() ? "" : " ", path, sum);
  return text;
}

std::vector<std::filesystem::path> Inputs::files() const {
  std::vector<std::filesystem::path> files(files_.size());
  std::ranges::transform(files_, files.begin(), [](const auto& file) { return file.second; });
  return files;
}

}  // namespace gpusolve

#include "job/inputs.hpp"

#include <algorithm>

#include "equation/scope.hpp"
#include "io/arrays/read_array.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr long long kLargestSize = 1LL << 53;

RawLayout raw_layout(const Entry& entry) {
  entry.allow_keys({"file", "type", "shape", "offset", "complex"});
  Graph graph;
  Scope scope(graph);
  RawLayout layout = {static_cast<NumberType>(entry["type"].choice(number_type_names()))};
  if (const std::optional<Entry> shape = entry.find("shape")) {
    layout.shape.clear();
    for (const Entry& length : shape->items())
      layout.shape.push_back(length.whole_number(scope, -1, kLargestSize));
    if (layout.shape.empty() || std::ranges::count(layout.shape, 0) > 0 ||
        std::ranges::count(layout.shape, -1) > 1)
      shape->refuse("expected positive lengths, of which one may be -1 for what the file's size leaves");
  }
  if (const std::optional<Entry> offset = entry.find("offset"))
    layout.offset = offset->whole_number(scope, 0, kLargestSize);
  if (const std::optional<Entry> complex = entry.find("complex")) layout.complex = complex->boolean();
  return layout;
}

ArrayRequest request_of(const Entry& entry, const std::filesystem::path& folder) {
  if (!entry.is_object())
    entry.refuse(R"(expected an array from a file, as in {"file": "data.mat", "name": "A"})");
  entry.allow_keys({"file", "name", "axes", "decimal", "type", "shape", "offset", "complex"});
  ArrayRequest request = {folder / entry["file"].string()};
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

Inputs::Inputs(const Document& document) : folder_(document.folder()) {}

Array Inputs::read(const Entry& entry) {
  const ArrayRequest request = request_of(entry, folder_);
  Array array = at_place(entry.path(), [&] { return read_array(request); });
  sources_[entry.path()] = {request.file, checksum_of(array)};
  return array;
}

DenseArray Inputs::read_dense(const Entry& entry) {
  Array array = read(entry);
  if (auto* dense = std::get_if<DenseArray>(&array)) return std::move(*dense);
  return at_place(entry.path() + ": " + sources_[entry.path()].file.string(),
                  [&] { return made_full(std::get<SparseArray>(array)); });
}

std::string Inputs::fingerprint() const {
  std::string text;
  for (const auto& [path, source] : sources_)
    text += fmt::format("{}{}={:08x}", text.empty() ? "" : " ", path, source.checksum);
  return text;
}

std::vector<std::filesystem::path> Inputs::files() const {
  std::vector<std::filesystem::path> files;
  for (const auto& [path, source] : sources_) files.push_back(source.file);
  return files;
}

}  // namespace gpusolve

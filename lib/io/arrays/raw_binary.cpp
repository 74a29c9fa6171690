#include <algorithm>
#include <cmath>
#include <cstring>

#include "io/arrays/formats.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace gpusolve {

DenseArray read_raw_binary(const RawLayout& layout, std::string_view bytes) {
  if (layout.offset >= std::ssize(bytes))
    throw Refusal("it has {} bytes, so none follow the offset of {}", bytes.size(), layout.offset);
  bytes.remove_prefix(layout.offset);
  const auto found = static_cast<double>(bytes.size());
  const char* after = layout.offset > 0 ? " after the offset" : "";

  std::vector<long long> shape = layout.shape;
  auto needed = static_cast<double>(size_of(layout.type) * (layout.complex ? 2 : 1));
  for (const long long length : shape) needed *= std::abs(length);
  if (const auto open = std::ranges::find(shape, -1); open != shape.end()) {
    if (std::fmod(found, needed) != 0) {
      throw Refusal("it has {} bytes{}, and the shape {} needs a multiple of {}. Is it truncated?", found,
                    after, shape_text(shape), needed);
    }
    *open = static_cast<long long>(found / needed);
  } else if (found != needed) {
    throw Refusal("it has {} bytes{}, and the shape {} needs {}", found, after, shape_text(shape), needed);
  }
  DenseArray array = new_dense(shape, layout.type, layout.complex);
  in_parallel(std::ssize(bytes), 1 << 22, [&](long long first, long long end) {
    std::memcpy(&array.bytes[first], &bytes[first], end - first);
  });
  return array;
}

}  // namespace gpusolve

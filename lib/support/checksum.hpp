#pragma once

#include <zlib.h>

#include <cstdint>
#include <string_view>

namespace gpusolve {

// The same in every build, so it may be stored. `before` is the checksum of the bytes that came earlier.
inline std::uint32_t checksum(std::string_view bytes, std::uint32_t before = 0) {
  return bytes.empty() ? before : crc32_z(before, reinterpret_cast<const Bytef*>(bytes.data()), bytes.size());
}

}  // namespace gpusolve

#include "support/files.hpp"

#include <fcntl.h>

#include <array>
#include <fstream>
#include <system_error>

namespace gpusolve {

std::optional<std::string> read_all(int descriptor, std::size_t limit) {
  std::string bytes;
  std::array<char, 65536> piece{};
  while (bytes.size() <= limit) {
    const ssize_t count = read(descriptor, piece.data(), piece.size());
    if (count < 0) return std::nullopt;
    if (count == 0) break;
    bytes.append(piece.data(), count);
  }
  return bytes;
}

std::optional<std::string> read_file(const std::filesystem::path& path, std::size_t limit) {
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  return file.is_open() ? read_all(file.number(), limit) : std::nullopt;
}

bool read_at(int descriptor, std::size_t offset, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pread(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count == 0) errno = ENODATA;
    if (count <= 0) return false;
    offset += count;
    bytes = bytes.subspan(count);
  }
  return true;
}

bool write_at(int descriptor, std::size_t offset, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = pwrite(descriptor, bytes.data(), bytes.size(), static_cast<off_t>(offset));
    if (count <= 0) return false;
    offset += count;
    bytes.remove_prefix(count);
  }
  return true;
}

bool write_file(const std::filesystem::path& path, std::string_view bytes) {
  std::ofstream file(path, std::ios::binary);
  file << bytes;
  file.close();
  return file.good();
}

std::string system_error_text() { return std::generic_category().message(errno); }

}  // namespace gpusolve

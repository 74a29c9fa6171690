// Whole files, and descriptors that close themselves.
#pragma once

#include <unistd.h>

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

namespace gpusolve {

class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(other.release()) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor() {
    if (is_open()) close(number_);
  }

  bool is_open() const { return number_ >= 0; }
  int number() const { return number_; }
  int release() { return std::exchange(number_, -1); }

 private:
  int number_;
};

// These leave the cause of a failure in errno. Reading stops soon after `limit` bytes.
std::optional<std::string> read_all(int descriptor, std::size_t limit = std::string::npos);
std::optional<std::string> read_file(const std::filesystem::path& path,
                                     std::size_t limit = std::string::npos);
bool read_at(int descriptor, std::size_t offset, std::span<std::byte> bytes);
bool write_at(int descriptor, std::size_t offset, std::string_view bytes);
bool write_file(const std::filesystem::path& path, std::string_view bytes);

// The text for errno.
std::string system_error_text();

}  // namespace gpusolve

#pragma once

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace gpusolve {

// A user's file as memory. Only the parts that are looked at are read.
class MappedFile {
 public:
  explicit MappedFile(const std::filesystem::path& path) {
    // Opening a named pipe would otherwise wait for a writer.
    const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK));
    struct stat status = {};
    if (!file.is_open() || fstat(file.number(), &status) != 0)
      throw Refusal("cannot read it: {}", system_error_text());
    if (!S_ISREG(status.st_mode)) throw Refusal("this is not a plain file");
    size_ = status.st_size;
    if (size_ > 0) start_ = mmap(nullptr, size_, PROT_READ, MAP_PRIVATE, file.number(), 0);
    if (start_ == MAP_FAILED) throw Refusal("cannot read it: {}", system_error_text());
  }
  MappedFile(const MappedFile&) = delete;
  MappedFile& operator=(const MappedFile&) = delete;
  ~MappedFile() {
    if (size_ > 0) munmap(start_, size_);
  }

  std::string_view bytes() const { return {static_cast<const char*>(start_), size_}; }

 private:
  void* start_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace gpusolve

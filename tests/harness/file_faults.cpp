// Preloaded into the program, this makes the file system of its results a bad one. It has no locks; it is
// full after $FULL_AFTER_BYTES; and it writes $BYTES_A_SECOND.
#include <dlfcn.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <filesystem>
#include <thread>

namespace {

std::atomic<long long> bytes_written = 0;

int fail_with(int cause) {
  errno = cause;
  return -1;
}

}  // namespace

// The C library's headers declare these names, so they are given to the linker alone.
extern "C" {
ssize_t faulty_pwrite(int file, const void* bytes, size_t count, off_t offset) __asm__("pwrite");
int faulty_flock(int file, int operation) __asm__("flock");
}

ssize_t faulty_pwrite(int file, const void* bytes, size_t count, off_t offset) {
  std::error_code unknown;
  const std::string name = std::filesystem::read_symlink("/proc/self/fd/" + std::to_string(file), unknown);
  if (name.find(".h5") != std::string::npos) {
    const char* room = std::getenv("FULL_AFTER_BYTES");
    const bool needs_room = lseek(file, offset, SEEK_HOLE) < offset + static_cast<off_t>(count);
    if (room != nullptr && needs_room && (bytes_written += count) > std::atoll(room))
      return fail_with(ENOSPC);
    if (const char* speed = std::getenv("BYTES_A_SECOND"))
      std::this_thread::sleep_for(std::chrono::duration<double>(count / std::atof(speed)));
  }
  return reinterpret_cast<decltype(&faulty_pwrite)>(dlsym(RTLD_NEXT, "pwrite"))(file, bytes, count, offset);
}

int faulty_flock(int /*file*/, int /*operation*/) { return fail_with(ENOLCK); }

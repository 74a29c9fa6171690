// A result, written and read by offset from any thread. A new one has the name PATH.partial until it is
// published, so that no failure before then costs an earlier one. The caller holds the path's lock.
#pragma once

#include <functional>
#include <set>
#include <shared_mutex>
#include <span>

#include "io/mat_layout.hpp"
#include "support/files.hpp"

namespace gpusolve {

// Bytes, and their offset within a variable.
struct Fragment {
  std::size_t offset;
  std::span<const std::byte> bytes;
};

// Refuses to write this many bytes where they do not fit. The room of the file that they replace counts as
// free.
void refuse_unless_room(const std::filesystem::path& path, double bytes,
                        std::string_view what = "the result");

class ResultFile {
 public:
  enum Origin { kNew, kUnfinished };

  // Refuses a new result that does not fit on the disk, and an unfinished one that has other variables.
  ResultFile(std::filesystem::path path, const std::vector<Variable>& variables, Origin origin = kNew);
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;
  // Removes a file that was not published.
  ~ResultFile();

  const std::filesystem::path& path() const { return path_; }
  double bytes() const { return bytes_; }

  // For a variable whose size comes late. Only before publish(), and while no other thread uses the file.
  void add(const Variable& variable);

  void write_bytes(const std::string& variable, std::size_t offset, std::span<const std::byte> bytes) const;
  void write(const std::string& variable, std::span<const double> values, long long first = 0) const {
    write_bytes(variable, first * sizeof(double), std::as_bytes(values));
  }
  void write(const std::string& variable, double value) const { write(variable, {&value, 1}); }
  void write_text(const std::string& variable, std::string_view ascii) const;
  // In ascending order. Small ones that are close together take one write.
  void write_fragments(const std::string& variable, std::span<const Fragment> fragments) const;
  std::vector<double> read(const std::string& variable, long long first, long long count) const;

  // Fails if any write so far has failed; network file systems report that late.
  void confirm() const;
  // Makes the writes so far outlast a crash of the machine. That can take long, so it gives up, with false,
  // when `hurried` says so.
  bool make_durable(const std::function<bool()>& hurried) const;

  void publish(bool replace);

 private:
  void open_at(const std::filesystem::path& path);
  void reserve_room() const;
  void put(std::size_t offset, std::span<const std::byte> bytes) const;
  void get(std::size_t offset, std::span<std::byte> bytes) const;
  [[noreturn]] void fail() const;

  std::filesystem::path path_, draft_path_;
  Descriptor file_;
  std::map<std::string, std::size_t> offsets_;
  double bytes_ = 0;
  bool published_;
  // Held alone while the gaps between fragments are read and written back.
  mutable std::shared_mutex patching_;
  mutable std::mutex noting_;
  mutable std::set<std::size_t> unsynced_regions_;
};

// Such as "2000 runs in ks.h5 (128 MB)".
std::string result_line(const ResultFile& file, long long count, std::string_view noun = "run");

inline Variable text_variable(const std::string& path, std::string_view ascii) {
  return {path, {1, std::ssize(ascii)}, Element::kChar};
}

}  // namespace gpusolve

// A result being written. It has the name PATH.partial until it is whole, so that no failure costs an earlier
// one.
#pragma once

#include <span>

#include "io/mat_layout.hpp"
#include "support/files.hpp"

namespace gpusolve {

class ResultFile {
 public:
  // Refuses a result that does not fit on the disk, or that another process is writing.
  ResultFile(std::filesystem::path path, const std::vector<Variable>& variables);
  ResultFile(const ResultFile&) = delete;
  ResultFile& operator=(const ResultFile&) = delete;
  // Removes a file that was not published.
  ~ResultFile();

  // `offset` is in bytes within the variable. Safe from several threads.
  void write_bytes(const std::string& variable, std::size_t offset, std::span<const std::byte> bytes) const;
  void write(const std::string& variable, std::span<const double> values, long long first = 0) const {
    write_bytes(variable, first * sizeof(double), std::as_bytes(values));
  }
  void write(const std::string& variable, double value) const { write(variable, {&value, 1}); }
  void write_text(const std::string& variable, std::string_view ascii) const;

  double bytes() const { return bytes_; }
  void publish(bool replace);

 private:
  void claim_draft();
  [[noreturn]] void fail() const;

  std::filesystem::path path_, draft_path_;
  Descriptor lock_, file_;
  std::map<std::string, std::size_t> offsets_;
  double bytes_ = 0;
  bool keep_ = false;
};

inline Variable text_variable(const std::string& path, std::string_view ascii) {
  return {path, {1, std::ssize(ascii)}, Element::kChar};
}

}  // namespace gpusolve

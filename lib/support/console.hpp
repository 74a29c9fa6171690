// Messages and progress, which go to standard error.
#pragma once

#include <cstdio>
#include <mutex>
#include <string>
#include <string_view>

#include "support/stopwatch.hpp"

namespace gpusolve {

std::string readable_bytes(double bytes);
std::string readable_duration(double seconds);

class Console {
 public:
  explicit Console(bool quiet, std::FILE* stream = stderr);
  Console(const Console&) = delete;
  Console& operator=(const Console&) = delete;
  ~Console() { clear_bar(); }

  // --quiet silences a note and progress, but no warning.
  void note(std::string_view message);
  void warn(std::string_view message);

  void start_progress(double share_done) {
    watch_ = {};
    share_at_start_ = share_done;
  }
  // A bar on a terminal; otherwise lines that grow ever sparser, as suits a log.
  void show_progress(double share_done) { show_progress(share_done, watch_.seconds()); }
  void show_progress(double share_done, double seconds);
  void clear_bar();

 private:
  void write(std::string_view text);

  std::recursive_mutex mutex_;
  bool quiet_;
  std::FILE* stream_;
  bool is_terminal_;
  bool bar_shown_ = false;
  double next_showing_;
  double share_at_start_ = 0;
  Stopwatch watch_;
};

}  // namespace gpusolve

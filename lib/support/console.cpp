#include "support/console.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace gpusolve {
namespace {

constexpr int kBarWidth = 30;
constexpr double kBarInterval = 0.2;
constexpr double kShortestLineInterval = 5;
constexpr double kLongestLineInterval = 600;

}  // namespace

std::string readable_bytes(double bytes) {
  constexpr std::array kUnits = {"bytes", "kB", "MB", "GB", "TB", "PB"};
  std::size_t unit = 0;
  for (; bytes >= 999.5 && unit + 1 < kUnits.size(); ++unit) bytes /= 1000;
  return fmt::format("{:.3g} {}", bytes, kUnits[unit]);
}

std::string readable_duration(double seconds) {
  seconds = std::ceil(seconds);
  if (seconds < 60) return fmt::format("{:.0f} s", seconds);
  const double minutes = std::floor(seconds / 60);
  if (minutes < 60) return fmt::format("{:.0f} min {:.0f} s", minutes, std::fmod(seconds, 60));
  return fmt::format("{:.0f} h {:.0f} min", std::floor(minutes / 60), std::fmod(minutes, 60));
}

Console::Console(bool quiet, std::FILE* stream)
    : quiet_(quiet),
      stream_(stream),
      is_terminal_(isatty(fileno(stream)) != 0),
      next_showing_(is_terminal_ ? kBarInterval : kShortestLineInterval) {}

void Console::note(std::string_view message) {
  if (!quiet_) warn(message);
}

void Console::warn(std::string_view message) {
  const std::lock_guard lock(mutex_);
  clear_bar();
  write(fmt::format("gpusolve: {}\n", message));
}

void Console::show_progress(double share_done, double seconds) {
  const std::lock_guard lock(mutex_);
  if (quiet_ || seconds < next_showing_ || share_done <= share_at_start_) return;
  const std::string state =
      fmt::format("{:.0f}%, {} left", std::floor(100 * share_done),
                  readable_duration(seconds * (1 - share_done) / (share_done - share_at_start_)));
  if (is_terminal_) {
    const std::string filled(static_cast<std::size_t>(share_done * kBarWidth), '#');
    write(fmt::format("\r[{:<{}}] {}\033[K", filled, kBarWidth, state));
    bar_shown_ = true;
    next_showing_ = seconds + kBarInterval;
  } else {
    note(state);
    next_showing_ = seconds + std::clamp(seconds / 2, kShortestLineInterval, kLongestLineInterval);
  }
}

void Console::clear_bar() {
  const std::lock_guard lock(mutex_);
  if (bar_shown_) write("\r\033[K");
  bar_shown_ = false;
}

// A log that cannot be written must not end the job, so errors are let pass.
void Console::write(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream_);
  std::fflush(stream_);
}

}  // namespace gpusolve

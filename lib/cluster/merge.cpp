#include "cluster/merge.hpp"

#include <fmt/ranges.h>

#include <cstring>
#include <future>

#include "support/interrupt.hpp"

namespace gpusolve {
namespace {

constexpr std::array kStatusNames = {"done", "stopped by stop_when", "inaccurate", "diverged", "stalled"};
constexpr std::size_t kInaccurate = 2;

// Writes one buffer while the next is filled.
class Merger {
 public:
  Merger(const ShardSet& set, const ResultFile& file, std::size_t buffer_bytes, Console& console)
      : set_(set), file_(file), buffer_bytes_(buffer_bytes), console_(console) {}

  void copy(const Variable& variable) {
    const auto bytes = static_cast<std::size_t>(variable.bytes());
    if (variable.run_axis < 0) return copy_row(variable.path, set_.shards[0], 0, 0, bytes);
    const std::size_t row_bytes = bytes / set_.runs;
    // Rows that are long anyway gain nothing from being read together.
    if (row_bytes * 64 > buffer_bytes_) return copy_rows_singly(variable.path, row_bytes);
    const auto rows = static_cast<long long>(buffer_bytes_ / row_bytes);
    for (long long first = 0; first < set_.runs; first += rows)
      interleave(variable.path, row_bytes, first, std::min(first + rows, set_.runs));
  }

  void wait() {
    if (writing_.valid()) writing_.get();
  }

 private:
  void copy_rows_singly(const std::string& variable, std::size_t row_bytes) {
    for (long long place = 0; place * std::ssize(set_.shards) < set_.runs; ++place) {
      for (const ShardFile& file : set_.shards) {
        if (const long long run = file.shard.run_at(place); run < set_.runs)
          copy_row(variable, file, place * row_bytes, run * row_bytes, row_bytes);
      }
    }
  }

  void copy_row(const std::string& variable, const ShardFile& file, std::size_t from, std::size_t to,
                std::size_t bytes) {
    for (std::size_t done = 0; done < bytes; done += buffer_bytes_) {
      filled_.resize(std::min(buffer_bytes_, bytes - done));
      file.read(variable, from + done, filled_);
      write(variable, to + done);
    }
  }

  void interleave(const std::string& variable, std::size_t row_bytes, long long first_run,
                  long long end_run) {
    filled_.resize((end_run - first_run) * row_bytes);
    for (const ShardFile& file : set_.shards) {
      const long long first = file.shard.places_before(first_run);
      const long long count = file.shard.places_before(end_run) - first;
      if (count == 0) continue;
      rows_.resize(count * row_bytes);
      file.read(variable, first * row_bytes, rows_);
      for (long long n = 0; n < count; ++n)
        std::memcpy(&filled_[(file.shard.run_at(first + n) - first_run) * row_bytes], &rows_[n * row_bytes],
                    row_bytes);
    }
    write(variable, first_run * row_bytes);
  }

  void write(const std::string& variable, std::size_t offset) {
    wait();
    stop_if_interrupted();
    std::swap(filled_, written_);
    writing_ = std::async(std::launch::async,
                          [this, variable, offset] { file_.write_bytes(variable, offset, written_); });
    bytes_done_ += written_.size();
    console_.show_progress(bytes_done_ / file_.bytes());
  }

  const ShardSet& set_;
  const ResultFile& file_;
  std::size_t buffer_bytes_;
  Console& console_;
  std::vector<std::byte> rows_, filled_, written_;
  double bytes_done_ = 0;
  std::future<void> writing_;  // last, so that it ends before what it uses does
};

ResultInfo merged_info(const ShardSet& set) {
  ResultInfo info = new_info(identity_of(set), "", set.runs);
  info.finished = true;
  info.exit_code = kExitDone;
  info.version = set.shards[0].info.version;
  std::set<std::string> devices;
  for (const ShardFile& file : set.shards) {
    devices.insert(file.info.timing.device);
    add_seconds(info.timing, file.info.timing);
    info.timing.steps += file.info.timing.steps;
    info.exit_code = std::max(info.exit_code, file.info.exit_code);
  }
  info.timing.device = fmt::format("{}", fmt::join(devices, "; "));
  return info;
}

void count_statuses(const ResultFile& file, Outcome& outcome) {
  constexpr long long kAtOnce = 1 << 17;
  std::map<double, long long> counts;
  const long long runs = outcome.info.timing.runs;
  for (long long first = 0; first < runs; first += kAtOnce) {
    for (const double status : file.read("runs/status", first, std::min(kAtOnce, runs - first)))
      ++counts[status];
  }
  for (std::size_t status = 0; status < kStatusNames.size(); ++status) {
    if (!counts.contains(status)) continue;
    outcome.summary += fmt::format("  {} {} (status {})\n", counts[status], kStatusNames[status], status);
    outcome.all_sound &= status < kInaccurate;
  }
}

}  // namespace

Outcome merge(const ShardSet& set, const Destination& destination, Console& console,
              std::size_t buffer_bytes) {
  Outcome outcome = {merged_info(set)};
  std::vector<Variable> variables = info_variables(outcome.info);
  std::ranges::move(shape_variables(set.sweep_shape, false), std::back_inserter(variables));
  variables.insert(variables.end(), set.variables.begin(), set.variables.end());
  ResultFile file(destination.path, variables);
  console.start_progress(0);
  Merger merger(set, file, buffer_bytes, console);
  for (const Variable& variable : set.variables) merger.copy(variable);
  merger.wait();
  console.clear_bar();
  write_shape(file, set.sweep_shape, std::nullopt);
  write_info(file, outcome.info);
  outcome.summary = result_line(file, set.runs);
  count_statuses(file, outcome);
  destination.lock.check_held();
  file.publish(destination.force || destination.earlier.has_value());
  return outcome;
}

}  // namespace gpusolve

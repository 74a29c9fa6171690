#include "integrate/sweep/page_writer.hpp"

#include "support/interrupt.hpp"
#include "support/rounding.hpp"
#include "support/stopwatch.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;
constexpr long long kMostCopiers = 2;

}  // namespace

PageWriter::PageWriter(const Campaign& campaign, const ResultFile& file)
    : campaign_(campaign),
      file_(file),
      piece_bytes_(std::clamp<std::size_t>(campaign.tiling.page_bytes, 1, kPieceBytes)),
      copiers_(std::clamp<long long>(divide_up(campaign.tiling.page_bytes, kPieceBytes), 1, kMostCopiers)),
      staging_(campaign.device.allocate_staging(copiers_ * piece_bytes_)) {}

PageMemory PageWriter::free_memory(const PageRange& page, const Batch& batch) {
  Memory& memory = pages_[turn_];
  turn_ = 1 - turn_;
  if (!memory) memory = campaign_.device.allocate(campaign_.tiling.page_bytes);
  return {memory.get(),
          memory.get() + batch.padded_runs() * page.frames.count * campaign_.tiling.frame_bytes};
}

void PageWriter::write(const PageRange& page, const PageMemory& memory, const Batch& batch) {
  const Problem& problem = campaign_.problem;
  std::vector<Rows> variables;
  const auto add = [&](const std::vector<Named>& named, const std::byte* source, OutputRange range,
                       int all_outputs, std::size_t points) {
    const int outputs = page.final ? 1 : all_outputs;
    for (const Named& variable : named) {
      const std::size_t each = points * variable.value.parts().size() * problem.scalar_bytes();
      variables.push_back({(page.final ? "final/" : "") + variable.name, source, batch.records().size(),
                           range.count * each, (batch.first_run() * outputs + range.first) * each,
                           outputs * each});
      source += batch.padded_runs() * range.count * each;
    }
  };
  add(problem.saves, memory.frames, page.frames, problem.schedule.frames, problem.grid.points);
  add(problem.measures, memory.samples, page.samples, problem.schedule.samples, 1);
  wait();
  for (std::size_t copier = 0; copier < copiers_; ++copier) {
    copies_.push_back(std::async(std::launch::async, &PageWriter::copy, this, variables, copier));
  }
}

// The copiers take pieces in turn, so that one can download while another writes.
PageWriter::Seconds PageWriter::copy(const std::vector<Rows>& variables, std::size_t copier) {
  Seconds seconds;
  std::byte* const staging = staging_.get() + copier * piece_bytes_;
  for (const Rows& rows : variables) {
    const std::size_t total = rows.count * rows.bytes;
    for (std::size_t first = copier * piece_bytes_; first < total; first += copiers_ * piece_bytes_) {
      stop_if_interrupted();
      const std::size_t end = std::min(total, first + piece_bytes_);
      seconds.transfer +=
          seconds_taken([&] { campaign_.device.download(staging, rows.source + first, end - first); });
      seconds.write += seconds_taken([&] {
        for (std::size_t at = first, count = 0; at < end; at += count) {
          count = rows.bytes == rows.stride ? end - at : std::min(end - at, rows.bytes - at % rows.bytes);
          file_.write_bytes(rows.variable, rows.offset + at / rows.bytes * rows.stride + at % rows.bytes,
                            {staging + (at - first), count});
        }
      });
    }
  }
  return seconds;
}

void PageWriter::wait() {
  for (std::future<Seconds>& copy : copies_) {
    const Seconds seconds = copy.get();
    seconds_.transfer += seconds.transfer / copiers_;
    seconds_.write += seconds.write / copiers_;
  }
  copies_.clear();
}

void PageWriter::finish(Timing& timing) {
  wait();
  timing.transfer += seconds_.transfer;
  timing.write += seconds_.write;
}

}  // namespace gpusolve

#include "integrate/sweep/page_writer.hpp"

#include "integrate/sweep/result_variables.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;
constexpr long long kMostCopiers = 2;

void wait_for(const std::shared_future<void>& task) {
  if (task.valid()) task.wait();
}

}  // namespace

PageWriter::PageWriter(Campaign& campaign, const Station& station)
    : campaign_(campaign),
      station_(station),
      piece_bytes_(std::clamp<std::size_t>(station.tiling.page_bytes, 1, kPieceBytes)),
      copiers_(std::clamp<long long>(divide_up(station.tiling.page_bytes, kPieceBytes), 1, kMostCopiers)),
      staging_(station.device.allocate_staging(copiers_ * piece_bytes_)) {}

PageWriter::~PageWriter() { wait_for(last_task_); }

// After a failure no later task runs, so no run is settled whose values are missing.
void PageWriter::enqueue(std::function<void()> task) {
  last_task_ = std::async(std::launch::async, [this, earlier = last_task_, task = std::move(task)]() mutable {
    wait_for(std::exchange(earlier, {}));
    if (failed_.exchange(true)) return;
    campaign_.halt.guard([&] {
      std::exchange(task, nullptr)();
      failed_ = false;
    });
  });
}

PageMemory PageWriter::free_memory(const PageRange& page, const Batch& batch) {
  const Tiling& tiling = station_.tiling;
  Buffer& buffer = buffer_for(page);
  wait_for(buffer.read);
  if (!buffer.memory) {
    buffer.memory = station_.device.allocate(
        page.final ? tiling.batch_runs * (tiling.frame_bytes + tiling.sample_bytes) : tiling.page_bytes);
  }
  return {buffer.memory.get(), buffer.memory.get() + batch.slots() * page.frames.count * tiling.frame_bytes};
}

std::shared_ptr<const Rows> PageWriter::rows_of(const PageRange& page, const Batch& batch, OutputRange range,
                                                int all_outputs, int gs::Output::*kind) const {
  const auto& [places, suspended] = batch.assignment();
  if (page.final) return std::make_shared<Rows>(places);
  // How many of this kind the page has before each of its outputs.
  std::vector<std::size_t> counts = {0};
  for (int output = page.outputs.first; output < page.outputs.end(); ++output)
    counts.push_back(counts.back() + (campaign_.problem.schedule.outputs[output].*kind >= 0 ? 1 : 0));
  const auto before = [&](int output) {
    return counts[std::clamp(output - page.outputs.first, 0, page.outputs.count)];
  };
  auto rows = std::make_shared<Rows>(Rows::Shape{static_cast<std::size_t>(all_outputs),
                                                 static_cast<std::size_t>(range.first), counts.back(),
                                                 before(batch.census().known_outputs)});
  for (std::size_t slot = 0; slot < places.size(); ++slot)
    rows->add(places[slot], suspended.empty() ? 0 : before(suspended[slot]->record.output));
  return rows;
}

void PageWriter::write(const PageRange& page, const PageMemory& memory, const Batch& batch) {
  const Problem& problem = campaign_.problem;
  std::vector<Source> sources;
  const auto add = [&](const std::vector<Named>& named, const std::byte* values, OutputRange range,
                       int all_outputs, int gs::Output::*kind, std::size_t points) {
    if (named.empty()) return;
    const std::shared_ptr<const Rows> rows = rows_of(page, batch, range, all_outputs, kind);
    for (const Named& variable : named) {
      const std::size_t each = points * variable.value.parts().size() * problem.scalar_bytes();
      sources.push_back({(page.final ? "final/" : "") + variable.name, values, each, rows});
      values += batch.slots() * range.count * each;
    }
  };
  add(problem.saves, memory.frames, page.frames, problem.schedule.frames, &gs::Output::frame,
      problem.grid.points);
  add(problem.measures, memory.samples, page.samples, problem.schedule.samples, &gs::Output::sample, 1);
  enqueue([this, sources = std::move(sources)] {
    std::vector<std::future<void>> others;
    for (std::size_t copier = 1; copier < copiers_; ++copier)
      others.push_back(std::async(std::launch::async, [&, copier] { copy(sources, copier); }));
    copy(sources, 0);
    for (std::future<void>& other : others) other.get();
  });
  buffer_for(page).read = last_task_;
  if (!page.final) turn_ = 1 - turn_;
}

// The copiers take pieces in turn, so that one can download while another writes.
void PageWriter::copy(const std::vector<Source>& sources, std::size_t copier) {
  for (const Source& source : sources) {
    const std::size_t total = source.rows->values() * source.value_bytes;
    for (std::size_t start = copier * piece_bytes_; start < total; start += copiers_ * piece_bytes_) {
      campaign_.halt.throw_if_overdue();
      const std::span piece(staging_.get() + copier * piece_bytes_, std::min(piece_bytes_, total - start));
      const std::vector<Fragment> fragments = source.rows->fragments(source.value_bytes, start, piece);
      if (fragments.empty()) continue;
      campaign_.clocks.transfer.time(
          [&] { station_.device.download(piece.data(), source.values + start, piece.size()); });
      campaign_.clocks.write.time([&] { campaign_.file.write_fragments(source.variable, fragments); });
    }
  }
}

void PageWriter::settle(Departure departure) {
  enqueue([this, departure = std::move(departure)] {
    campaign_.clocks.write.time([&] { write_records(campaign_.file, departure.places, departure.records); });
    std::vector<Verdict> verdicts;
    verdicts.reserve(departure.records.size());
    for (const gs::Record& record : departure.records)
      verdicts.push_back(verdict_on(record, campaign_.problem));
    campaign_.queue.settle(departure.places, verdicts, departure.suspended);
  });
}

}  // namespace gpusolve

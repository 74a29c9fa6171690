#include "integrate/sweep/worker.hpp"

#include "integrate/sweep/pacer.hpp"
#include "integrate/sweep/page_writer.hpp"

namespace gpusolve {
namespace {

class Worker {
 public:
  Worker(Campaign& campaign, const Station& station)
      : campaign_(campaign),
        tiling_(station.tiling),
        batch_(campaign, station),
        pacer_(campaign, station),
        writer_(campaign, station) {}

  bool does_a_batch() {
    Assignment assignment = campaign_.queue.take(tiling_.batch_runs);
    if (assignment.places.empty()) return false;
    age_ = {};
    first_output_ = assignment.suspended.empty() ? 0 : std::numeric_limits<int>::max();
    for (const auto& run : assignment.suspended) first_output_ = std::min(first_output_, run->record.output);
    batch_.start(std::move(assignment));
    for (const PageRange& page : tiling_.pages) {
      if (page.final ? batch_.census().any_ended : has_values_in(page.outputs)) fill(page);
    }
    Departure departure = batch_.finish();
    pacer_.note_departure(departure);
    writer_.settle(std::move(departure));
    return true;
  }

 private:
  bool has_values_in(OutputRange outputs) const {
    const Census& census = batch_.census();
    return outputs.end() > first_output_ && (census.any_unfinished || outputs.first < census.known_outputs);
  }

  void fill(const PageRange& page) {
    const PageMemory memory = writer_.free_memory(page, batch_);
    batch_.open_page(page, memory);
    for (int first = page.outputs.first; first < page.outputs.end(); first += tiling_.window_outputs) {
      const OutputRange window = {first, std::min(tiling_.window_outputs, page.outputs.end() - first)};
      if (!page.final && !has_values_in(window)) continue;
      batch_.open_window(window);
      while (batch_.census().runs_on_way > 0) take_slice(window);
      batch_.observe();
    }
    writer_.write(page, memory, batch_);
  }

  void take_slice(OutputRange window) {
    const Census before = batch_.census();
    const int budget = pacer_.budget(before);
    const double seconds = batch_.advance(budget);
    const Census& after = batch_.census();
    campaign_.runs_covered += after.covered - before.covered;
    const bool regroups = pacer_.note_slice(budget, seconds, before, after);
    // A checkpoint can hold only what has left the device.
    const bool leaves =
        campaign_.halt.is_requested() || age_.seconds() > campaign_.pace.checkpoint_seconds / 2;
    if (after.any_unfinished && (leaves || regroups))
      batch_.suspend_before(leaves ? std::numeric_limits<int>::max() : window.end());
  }

  Campaign& campaign_;
  const Tiling& tiling_;
  Batch batch_;
  Pacer pacer_;
  PageWriter writer_;
  Stopwatch age_;
  int first_output_ = 0;  // that some run of the batch has yet to record
};

}  // namespace

void work(Campaign& campaign, const Station& station) {
  Worker worker(campaign, station);
  while (worker.does_a_batch()) {
  }
}

}  // namespace gpusolve

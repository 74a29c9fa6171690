#include "integrate/sweep/ledger.hpp"

#include "integrate/sweep/result_variables.hpp"

namespace gpusolve {

Progress recover_progress(const ResultFile& file, const Checkpoint& checkpoint, long long runs,
                          Console& console) {
  Progress progress = {recover_verdicts(file, runs), checkpoint.load(console)};
  // A checkpoint that was copied later than its result is ahead of the outputs there.
  StoredSteps steps(file, runs);
  std::erase_if(progress.suspended, [&](const auto& run) {
    return run->place < 0 || run->place >= runs || progress.verdicts[run->place] != kNotRun ||
           steps.of(run->place) < run->record.steps;
  });
  return progress;
}

void Ledger::write_news() {
  const ResultInfo info = info_();
  file_.confirm();
  for (const auto& [first, verdicts] : news_.verdicts) write_verdicts(file_, first, verdicts);
  news_.verdicts.clear();
  write_info(file_, info);
}

// The new checkpoint lacks the runs that have finished, so their verdicts must be safe before it replaces the
// old.
void Ledger::store_durably(RunQueue& queue, const std::function<bool()>& hurried) {
  queue.collect(news_);
  if (!file_.make_durable(hurried)) return;
  write_news();
  if (!file_.make_durable(hurried)) return;
  checkpoint_.save(std::exchange(news_.suspended, {}));
  if (!hurried()) checkpoint_.make_durable();
}

void Ledger::store_quickly(RunQueue& queue) {
  queue.collect(news_);
  write_news();
  if (!news_.suspended.empty()) checkpoint_.save(news_.suspended);
}

}  // namespace gpusolve

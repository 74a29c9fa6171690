// The runs that a worker has on its device, and the launches that move them on. Each has a slot there.
#pragma once

#include "integrate/sweep/state_mover.hpp"

namespace gpusolve {

// The memory of a page: its frames, then its samples.
struct PageMemory {
  std::byte* frames;
  std::byte* samples;
};

// How a batch stands to the end of a window.
struct Census {
  long long runs_on_way = 0, groups_on_way = 0;
  bool any_unfinished = false, any_ended = false;
  int known_outputs = 0;  // no run has a value for a later one; after its end a run has NaN
  double covered = 0;     // the shares of their time that the runs have covered, summed
};

// A batch's runs as they leave it.
struct Departure {
  std::vector<long long> places;
  std::vector<gs::Record> records;
  SuspendedRuns suspended;
};

class Batch {
 public:
  Batch(Campaign& campaign, const Station& station);

  void start(Assignment assignment);
  void open_page(const PageRange& page, const PageMemory& memory);
  void open_window(OutputRange outputs);
  // Moves the runs that are on their way by this many steps at most. Returns the seconds taken.
  double advance(int budget);
  // Fills the window's part of the page.
  void observe();
  // Takes unfinished runs out of the batch: those that head for an output before this one.
  void suspend_before(int output);
  Departure finish();

  const Census& census() const { return census_; }
  const Assignment& assignment() const { return assignment_; }
  // The last run is repeated, to fill its group.
  long long slots() const { return arguments_.runs; }

 private:
  template <class T>
  T* allocate(std::size_t count);
  template <class T>
  T* upload(T* to, const std::vector<T>& values);
  void upload_constants();
  void resume();
  double launch(KernelRole role, int times = 1);
  double share_of(long long slot) const;
  void take_census();

  Campaign& campaign_;
  const Station& station_;
  StateMover mover_;
  std::vector<Memory> memory_;
  double* device_constants_ = nullptr;
  gs::Arguments arguments_{};
  Assignment assignment_;
  long long runs_ = 0;
  std::vector<double> constants_;
  std::vector<gs::Record> records_;
  SuspendedRuns suspended_;
  Census census_;
};

}  // namespace gpusolve

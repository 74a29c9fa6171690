// The runs that are on the device, and the launches that move them on.
#pragma once

#include <span>

#include "integrate/sweep/tiling.hpp"
#include "support/timing.hpp"

namespace gpusolve {

// A problem that is compiled and cut to fit.
struct Campaign {
  const Problem& problem;
  const Program& program;
  const Plan& plan;
  Device& device;
  PerKernel<std::unique_ptr<Kernel>> kernels;
  Tiling tiling;
  // One launch of the time loop lasts about this long, so that a sweep can be watched and stopped.
  double slice_seconds = 0.1;
};

// The memory of a page: its frames, then its samples.
struct PageMemory {
  std::byte* frames;
  std::byte* samples;
};

class Batch {
 public:
  Batch(const Campaign& campaign, Timing& timing);

  // Sets up the runs from `first_run` on.
  void start(long long first_run);
  // `after_slice` is given the share of the batch's time that is covered.
  void fill_page(const PageRange& page, const PageMemory& memory,
                 const std::function<void(double)>& after_slice);

  long long first_run() const { return first_run_; }
  // On the device the last run is repeated, to fill its group.
  long long padded_runs() const { return arguments_.runs; }
  std::span<const gs::Record> records() const { return std::span(records_).first(runs_); }

 private:
  template <class T>
  T* allocate(std::size_t count);
  template <class T>
  const T* upload_new(const std::vector<T>& values);
  void upload_constants();
  double launch(KernelRole role, long long groups);
  void finish_window(const std::function<void(double)>& after_slice);
  double share_covered() const;

  const Campaign& campaign_;
  Timing& timing_;
  std::vector<Memory> memory_;
  double* device_constants_ = nullptr;
  gs::Arguments arguments_{};
  std::vector<double> constants_;
  std::vector<gs::Record> records_;
  long long first_run_ = 0, runs_ = 0;
};

}  // namespace gpusolve

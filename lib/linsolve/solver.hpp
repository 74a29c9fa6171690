// The matrix and a batch of systems on a device, and the launches that solve them.
#pragma once

#include <map>

#include "device/preparation.hpp"
#include "linsolve/crew_plan.hpp"
#include "linsolve/scaling.hpp"
#include "support/timing.hpp"

namespace gpusolve {

// How the work is cut. Only `blocks` changes any bit of the result.
struct SolverPace {
  double slice_seconds = 0.1;  // of one launch, so that a solve can be watched and stopped
  std::size_t most_batch_bytes = 64 << 20;
  int blocks = 0;
};

// What became of a system, in the job's units.
struct Solved {
  int flag;
  Krylov method;
  double relres;
  long long iter;
  std::vector<double> resvec;
};

class Solver {
 public:
  Solver(const Systems& systems, std::shared_ptr<Device> device, const SolverPace& pace, Timing& timing);

  long long batch_systems() const { return batch_; }
  // Solves a batch from `first` on. `watch` is given how far it has come, from 0 to 1.
  std::vector<Solved> solve(long long first, Buffer<std::byte>& solutions,
                            const std::function<void(double)>& watch);

 private:
  struct Method {
    CrewPlan plan;
    std::unique_ptr<Kernel> kernel;
    const int* first_slices;
  };

  template <class T>
  T* allocate(std::size_t count);
  template <class Values>
  auto* upload_new(const Values& values);
  void upload(void* to, std::span<const std::byte> bytes);
  void download(std::span<std::byte> bytes, const void* from);
  void load(Krylov method, CrewPlan plan, Preparation& preparation);
  void allocate_batch(const CrewPlan& plan, std::size_t matrix_bytes);
  void iterate(Krylov method, std::vector<Solved>& solved, const std::function<void(double)>& watch);
  bool reopens_failures();
  double share_done() const;

  const Systems& systems_;
  std::shared_ptr<Device> device_;
  SolverPace pace_;
  Timing& timing_;
  Slicing slicing_;
  Scaling scaling_;
  std::vector<Memory> memory_;
  std::map<Krylov, Method> methods_;
  gs::linear::Arguments arguments_{};
  std::byte* rhs_ = nullptr;
  long long batch_ = 0;
  double most_budget_ = 0, first_budget_ = 0;
  std::vector<gs::linear::Record> records_;
  Buffer<std::byte> packed_;
};

}  // namespace gpusolve

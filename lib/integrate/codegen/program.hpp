// The source of a problem's three kernels, and the data that they need.
#pragma once

#include <array>

#include "integrate/codegen/model.hpp"
#include "integrate/codegen/plan.hpp"

namespace gpusolve {

// The one that takes longest to compile comes first.
enum KernelRole { kAdvance, kStart, kObserve, kKernelRoles };

template <class T>
using PerKernel = std::array<T, kKernelRoles>;

class Program {
 public:
  // Refuses what the discretisation cannot do. This needs no device.
  explicit Program(const Problem& problem);

  Plan plan_for(const Target& target) const;
  // In the order of KernelRole.
  std::vector<std::string> sources(const Plan& plan) const;

  // In the order of Arguments::constants.
  const Exprs& constants() const { return hoisted_.constants; }
  int symbols() const { return static_cast<int>(hoisted_.symbols.size()); }
  int tables() const { return static_cast<int>(hoisted_.tables.size()); }

 private:
  std::string source(KernelRole role, const Plan& plan) const;

  const Problem& problem_;
  Hoisted hoisted_;
  Models models_;
};

}  // namespace gpusolve

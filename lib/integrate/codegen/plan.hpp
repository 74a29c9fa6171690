// How a run is spread over lanes and memories. This is the tuning table. It does not depend on the number of
// runs, so a run gives the same bits alone as in any sweep.
#pragma once

#include <algorithm>
#include <vector>

#include "integrate/codegen/transform_plan.hpp"

namespace gpusolve {

struct Plan {
  bool on_gpu = false;
  int width = 1;  // runs in a pack
  int lanes = 1;
  int per_lane = 1;                    // points
  bool backwards = false;              // see core/team_cpu.hpp
  int blocks = 1, groups_at_once = 1;  // see core/team_gpu.hpp

  // Of a spectral plan; see integrate/etdrk4.hpp.
  TransformPlan transform;
  std::vector<int> row_strides;  // none if the passes work in place
  int shared_weights = 0, shared_carries = 0;

  int threads_per_group() const { return on_gpu ? std::max(kWarp, lanes) : 1; }
  int runs_per_group() const { return on_gpu ? threads_per_group() / lanes : width; }
  int slots() const { return lanes * per_lane; }
};

// What a scheme holds for each mode or point.
struct Load {
  int weight_tables = 0;   // 0 for differences
  int weight_numbers = 0;  // real numbers in one table's entry
  bool one_round_trip = false;

  int fewest_per_lane = 1;  // that the stencils and the solver need
  bool wide_band = false;
};

struct Workload {
  int points, fields, scalar_bytes;
  Load load;
};

Plan choose_plan(const Workload& workload, const Target& target);

}  // namespace gpusolve

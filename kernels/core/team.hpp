// A team of kLanes lanes works on one pack of runs. On the GPU a lane is a thread; on the CPU, a turn of a
// loop. A group is what must follow one path through the code: the teams of a warp, or the runs of one pack.
//
//   PerLane<T>                          a variable that each lane has for itself
//   Column<T, Count, InShared>          an array that each lane has, in registers or in shared memory
//   TeamArray<T, Count>                 an array that the lanes share
//   team::local(f)                      f(lane) for every lane
//   team::each(f)                       the same, then team::barrier()
//   team::leader(f)                     f() once, between barriers
//   team::shift<Count>(by, give, take)  take(lane, i, give((lane + by) mod kLanes, i)) for i < Count;
//                                       kLanes must be a power of two
//   team::reduce(combine, give)         all give(lane), combined in a fixed order, for every lane
//   team::group_min(n)                  the least of the teams' numbers in the group
//   team::group_any(flag)               whether any lane of the group has set it
//   GS_KERNEL(Body, Arguments)          the entry point: Body::run(shared, arguments, team number)
#pragma once

#include "core/numbers.hpp"

#ifdef __CUDACC__
#include "core/team_gpu.hpp"
#else
#include "core/team_cpu.hpp"
#endif

namespace gs::team {

// Whether the flag is set for any run of the group.
template <class T>
GS_FN bool any(T flag) {
  return group_any(any_element(flag));
}

}  // namespace gs::team

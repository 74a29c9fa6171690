// A team of kLanes lanes works on one pack of runs. On the GPU a lane is a thread; on the CPU, a turn of a
// loop. A group is what must follow one path through the code: a block of threads, or the runs of one pack.
//
//   PerLane<T>                 a variable that each lane has for itself
//   Column<T, Count, InShared> an array that each lane has for itself, in registers or in shared memory
//   team::local(f)             f(lane) for every lane
//   team::each(f)              the same, then team::barrier()
//   team::leader(f)            f() once, between barriers
//   team::shift<Count>(by, give, take)   take(lane, i, give((lane + by) mod kLanes, i)) for i < Count
//   team::reduce(combine, give)          all give(lane), combined in a fixed order; every lane gets the
//   result team::group_min(n)         the least n in the group; team::group_any(flag) is alike
//   GS_KERNEL(Body, Arguments) the entry point, which calls Body::run(shared, arguments, team number)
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

// A crew of one or more blocks works on one large problem; its size is known only at the launch. A block's
// warps take slices of kSlice rows, and each lane kOwn neighbouring rows of a slice. On the CPU a block is a
// thread, with one warp of one lane.
//
//   lane(), warp(), warps()        within the block
//   block_barrier()
//   on_chip()                      the block's shared memory
//   stream(pointer)                reads what will not be needed again soon
//   sum_of_lanes(value)            over the warp, for every lane
//   Crew::sum<Publishes>(values)   over the crew in a fixed order, for every lane. With Publishes, all that
//   the crew
//                                  wrote before can be read after.
//   GS_CREW_KERNEL(Body, Arguments)  the entry point: Body::run(arguments, crew number, block)
//
// Blocks meet in a mailbox of zeroed words. Each word carries half a number and the count of the meeting, so
// one trip through memory both waits and delivers. A block can be only one meeting ahead, so two sets of
// words serve.
#pragma once

#include "core/compiler.hpp"
#include "core/mailbox.hpp"

#ifdef __CUDACC__
#include "core/crew_gpu.hpp"
#else
#include "core/crew_cpu.hpp"
#endif

// The host's threads, for work that is done once: reading and rearranging.
#pragma once

#include <functional>

namespace gpusolve {

// The processors that this process may use, or as many as limit_threads() has said.
int available_threads();
void limit_threads(int most);

// Calls work(first, end) for pieces of 0 .. count, of `piece` each but the last. If several throw, the first
// piece's exception comes out, so that an error does not depend on the timing.
void in_parallel(long long count, long long piece, const std::function<void(long long, long long)>& work);

}  // namespace gpusolve

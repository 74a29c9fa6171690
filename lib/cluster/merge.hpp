// Makes of all shards the result that one command would have written.
#pragma once

#include "cluster/shard_set.hpp"
#include "io/destination.hpp"
#include "support/console.hpp"

namespace gpusolve {

inline Identity identity_of(const ShardSet& set) {
  const Identity& first = set.shards[0].info.identity;
  return {first.job, "", first.inputs};
}

// No more than three buffers of `buffer_bytes` are held.
Outcome merge(const ShardSet& set, const Destination& destination, Console& console,
              std::size_t buffer_bytes = 16 << 20);

}  // namespace gpusolve

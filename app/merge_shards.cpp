#include "merge_shards.hpp"

#include "cluster/merge.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {

int merge_shards(const MergeOptions& options) {
  if (!options.output) throw Refusal("name the result, as in: gpusolve merge ks.shard-*.h5 -o ks.h5");
  const std::vector<std::filesystem::path> paths(options.shards.begin(), options.shards.end());
  check_writable(*options.output, "result", paths);
  catch_interrupts();
  const ShardSet set = read_shard_set(paths);
  const Destination destination(*options.output, identity_of(set), options.force);
  Console console(options.quiet);
  if (const ResultInfo* finished = if_finished(destination.earlier, *options.output, console))
    return finished->exit_code;
  const Outcome outcome = merge(set, destination, console);
  print(outcome, options.quiet);
  return outcome.info.exit_code;
}

}  // namespace gpusolve

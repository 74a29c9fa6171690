// Decides how many steps a launch takes, and when a batch has thinned out so far that its runs should make
// room.
#pragma once

#include "integrate/sweep/batch.hpp"

namespace gpusolve {

class Pacer {
 public:
  Pacer(const Campaign& campaign, const Station& station);

  int budget(const Census& census) const;
  // Returns whether the runs that are on their way should be suspended, to be packed closer with others.
  bool note_slice(int budget, double seconds, const Census& before, const Census& after);
  void note_departure(const Departure& departure);

 private:
  double loads(const Census& census) const;
  double idle_share(const Census& census, const Demand& demand) const;

  const Campaign& campaign_;
  const Tiling& tiling_;
  double groups_at_once_;
  double fewest_useful_groups_;  // fewer take just as long
  double seconds_a_step_;        // of one load of the device
  double regroup_seconds_a_run_;
  bool expects_thinning_;
  double batch_seconds_ = 0, lost_seconds_ = 0;
};

}  // namespace gpusolve

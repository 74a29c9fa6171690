#pragma once

#include "integrate/sweep/campaign.hpp"

namespace gpusolve {

// Takes batches from the queue and sees them through, until the queue has no more.
void work(Campaign& campaign, const Station& station);

}  // namespace gpusolve

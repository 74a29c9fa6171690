#pragma once

#include "integrate/sweep/campaign.hpp"
#include "integrate/sweep/ledger.hpp"
#include "support/console.hpp"

namespace gpusolve {

// Computes and writes the runs of the campaign's queue. The first device must be started. After a signal or a
// failure, it stores what has been done, and throws.
void run_sweep(Campaign& campaign, const Devices& devices, const std::vector<std::string>& machine_code,
               Ledger& ledger, Console& console);

}  // namespace gpusolve

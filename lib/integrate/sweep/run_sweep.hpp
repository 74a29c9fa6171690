#pragma once

#include "integrate/sweep/batch.hpp"
#include "integrate/sweep/verdict.hpp"
#include "io/result_file.hpp"
#include "support/console.hpp"

namespace gpusolve {

// The kernels are compiled side by side.
PerKernel<std::string> compile_all(const Device& device, const PerKernel<std::string>& sources);

// The device must be started.
Campaign load_campaign(const Problem& problem, const Program& program, const Plan& plan, Device& device,
                       const PerKernel<std::string>& machine_code);

// Computes every run, and writes all of result_variables().
Summary run_sweep(const Campaign& campaign, const ResultFile& file, Timing& timing, Console& console);

}  // namespace gpusolve

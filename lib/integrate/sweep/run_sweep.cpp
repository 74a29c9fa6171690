#include "integrate/sweep/run_sweep.hpp"

#include "integrate/sweep/page_writer.hpp"
#include "integrate/sweep/result_variables.hpp"

namespace gpusolve {

PerKernel<std::string> compile_all(const Device& device, const PerKernel<std::string>& sources) {
  PerKernel<std::future<std::string>> compiles;
  for (int role = 0; role < kKernelRoles; ++role) {
    compiles[role] = std::async(std::launch::async, &Device::compile, &device, std::cref(sources[role]));
  }
  PerKernel<std::string> machine_code;
  for (int role = 0; role < kKernelRoles; ++role) machine_code[role] = compiles[role].get();
  return machine_code;
}

Campaign load_campaign(const Problem& problem, const Program& program, const Plan& plan, Device& device,
                       const PerKernel<std::string>& machine_code) {
  Campaign campaign = {problem, program, plan, device, {}, tile(problem, program, plan, device.capacity())};
  for (int role = 0; role < kKernelRoles; ++role) campaign.kernels[role] = device.load(machine_code[role]);
  return campaign;
}

Summary run_sweep(const Campaign& campaign, const ResultFile& file, Timing& timing, Console& console) {
  const Problem& problem = campaign.problem;
  const Stopwatch allocating;
  Batch batch(campaign, timing);
  PageWriter writer(campaign, file);
  timing.setup += allocating.seconds();
  Summary summary(problem);
  timing.write += seconds_taken([&] { write_common(file, problem); });
  console.start_progress();
  for (long long first = 0; first < problem.sweep.runs(); first += campaign.tiling.batch_runs) {
    batch.start(first);
    for (const PageRange& page : campaign.tiling.pages) {
      const PageMemory memory = writer.free_memory(page, batch);
      batch.fill_page(page, memory, [&](double share) {
        console.show_progress((first + share * batch.records().size()) / problem.sweep.runs());
      });
      writer.write(page, memory, batch);
    }
    timing.write += seconds_taken([&] { write_runs(file, problem, first, batch.records()); });
    summary.add(first, batch.records());
  }
  writer.finish(timing);
  console.clear_bar();
  return summary;
}

}  // namespace gpusolve

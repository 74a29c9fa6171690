#include "integrate/sweep/run_sweep.hpp"

#include "integrate/sweep/worker.hpp"
#include "support/interrupt.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr double kLookSeconds = 0.02;

using Threads = std::vector<std::future<void>>;

template <class Work>
std::future<void> guarded(Campaign& campaign, Work work) {
  return std::async(std::launch::async, [&campaign, work] { campaign.halt.guard(work); });
}

Station set_up(Campaign& campaign, Device& device, const std::vector<std::string>& machine_code,
               long long runs) {
  Station station = {device, {}};
  for (int role = 0; role < kKernelRoles; ++role)
    station.kernels[role] = device.load(machine_code[role], std::nullopt);
  campaign.clocks.transfer.time([&] { station.data = DeviceData(*campaign.problem.graph, device); });
  station.capacity = device.capacity();
  station.capacity.memory_bytes = std::min(station.capacity.memory_bytes, campaign.pace.most_memory_bytes);
  station.tiling = tile(campaign.problem, campaign.program, campaign.plan, runs, station.capacity,
                        station.kernels[kAdvance]->groups_at_once());
  return station;
}

void staff(Campaign& campaign, const Station& station) {
  Threads workers;
  for (int worker = 0; worker < station.tiling.workers; ++worker)
    workers.push_back(guarded(campaign, [&] { work(campaign, station); }));
}

// Shows progress, stores checkpoints and looks for signals, until the workers have nothing more to take.
void oversee(Campaign& campaign, Ledger& ledger, std::future<void>& storing, Console& console) {
  const auto share = [&] { return campaign.runs_covered / campaign.selection.count(); };
  console.start_progress(share());
  for (Stopwatch since_stored; !campaign.queue.is_over_within(kLookSeconds);) {
    stop_if_interrupted();
    campaign.halt.throw_if_requested();
    console.show_progress(share());
    if (since_stored.seconds() < campaign.pace.checkpoint_seconds / 2) continue;
    if (storing.valid() && storing.wait_for(std::chrono::seconds(0)) != std::future_status::ready) continue;
    since_stored = {};
    storing = guarded(campaign, [&] {
      ledger.store_durably(campaign.queue, [&] { return campaign.queue.is_over_within(0); });
    });
  }
}

}  // namespace

void run_sweep(Campaign& campaign, const Devices& devices, const std::vector<std::string>& machine_code,
               Ledger& ledger, Console& console) {
  const long long runs_each = divide_up(campaign.queue.unfinished(), std::ssize(devices));
  Threads stations;
  std::future<void> storing;
  const auto serve = [&](std::size_t number) {
    std::optional<Station> station;
    try {
      if (number > 0 && campaign.queue.is_over_within(campaign.pace.helpers_after_seconds)) return;
      if (number > 0) devices[number]->start();
      station.emplace(set_up(campaign, *devices[number], machine_code, runs_each));
    } catch (const MachineFailure& failure) {
      if (number == 0) throw;
      console.warn(
          fmt::format("going on without device {} of {}: {}", number + 1, devices.size(), failure.what()));
      return;
    }
    staff(campaign, *station);
  };
  campaign.halt.guard([&] {
    for (std::size_t number = 0; number < devices.size() && runs_each > 0; ++number)
      stations.push_back(guarded(campaign, [&serve, number] { serve(number); }));
    oversee(campaign, ledger, storing, console);
  });
  campaign.queue.close();
  stations.clear();
  storing = {};
  console.clear_bar();
  if (campaign.queue.unfinished() == 0) return ledger.store_quickly(campaign.queue);
  campaign.halt.guard([&] { ledger.store_quickly(campaign.queue); });
  campaign.halt.throw_if_requested();
}

}  // namespace gpusolve

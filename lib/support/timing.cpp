#include "support/timing.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace gpusolve {

void add_seconds(Timing& sum, const Timing& more) {
  for (const auto& [name, phase] : kPhases) sum.*phase += more.*phase;
}

std::string timing_table(const Timing& timing) {
  std::string table = fmt::format("Timing on {}\n", timing.device);
  for (const auto& [name, phase] : kPhases) {
    table += fmt::format("  {:<9}{:9.3f} s", name, timing.*phase);
    if (phase == &Timing::compute) {
      table += fmt::format("   {} steps, {:.3g} a second", timing.steps, timing.steps / timing.compute);
    }
    table += '\n';
  }
  return table;
}

std::string timing_json(const Timing& timing) {
  nlohmann::ordered_json report = {{"device", timing.device}, {"runs", timing.runs}, {"steps", timing.steps}};
  for (const auto& [name, phase] : kPhases) report["seconds"][name] = timing.*phase;
  return report.dump(2) + "\n";
}

}  // namespace gpusolve

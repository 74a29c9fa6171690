#include "device/preparation.hpp"

#include "support/stopwatch.hpp"

namespace gpusolve {

Preparation::Preparation(const std::shared_ptr<Device>& device, const std::vector<std::string>& sources)
    : starting_([device] { device->start(); }) {
  for (const std::string& source : sources) {
    compiles_.emplace_back([device, source] {
      const Stopwatch watch;
      std::string machine_code = device->compile(source);
      return Compiled{std::move(machine_code), watch.seconds()};
    });
  }
}

std::vector<std::string> Preparation::finish(double& compile_seconds) {
  std::vector<std::string> machine_code;
  double longest = 0;
  for (Errand<Compiled>& compile : compiles_) {
    Compiled compiled = compile.get();
    machine_code.push_back(std::move(compiled.machine_code));
    longest = std::max(longest, compiled.seconds);
  }
  starting_.get();
  compile_seconds += longest;
  return machine_code;
}

}  // namespace gpusolve

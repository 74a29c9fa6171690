#include "linsolve/task.hpp"

#include <future>

#include "linsolve/findings.hpp"

namespace gpusolve {

LinsolveTask::LinsolveTask(const Document& document) {
  Inputs inputs(document);
  systems_ = read_systems(document.root(), inputs);
  identity_ = {document.text(), "", inputs.fingerprint()};
  input_files_ = inputs.files();
}

Outcome LinsolveTask::run(const Destination& destination, const std::shared_ptr<Device>& device,
                          Console& console, const Stopwatch& command, const SolverPace& pace) const {
  const long long count = systems_.count();
  Outcome outcome = {new_info(identity_, device->name(), count)};
  Timing& timing = outcome.info.timing;
  std::vector<Variable> variables = info_variables(outcome.info);
  std::ranges::move(solution_variables(systems_), std::back_inserter(variables));
  ResultFile file(destination.path, variables);
  Solver solver(systems_, device, pace, timing);
  timing.setup = command.seconds() - timing.compile - timing.transfer;

  std::vector<Solved> solved;
  Buffer<std::byte> solutions;
  std::future<double> writing;
  console.start_progress(0);
  for (long long first = 0; first < count; first += solver.batch_systems()) {
    const long long batch = std::min(solver.batch_systems(), count - first);
    Buffer<std::byte> latest;
    std::ranges::move(
        solver.solve(first, latest,
                     [&](double share) { console.show_progress((first + share * batch) / count); }),
        std::back_inserter(solved));
    if (writing.valid()) timing.write += writing.get();
    solutions = std::move(latest);
    writing = std::async(std::launch::async, [&, first] {
      return seconds_taken(
          [&] { file.write_bytes("x", first * systems_.matrix.rows * systems_.cell_bytes(), solutions); });
    });
  }
  timing.write += writing.get();
  console.clear_bar();
  timing.write += seconds_taken([&] { write_findings(file, systems_, solved); });

  for (const Solved& system : solved) {
    timing.steps += std::ssize(system.resvec) - 1;
    outcome.all_sound &= system.flag == 0;
  }
  outcome.info.exit_code = outcome.all_sound ? kExitDone : kExitRunsFailed;
  outcome.info.finished = true;
  outcome.summary = result_line(file, count, "system") + summary_of(systems_, solved);
  timing.total = command.seconds();
  write_info(file, outcome.info);
  destination.lock.check_held();
  file.publish(destination.force);
  return outcome;
}

}  // namespace gpusolve

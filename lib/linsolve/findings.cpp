#include "linsolve/findings.hpp"

#include <algorithm>

#include "io/result_info.hpp"

namespace gpusolve {
namespace {

namespace linear = gs::linear;

constexpr std::size_t kMostBuffered = 1 << 17;

constexpr std::pair<const char*, double (*)(const Solved&)> kColumns[] = {
    {"flag", [](const Solved& system) -> double { return system.flag; }},
    {"relres", [](const Solved& system) { return system.relres; }},
    {"iter", [](const Solved& system) { return static_cast<double>(system.iter); }},
    {"method", [](const Solved& system) -> double { return static_cast<int>(system.method); }}};

std::vector<double> shape_of(const Systems& systems) {
  const auto sides = static_cast<double>(systems.rhs.columns);
  const double shifts = systems.count() / sides;
  return sides > 1 ? std::vector{sides, shifts} : std::vector{shifts, 1.0};
}

void write_histories(ResultFile& file, std::span<const Solved> solved) {
  std::size_t longest = 0;
  for (const Solved& system : solved) longest = std::max(longest, system.resvec.size());
  file.add({"resvec", {static_cast<long long>(longest), std::ssize(solved)}});
  std::vector<double> values;
  for (std::size_t n = 0; n < solved.size(); ++n) {
    values.insert(values.end(), solved[n].resvec.begin(), solved[n].resvec.end());
    values.insert(values.end(), longest - solved[n].resvec.size(), std::numeric_limits<double>::quiet_NaN());
    if (values.size() < kMostBuffered && n + 1 < solved.size()) continue;
    stop_if_interrupted();
    file.write("resvec", values, (n + 1) * longest - values.size());
    values.clear();
  }
}

std::pair<const char*, const char*> finding_and_remedy(const Systems& systems, int flag, Krylov method) {
  if (flag == linear::kConverged) return {"converged", nullptr};
  if (flag == linear::kOutOfIterations)
    return {"reached max_iterations",
            "Raise max_iterations, unless the matrix is singular; resvec shows the progress."};
  if (flag == linear::kStagnated) {
    return {"stagnated", systems.single
                             ? "Round-off allows no more. Raise the tolerance, or use double precision."
                             : "Round-off allows no more. Raise the tolerance."};
  }
  return {"broke down", method == Krylov::kCg
                            ? "CG needs a Hermitian, definite matrix. Use the method 'auto' or 'bicgstab'."
                            : "The matrix may be singular, or too far from definite for BiCGSTAB."};
}

}  // namespace

std::vector<Variable> solution_variables(const Systems& systems) {
  std::vector<Variable> variables = shape_variables(shape_of(systems), false);
  for (const auto& [name, value] : kColumns) variables.push_back({name, {systems.count(), 1}});
  if (!systems.shifts.empty())
    variables.push_back({"shift", {systems.count(), 1}, Element::kDouble, systems.has_complex_shift()});
  variables.push_back({"x",
                       {systems.matrix.unknowns(), systems.count()},
                       systems.single ? Element::kSingle : Element::kDouble,
                       systems.complex});
  return variables;
}

void write_findings(ResultFile& file, const Systems& systems, std::span<const Solved> solved) {
  write_shape(file, shape_of(systems), std::nullopt);
  std::vector<double> column(solved.size());
  for (const auto& [name, value] : kColumns) {
    std::ranges::transform(solved, column.begin(), value);
    file.write(name, column);
  }
  if (!systems.shifts.empty()) {
    const bool complex = systems.has_complex_shift();
    column.clear();
    for (long long system = 0; system < systems.count(); ++system) {
      column.push_back(systems.shift_of(system).real());
      if (complex) column.push_back(systems.shift_of(system).imag());
    }
    file.write("shift", column);
  }
  write_histories(file, solved);
}

std::string summary_of(const Systems& systems, std::span<const Solved> solved) {
  struct Tally {
    long long count, first, fewest, most;
    double worst;
  };
  std::map<std::pair<int, Krylov>, Tally> tallies;
  for (long long n = 0; n < std::ssize(solved); ++n) {
    const long long iterations = std::ssize(solved[n].resvec) - 1;
    Tally& tally =
        tallies.try_emplace({solved[n].flag, solved[n].method}, Tally{0, n, iterations, 0, 0}).first->second;
    tally = {tally.count + 1, tally.first, std::min(tally.fewest, iterations),
             std::max(tally.most, iterations), std::max(solved[n].relres, tally.worst)};
  }
  std::string text;
  for (const auto& [kind, tally] : tallies) {
    const auto [finding, remedy] = finding_and_remedy(systems, kind.first, kind.second);
    text += fmt::format("  {} {} (flag {}): {}, {}{} iterations, relres {}{:.2g}", tally.count, finding,
                        kind.first, kind.second == Krylov::kCg ? "CG" : "BiCGSTAB",
                        tally.fewest < tally.most ? fmt::format("{} to ", tally.fewest) : "", tally.most,
                        tally.count > 1 ? "up to " : "", tally.worst);
    if (remedy != nullptr && solved.size() > 1) text += fmt::format("; first in system {}", tally.first + 1);
    text += remedy != nullptr ? fmt::format("\n    {}\n", remedy) : "\n";
  }
  return text;
}

}  // namespace gpusolve

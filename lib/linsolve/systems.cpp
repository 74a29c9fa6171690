#include "linsolve/systems.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "equation/random_numbers.hpp"
#include "job/parameters.hpp"
#include "linsolve/mirror.hpp"

namespace gpusolve {
namespace {

constexpr long long kMostSystems = 10000000;
constexpr long long kMostIterations = 1000000000000;
constexpr double kSingleEpsilon = 0x1p-23, kDoubleEpsilon = 0x1p-52;

// `epsilon` becomes that of the file's numbers, if they are the coarser.
SparseRows read_matrix(const Entry& entry, Inputs& inputs, double& epsilon) {
  const auto note_precision = [&](const DenseArray& array) {
    if (array.type == NumberType::kSingle) epsilon = kSingleEpsilon;
  };
  if (!entry.is_object())
    entry.refuse(R"(expected {"file": "A.mtx"}, or {"neighbors": {"file": ..}, "values": {"file": ..}})");
  if (!names_file(entry)) {
    entry.allow_keys({"file", "neighbors", "values"});
    const DenseArray neighbours = inputs.read_dense(entry["neighbors"]);
    const DenseArray values = inputs.read_dense(entry["values"]);
    note_precision(values);
    return rows_of_neighbours(neighbours, values, entry);
  }
  const Array array = inputs.read(entry);
  if (const auto* sparse = std::get_if<SparseArray>(&array)) return rows_of_sparse(*sparse, entry);
  const auto& dense = std::get<DenseArray>(array);
  note_precision(dense);
  SparseRows matrix = rows_of_dense(dense, entry);
  if (dense.axes_are_guessed && !is_own_mirror(matrix, Mirror::kTranspose, epsilon)) {
    entry.refuse(
        R"(Matlab and NumPy see each other's HDF5 matrices transposed, and this one is not symmetric. )"
        R"(Say whose view is meant, with "axes": "matlab" or "axes": "numpy")");
  }
  return matrix;
}

std::complex<double> read_number(const Entry& entry, Scope& scope) {
  const Exprs parts = entry.quantity(scope, kFixedContext).parts();
  const std::complex<double> value(parts[0]->value, parts.size() > 1 ? parts[1]->value : 0);
  if (!std::isfinite(value.real()) || !std::isfinite(value.imag())) entry.refuse("expected a finite number");
  return value;
}

// From a file, a list or one number.
Columns read_values(const Entry& entry, Inputs& inputs, Scope& scope) {
  if (entry.is_object()) return inputs.columns(entry);
  if (entry.size() == 0) entry.refuse("the list is empty");
  const auto real = std::make_shared<Buffer<double>>();
  const auto imaginary = std::make_shared<Buffer<double>>();
  for (std::size_t n = 0; n < entry.size(); ++n) {
    const Entry item = entry.item(n);
    const std::complex<double> value = item.is_string() ? read_number(item, scope) : item.number(scope);
    real->push_back(value.real());
    imaginary->push_back(value.imag());
  }
  Columns values = {static_cast<int>(entry.size()), 1, {real}, false, entry.path()};
  if (std::ranges::count(*imaginary, 0) < values.rows) values.parts.push_back(imaginary);
  return values;
}

Columns read_vectors(const Entry& entry, long long rows, Inputs& inputs, Scope& scope) {
  Columns array = read_values(entry, inputs, scope);
  if (array.rows != rows && array.rows != 1) {
    array.refuse(fmt::format(
        "the matrix has {} rows, but this is {}{}", rows, array.shape(),
        array.axes_are_guessed && array.columns == rows ? R"(. For NumPy's view, add "axes": "numpy")" : ""));
  }
  if (array.axes_are_guessed && array.rows > 1 && array.columns == rows)
    array.refuse(
        R"(Matlab and NumPy see a square HDF5 array transposed. Add "axes": "matlab" or "axes": "numpy")");
  return array;
}

std::vector<std::complex<double>> read_shifts(const Entry& job, long long most, Inputs& inputs,
                                              Scope& scope) {
  const Entry entry = job["shift"];
  std::vector<std::complex<double>> shifts;
  const auto fill = [&](long long count, const auto& value) {
    if (count > most)
      entry.refuse(fmt::format("{} shifts make more systems than the limit of {}", count, kMostSystems));
    for (long long n = 0; n < count; ++n) shifts.emplace_back(value(n));
  };
  if (entry.is_object() && !names_file(entry)) {
    const Series series = entry.find("uniform")
                              ? read_random_series(entry, scope, read_seed(job, scope), stream_of("shift"))
                              : read_series(entry, scope);
    fill(series.count, series.value);
  } else {
    const Columns values = read_values(entry, inputs, scope);
    if (values.columns > 1) values.refuse("expected a vector, not " + values.shape());
    fill(values.rows, [&](long long n) { return value_at(values, n, 0); });
  }
  return shifts;
}

void read_tolerance(const Entry& job, Systems& systems, Scope& scope) {
  const std::optional<Entry> relative = job.find("tolerance");
  const std::optional<Entry> absolute = job.find("absolute_tolerance");
  if (relative && absolute) absolute->refuse("this replaces 'tolerance', so give only one of them");
  systems.tolerance_is_absolute = absolute.has_value();
  systems.tolerance = systems.single ? 1e-4 : 1e-8;
  if (const std::optional<Entry> given = absolute ? absolute : relative) {
    systems.tolerance = given->number(scope);
    if (systems.tolerance <= 0 || (relative && systems.tolerance >= 1))
      given->refuse(
          fmt::format("must be {}, but is {}", relative ? "between 0 and 1" : "positive", systems.tolerance));
  }
}

}  // namespace

bool Systems::has_complex_shift() const {
  return std::ranges::any_of(shifts, [](std::complex<double> shift) { return shift.imag() != 0; });
}

Systems read_systems(const Entry& job, Inputs& inputs) {
  job.allow_keys({"task", "output", "description", "$schema", "matrix", "rhs", "guess", "method",
                  "preconditioner", "tolerance", "absolute_tolerance", "max_iterations", "shift", "seed",
                  "precision"});
  Graph graph;
  Scope scope(graph);
  Systems systems;
  // All that is quick to check comes before the matrix is read.
  const auto choice = [&](const char* key, const Names& choices) {
    const std::optional<Entry> entry = job.find(key);
    return entry ? entry->choice(choices) : 0;
  };
  const std::size_t method = choice("method", {"auto", "cg", "bicgstab"});
  systems.jacobi = choice("preconditioner", {"jacobi", "none"}) == 0;
  systems.single = choice("precision", {"double", "single"}) == 1;
  read_tolerance(job, systems, scope);
  if (const auto most = job.find("max_iterations"))
    systems.max_iterations = most->whole_number(scope, 1, kMostIterations);
  const Entry rhs = job["rhs"];

  double epsilon = systems.single ? kSingleEpsilon : kDoubleEpsilon;
  systems.matrix = read_matrix(job["matrix"], inputs, epsilon);
  const long long rows = systems.matrix.unknowns();
  if (systems.max_iterations == 0) systems.max_iterations = std::max(10 * rows, 1000LL);
  systems.rhs = read_vectors(rhs, rows, inputs, scope);
  if (job.find("shift")) systems.shifts = read_shifts(job, kMostSystems / systems.rhs.columns, inputs, scope);
  if (const auto guess = job.find("guess")) {
    const long long count = (systems.guess = read_vectors(*guess, rows, inputs, scope)).columns;
    if (count != 1 && count != systems.rhs.columns && count != systems.count())
      guess->refuse(
          fmt::format("this has {} columns; expected one, one for each of the {} of 'rhs', or one for each "
                      "of the {} systems",
                      count, systems.rhs.columns, systems.count()));
  }
  const bool complex_shift = systems.has_complex_shift();
  systems.complex =
      systems.matrix.complex || systems.rhs.is_complex() || systems.guess.is_complex() || complex_shift;
  systems.may_switch =
      method == 0 && !complex_shift && is_own_mirror(systems.matrix, Mirror::kAdjoint, epsilon);
  systems.method = systems.may_switch || method == 1 ? Krylov::kCg : Krylov::kBicgstab;
  return systems;
}

}  // namespace gpusolve

#include "integrate/problem/data.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/suggest.hpp"

namespace gpusolve {
namespace {

constexpr const char* kAxesAdvice =
    R"(say "axes": "numpy" for the shape that h5py shows, or "axes": "matlab" for that of h5read)";

void check_knots(const Columns& knots) {
  if (knots.columns > 1 || knots.rows < 2 || knots.is_complex()) {
    knots.refuse(
        fmt::format("the first argument of interp1 must be a real vector of two or more values, not {}{}",
                    knots.is_complex() ? "a complex " : "", knots.shape()));
  }
  const Buffer<double>& values = *knots.parts[0];
  const auto fault = std::ranges::adjacent_find(
      values, [rising = values[1] > values[0]](double a, double b) { return rising ? b <= a : b >= a; });
  if (fault == values.end()) return;
  knots.refuse(
      fmt::format("the first argument of interp1 must rise or fall strictly, but value {} is {}, after {}",
                  fault - values.begin() + 2, fault[1], fault[0]));
}

[[noreturn]] void refuse_rows(const Columns& array, int rows, std::string_view what) {
  const std::string advice = array.columns != rows    ? ""
                             : array.axes_are_guessed ? fmt::format(". Transpose it, or {}", kAxesAdvice)
                                                      : ". Transpose it";
  array.refuse(
      fmt::format("expected a row for each of the {} {}, but it is {}{}", rows, what, array.shape(), advice));
}

}  // namespace

DataReader::DataReader(Entry job, const Grid& grid, const Method& method, Inputs& inputs, Scope& scope)
    : job_(std::move(job)),
      grid_(grid),
      method_(method),
      inputs_(inputs),
      graph_(scope.graph()),
      names_(job_.keys_in("data")) {
  for (const std::string& name : names_) {
    const Entry entry = job_["data"][name];
    scope.declare(name, entry.path(), [this, entry, name] {
      if (grid_.points == 0)
        throw ExpressionFault{fmt::format("'{}' is data, which can be used here only through interp1", name)};
      return at_points(entry);
    });
    inputs.columns(entry);
  }
  scope.interp1 = [this](std::string_view knots, std::string_view values, Expr query) {
    return interpolate(knots, values, query);
  };
}

TableColumn DataReader::stored(const Columns& array, int part, int rows) {
  const auto columns = static_cast<int>(std::ssize(*array.parts[part]) / rows);
  if (columns > 1) per_run_.emplace_back(&array, columns);
  return {graph_.store(array.parts[part], rows), columns > 1 ? graph_.leaf(Op::kRun) : graph_.number(0)};
}

Quantity DataReader::at_points(const Entry& entry) {
  const Columns& array = inputs_.columns(entry);
  if (grid_.exists() && array.rows != grid_.points) refuse_rows(array, grid_.points, "grid points");
  if (!grid_.exists() && array.columns > 1)
    array.refuse(
        fmt::format("without a 'grid', expected one value or one for each run, not {}", array.shape()));
  const auto part = [&](int n) {
    const auto [number, run] = stored(array, n, grid_.points);
    graph_.lay_on_grid(number, method_.space_order, grid_.periodic);
    return graph_.node(Op::kPointValue, number, {run, grid_.exists() ? grid_.index() : graph_.number(0)});
  };
  const Expr real = part(0);
  return array.is_complex() ? Quantity(real, part(1)) : Quantity(real);
}

const Columns& DataReader::table(std::string_view name) {
  if (std::ranges::count(names_, name) == 0) {
    throw ExpressionFault{
        fmt::format("'{}' is not a name in 'data', as the first two arguments of interp1 must be.{}", name,
                    suggestion(name, names_))};
  }
  return inputs_.columns(job_["data"][std::string(name)]);
}

Quantity DataReader::interpolate(std::string_view knots_name, std::string_view values_name, Expr query) {
  const Columns& knots = table(knots_name);
  const Columns& values = table(values_name);
  check_knots(knots);
  if (values.rows != knots.rows) refuse_rows(values, knots.rows, fmt::format("values of '{}'", knots_name));
  const TableColumn stored_knots = stored(knots, 0, knots.rows);
  const Expr real = interpolated(stored_knots, stored(values, 0, knots.rows), query);
  if (!values.is_complex()) return real;
  return {real, interpolated(stored_knots, stored(values, 1, knots.rows), query)};
}

void DataReader::check_runs(long long runs) const {
  for (const auto& [array, count] : per_run_) {
    if (count != runs) {
      array->refuse(fmt::format(
          "it has values for {0} runs, and the job has {1}. Give one column, or one for each run{2}", count,
          runs, runs == 1 ? fmt::format(R"(; "repeats": {} makes as many)", count) : ""));
    }
    if (array->axes_are_guessed && array->rows == array->columns)
      array->refuse(
          fmt::format("it is square, and the file does not tell which axis has the runs: {}", kAxesAdvice));
  }
}

}  // namespace gpusolve

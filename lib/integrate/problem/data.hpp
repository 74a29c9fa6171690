// A job's arrays from files in its expressions: as values at the grid's points, and as tables for interp1.
#pragma once

#include "equation/interpolation.hpp"
#include "integrate/problem/grid.hpp"
#include "integrate/problem/method.hpp"
#include "job/inputs.hpp"

namespace gpusolve {

class DataReader {
 public:
  // Declares the names in "data", and interp1. The grid and the method may be read later.
  DataReader(Entry job, const Grid& grid, const Method& method, Inputs& inputs, Scope& scope);
  DataReader(const DataReader&) = delete;
  DataReader& operator=(const DataReader&) = delete;

  // One value for each point, in one column or in one for each run.
  Quantity at_points(const Entry& entry);
  // Refuses columns that do not fit the runs.
  void check_runs(long long runs) const;

 private:
  const Columns& table(std::string_view name);
  Quantity interpolate(std::string_view knots_name, std::string_view values_name, Expr query);
  TableColumn stored(const Columns& array, int part, int rows);

  Entry job_;
  const Grid& grid_;
  const Method& method_;
  Inputs& inputs_;
  Graph& graph_;
  Names names_;
  std::vector<std::pair<const Columns*, long long>> per_run_;  // and the runs that each has values for
};

}  // namespace gpusolve

// Which values the swept parameters take in each run.
#pragma once

#include <span>

#include "job/series.hpp"

namespace gpusolve {

struct SweptParameter {
  std::string name;
  Series series;
  int slot;  // among the values of a run
};

class Sweep {
 public:
  Sweep() = default;
  // `parameters` are in the job's order. `grouping` is the job's "sweep"; it may name `all_names`, swept or
  // not.
  Sweep(std::vector<SweptParameter> parameters, const std::optional<Entry>& grouping, const Names& all_names,
        long long repeats);

  long long runs() const { return runs_; }
  // The lengths of the axes, at least two. The first varies fastest.
  std::vector<double> shape() const;
  const std::vector<SweptParameter>& parameters() const { return parameters_; }

  // Runs count from 0 here. `values` has a slot for each parameter.
  void values_of(long long run, std::span<double> values) const;
  // Such as "run 7 (nu = 0.5)".
  std::string describe(long long run) const;

 private:
  void add_axis(const Names& names);
  void add_length(long long length);

  std::vector<SweptParameter> parameters_;
  std::vector<long long> strides_;  // of each parameter; 0 until it has an axis
  std::vector<double> lengths_;
  long long runs_ = 1;
};

}  // namespace gpusolve

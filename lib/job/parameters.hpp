// The "parameters" of a job, and the sweep that they make.
#pragma once

#include "equation/evaluator.hpp"
#include "job/sweep.hpp"

namespace gpusolve {

struct Named {
  std::string name;
  Quantity value;
};

unsigned long long read_seed(const Entry& job, Scope& scope);

class ParameterReader {
 public:
  // Declares the names. The scope reads each one through this object when it is first used.
  ParameterReader(Entry job, Inputs& inputs, Scope& scope);
  ParameterReader(const ParameterReader&) = delete;
  ParameterReader& operator=(const ParameterReader&) = delete;

  // Those that no expression has used so far.
  Names unused() const;
  std::vector<Named> read_all();
  // After read_all().
  Sweep sweep();

 private:
  Quantity read(const std::string& name);

  Entry job_;
  Inputs& inputs_;
  Scope& scope_;
  Names names_;
  std::vector<SweptParameter> swept_;
};

// The values of expressions of the parameters, run by run.
class RunValues {
 public:
  RunValues(const Sweep& sweep, const Exprs& outputs)
      : sweep_(sweep), evaluator_(outputs), swept_(sweep.parameters().size()) {}

  // The result holds until the next call.
  std::span<const double> operator()(long long run, double grid_index = 0) {
    if (run != run_) sweep_.values_of(run, swept_);
    run_ = run;
    return evaluator_(swept_, static_cast<double>(run), grid_index);
  }

 private:
  const Sweep& sweep_;
  Evaluator evaluator_;
  std::vector<double> swept_;
  long long run_ = -1;
};

// Gives " in run 7 (nu = 0.5)", or nothing where all runs are alike.
using RunName = std::function<std::string()>;

// Shows `check` the values of the expressions in each run, or once if no run differs.
void check_each_run(const Sweep& sweep, const Exprs& expressions,
                    const std::function<void(std::span<const double>, const RunName&)>& check);

}  // namespace gpusolve

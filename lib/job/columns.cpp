#include "job/columns.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "job/selection.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

void refuse_unless_finite(const DenseArray& array, const Buffer<double>& values, const std::string& source) {
  const long long parts = array.complex ? 2 : 1;
  std::vector<long long> runs;
  for (long long n = 0; n < std::ssize(values); ++n) {
    if (std::isfinite(values[n])) continue;
    const long long row = n / parts % array.shape[0] + 1, column = n / parts / array.shape[0] + 1;
    if (!array.is_last_frame)
      throw Refusal("{}: row {}, column {}: expected a finite number, not {}", source, row, column,
                    values[n]);
    if (runs.empty() || runs.back() != column) runs.push_back(column);
  }
  if (runs.empty()) return;
  throw Refusal(
      "{}: the last frame is NaN or Inf in run{} {:.200} of this result. A run has no values after its end; "
      "for one "
      "that stop_when ended, take final.NAME",
      source, runs.size() == 1 ? "" : "s", number_list(runs));
}

}  // namespace

void Columns::refuse(std::string_view cause) const { throw Refusal("{}: {}", source, cause); }

Columns as_columns(const DenseArray& array, const std::string& source) {
  const long long count = array.count();
  const long long rows = array.shape[0] == 1 ? array.shape[1] : array.shape[0];
  if (count != array.shape[0] * array.shape[1])
    throw Refusal("{}: expected a vector or a matrix, not {}", source, shape_text(array.shape));
  if (std::max(rows, count / rows) > INT_MAX)
    throw Refusal("{}: {} has more than {} rows or columns", source, shape_text(array.shape), INT_MAX);
  Buffer<double> values = array.doubles();
  refuse_unless_finite(array, values, source);

  Columns result = {
      static_cast<int>(rows), static_cast<int>(count / rows), {}, array.axes_are_guessed, source};
  if (!array.complex) {
    result.parts = {std::make_shared<Buffer<double>>(std::move(values))};
    return result;
  }
  for (int part = 0; part < 2; ++part) {
    auto apart = std::make_shared<Buffer<double>>(count);
    for (long long n = 0; n < count; ++n) (*apart)[n] = values[2 * n + part];
    result.parts.push_back(std::move(apart));
  }
  return result;
}

}  // namespace gpusolve

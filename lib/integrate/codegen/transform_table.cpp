// The table of fft/roots.hpp.
#include <fftw3.h>

#include <complex>
#include <numbers>

#include "integrate/codegen/transform_plan.hpp"

namespace gpusolve {
namespace {

// Angles are in extended precision, so that each entry is rounded once.
constexpr long double kPi = std::numbers::pi_v<long double>;

gs::Root root_at(long double angle) {
  return {static_cast<double>(std::cos(angle)), static_cast<double>(std::sin(angle)), 0};
}

void append_chirp_and_filter(int points, int length, std::vector<gs::Root>& table) {
  std::vector<std::complex<double>> filter(length);
  for (long long n = 0; n < points; ++n) {
    const gs::Root& chirp = table.emplace_back(root_at(-kPi * (n * n % (2LL * points)) / points));
    // The filter holds the differences of a mode's number and a point's, from 1 - points to points/2.
    filter[(length - n) % length] = {chirp.cosine / length, -chirp.sine / length};
    if (n <= points / 2) filter[n] = filter[(length - n) % length];
  }
  auto* values = reinterpret_cast<fftw_complex*>(filter.data());
  fftw_plan transform =
      fftw_plan_dft_1d(length, values, values, FFTW_FORWARD, FFTW_ESTIMATE | FFTW_UNALIGNED);
  fftw_execute(transform);
  fftw_destroy_plan(transform);
  for (const std::complex<double>& value : filter) table.push_back({value.real(), value.imag(), 0});
}

}  // namespace

std::vector<gs::Root> transform_table(int points, const TransformPlan& plan) {
  const int count = plan.kind == TransformPlan::kChirp ? plan.length : points;
  std::vector<gs::Root> table(count);
  for (int k = 0; k < count; ++k) {
    const long double angle = 2 * kPi * k / count;
    if (2 * k > count) {
      table[k] = {table[count - k].cosine, -table[count - k].sine, 0};
    } else {
      table[k] = root_at(angle);
      table[k].tangent = static_cast<double>(std::tan(kPi / 4 - angle / 2));
    }
  }
  if (plan.kind == TransformPlan::kChirp) append_chirp_and_filter(points, plan.length, table);
  return table;
}

}  // namespace gpusolve

#include "integrate/problem/method.hpp"

#include <fmt/format.h>

#include <cmath>

namespace gpusolve {

// Mode N/3 itself would alias, so a share of 2/3 stops short of it.
int Method::top_mode(int points) const {
  return kept_modes == 1 ? points / 2 : static_cast<int>(std::ceil(kept_modes * points / 2 - 1e-9)) - 1;
}

Method read_method(const Entry& entry, Scope& scope) {
  constexpr Scheme kChoices[] = {Scheme::kEtdrk4, Scheme::kEtdrk4, Scheme::kCrankNicolson, Scheme::kRk4};
  const Entry type = entry.is_object() ? entry["type"] : entry;
  Method method = {kChoices[type.choice({"spectral", "pseudo-spectral", "crank-nicolson", "rk4"})]};
  if (!entry.is_object()) return method;
  entry.allow_keys(method.is_spectral() ? Names{"type", "scheme", "dealias"} : Names{"type", "order"});
  if (const auto scheme = entry.find("scheme"); scheme && scheme->choice({"etdrk4", "split-step"}) == 1)
    method.scheme = Scheme::kSplitStep;
  if (const auto dealias = entry.find("dealias")) {
    method.kept_modes = dealias->number(scope);
    if (method.kept_modes <= 0 || method.kept_modes > 1)
      dealias->refuse(
          fmt::format(R"(expected the share of modes kept, above 0 and up to 1, such as "2/3"; not {})",
                      method.kept_modes));
  }
  if (const auto order = entry.find("order")) {
    const double value = order->number(scope);
    if (value != 2 && value != 4) order->refuse(fmt::format("expected 2 or 4, not {}", value));
    method.space_order = static_cast<int>(value);
  }
  return method;
}

}  // namespace gpusolve

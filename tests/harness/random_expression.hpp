// Random expressions of x, as text and as a plain function that shares no code with the product.
#pragma once

#include <fmt/format.h>

#include <cmath>
#include <functional>
#include <random>

namespace gpusolve::testing {

struct Formula {
  std::string text;
  std::function<double(double)> value;
};

// Every formula is smooth and finite. `variable` is the text that stands for the argument.
inline Formula random_formula(std::mt19937& random, int depth, const std::string& variable = "x") {
  if (depth == 0) {
    const double number = static_cast<double>(random() % 9) / 4;
    if (random() % 3 == 0) return {fmt::format("{}", number), [=](double) { return number; }};
    return {variable, [](double x) { return x; }};
  }
  const Formula a = random_formula(random, depth - 1, variable);
  const Formula b = random_formula(random, static_cast<int>(random() % depth), variable);
  const auto made = [&](const char* pattern, double (*combine)(double, double)) {
    return Formula{fmt::format(fmt::runtime(pattern), a.text, b.text),
                   [combine, f = a.value, g = b.value](double x) { return combine(f(x), g(x)); }};
  };
  switch (random() % 12) {
    case 0: return made("({0} + {1})", [](double p, double q) { return p + q; });
    case 1: return made("({0} - {1})", [](double p, double q) { return p - q; });
    case 2: return made("({0} * -{1})", [](double p, double q) { return p * -q; });
    case 3: return made("(-{0} - {1}.*2)", [](double p, double q) { return -p - q * 2; });
    case 4: return made("({0}/(1 + {1}^2))", [](double p, double q) { return p / (1 + q * q); });
    case 5:
      return made("(-tanh({0})^3 + {1})", [](double p, double q) { return -std::pow(std::tanh(p), 3) + q; });
    case 6: return made("(sin({0})*cos({1}))", [](double p, double q) { return std::sin(p) * std::cos(q); });
    case 7:
      return made("((2 + cos({0}))^sech({1}))",
                  [](double p, double q) { return std::pow(2 + std::cos(p), 1 / std::cosh(q)); });
    case 8:
      return made("atan2({0}, exp(erf({1})))",
                  [](double p, double q) { return std::atan2(p, std::exp(std::erf(q))); });
    case 9:
      return made("(log(2 + sin({0})) / -2 - asinh({1}))",
                  [](double p, double q) { return std::log(2 + std::sin(p)) / -2 - std::asinh(q); });
    case 10:
      return made("(sqrt(1 + {0}**2)*(1 - {1}))",
                  [](double p, double q) { return std::sqrt(1 + p * p) * (1 - q); });
    default:
      return made("((3 + atan({0}))^-2*{1})",
                  [](double p, double q) { return q / std::pow(3 + std::atan(p), 2); });
  }
}

}  // namespace gpusolve::testing

#include "equation/parser.hpp"

#include "equation/evaluator.hpp"
#include "equation/rewrite.hpp"
#include "equation/terms.hpp"
#include "harness/random_expression.hpp"
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

class Calculator {
 public:
  Calculator() {
    scope_.reserve("x", [this] { return graph_.leaf(Op::kPosition); });
    scope_.declare("gamma", "test", [this] { return graph_.datum(3); });
    scope_.declare("u", "test", [this] { return graph_.leaf(Op::kField); });
  }

  Quantity parse_complex(const std::string& text) { return parse_quantity({"key", text}, scope_); }
  Expr parse(const std::string& text) { return parse_complex(text).re; }

  // The field takes the value x too.
  double value(Expr expr, double x) {
    for (const Op leaf : {Op::kPosition, Op::kField})
      expr = substitute(expr, graph_.leaf(leaf), graph_.leaf(Op::kIndex));
    return Evaluator({expr})({}, 0, x)[0];
  }

  double operator()(const std::string& text, double x = 0) { return value(parse(text), x); }

 private:
  Graph graph_;
  Scope scope_{graph_};
};

std::string refusal(const std::string& text) {
  return refusal_of([&] { Calculator().parse(text); });
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("operators and functions mean what they do in Matlab") {
  const std::pair<const char*, double> cases[] = {{"-2^2", -4},
                                                  {"2^-1", 0.5},
                                                  {"2**3", 8},
                                                  {"2.^3.*2./4", 4},
                                                  {"8/4/2", 1},
                                                  {"1 - 2 - 3", -4},
                                                  {"1.5e1 + .5 + 1.", 16.5},
                                                  {"--+3", 3},
                                                  {"1 < 2 & 2 <= 2", 1},
                                                  {"1 > 2 || 2 >= 3", 0},
                                                  {"0 & 1 | 1", 1},
                                                  {"~0 + !5", 1},
                                                  {"(2 ~= 3) + (2 != 2) + (2 == 2)", 2},
                                                  {"1 + 1 < 3", 1},
                                                  {"mod(-1, 3)", 2},
                                                  {"mod(0.3, 0.1)", 0},
                                                  {"mod(5, 0)", 5},
                                                  {"round(-2.5)", -3},
                                                  {"floor(-0.5) + ceil(0.5)", 0},
                                                  {"heaviside(0) + heaviside(-1)", 0.5},
                                                  {"sign(-2)", -1},
                                                  {"min(1, 0/0) + max(0/0, 2)", 3},
                                                  {"ifelse(0, 0/0, 2)", 2},
                                                  {"angle(-1)", pi},
                                                  {"real(2) + imag(2) + conj(2)", 4},
                                                  {"log10(1000)", 3},
                                                  {"gamma^2", 9},
                                                  {"(-2)^gamma", -8}};
  for (const auto& item : cases) {
    INFO(std::string(item.first));
    CHECK(Calculator()(item.first) == doctest::Approx(item.second).epsilon(1e-15));
  }
  CHECK(std::isnan(Calculator()("sqrt(-1)")));
}

TEST_CASE("functions of complex values are the standard library's") {
  using Z = std::complex<double>;
  const std::pair<const char*, Z (*)(Z)> cases[] = {
      {"exp(#)", [](Z z) { return std::exp(z); }},
      {"log(#)", [](Z z) { return std::log(z); }},
      {"log10(#)", [](Z z) { return std::log10(z); }},
      {"sqrt(#)", [](Z z) { return std::sqrt(z); }},
      {"sin(#) + 2*cos(#)", [](Z z) { return std::sin(z) + 2.0 * std::cos(z); }},
      {"sinh(#) + 2*cosh(#)", [](Z z) { return std::sinh(z) + 2.0 * std::cosh(z); }},
      {"tan(#) + 2*tanh(#)", [](Z z) { return std::tan(z) + 2.0 * std::tanh(z); }},
      {"sech(#) + tanh(999*#)", [](Z z) { return 1.0 / std::cosh(z) + std::tanh(999.0 * z); }},
      {"asin(#) + 2*acos(#)", [](Z z) { return std::asin(z) + 2.0 * std::acos(z); }},
      {"atan(#)", [](Z z) { return std::atan(z); }},
      {"asinh(#) + 2*atanh(#)", [](Z z) { return std::asinh(z) + 2.0 * std::atanh(z); }},
      {"#^3 + #^-2 + #^# + 2^#",
       [](Z z) { return z * z * z + 1.0 / (z * z) + std::pow(z, z) + std::pow(2.0, z); }},
      {"abs(#)^2 + abs(#)^3 + 1j*angle(#)",
       [](Z z) { return Z(std::norm(z) + std::pow(std::abs(z), 3), std::arg(z)); }},
      {"sign(#)/conj(#) + 1/(2i*#)", [](Z z) { return z / std::abs(z) / std::conj(z) + 1.0 / (2.0i * z); }},
      {"ifelse(# == real(#), 0, floor(#))",
       [](Z z) { return Z(std::floor(z.real()), std::floor(z.imag())); }}};
  std::mt19937 random(5);
  std::uniform_real_distribution<double> part(-2, 2);
  for (int trial = 0; trial < 300; ++trial) {
    const Z z(part(random), part(random));
    std::string text = cases[trial % std::size(cases)].first;
    for (std::size_t at = 0; (at = text.find('#')) != std::string::npos;)
      text.replace(at, 1, fmt::format("(x + {}*i)", z.imag()));
    INFO(text, " at ", z.real());
    Calculator calculator;
    const Quantity value = calculator.parse_complex(text);
    const Z wanted = cases[trial % std::size(cases)].second(z);
    CHECK(std::abs(Z(calculator.value(value.re, z.real()), calculator.value(value.im, z.real())) - wanted) <
          1e-13 * (1 + std::abs(wanted)));
  }
  CHECK(!Calculator().parse_complex("(x + i)*conj(x + i)").is_complex());
}

TEST_CASE("a fault is named, with its column") {
  const std::pair<const char*, const char*> cases[] = {
      {"1 + gama", "key, column 5: unknown name 'gama'. Did you mean 'gamma'?\n    1 + gama\n        ^"},
      {"U_xx", "Did you mean 'u_xx'?"},
      {"sine(x)", "Did you mean 'sin'?"},
      {"2^3^2", "column 4: a^b^c is ambiguous"},
      {"0 < x < 1", "column 7: a chain"},
      {"1 + (2*x", "column 5: this '(' is never closed"},
      {"x)", "has no '('"},
      {"2u", "write 2*u"},
      {"2 u", "'*' is missing"},
      {"gamma(x)", "not a function"},
      {"sin", "is a function"},
      {"sin(1, 2)", "takes 1 argument(s), not 2"},
      {"1 +", "ends where"},
      {"", "ends where"},
      {"1 \u2212 x", "column 3: '\u2212' has no meaning"},
      {"0,5", "decimal mark"},
      {"1e999", "outside the range"},
      {"gamma_x", "is constant"},
      {"(u)_y", "_x, _xx"},
      {"diff(u, 2)", "u_xx"},
      {"x = 1", "'=='"}};
  for (const auto& item : cases) CHECK_CONTAINS(refusal(item.first), item.second);
}

TEST_CASE("expressions past the limits are refused") {
  CHECK_CONTAINS(refusal(std::string(40000, '(')), "nested 200 deep");
  CHECK_CONTAINS(refusal(std::string(40000, '-')), "nested 200 deep");
  CHECK_CONTAINS(refusal(std::string(200000, ' ')), "at most 100000 characters");
  std::string chain = "x";
  for (int n = 0; n < 3000; ++n) chain += "+x";
  CHECK_CONTAINS(refusal(chain), "longer than 2000");
  CHECK_CONTAINS(refusal("((tan(exp(x)*sin(x))^x)_xxxxxxxxxxxxxxxx)_xxxxxxxxxxxxxxxx"), "50000 operations");
}

TEST_CASE("every function has its derivative") {
  for (const std::string f : {"tan(x)", "asin(x)", "acos(x)", "sinh(x)", "cosh(x)", "atanh(x)", "log10(x)",
                              "abs(-x)", "erfc(x)", "mod(1, x)", "mod(x, 0.2)", "min(x, x^2)", "max(x, x^2)",
                              "ifelse(x > 1, x, x^3)", "x^2.5", "2^x", "x*floor(9*x)"}) {
    INFO(f);
    Calculator calculator;
    const double slope = (calculator(f, 0.3 + 1e-6) - calculator(f, 0.3 - 1e-6)) / 2e-6;
    CHECK(calculator("(" + f + ")_x", 0.3) == doctest::Approx(slope).epsilon(1e-8));
  }
}

TEST_CASE("random expressions keep their values and slopes, parsed or collected into terms") {
  std::mt19937 random(1);
  for (int trial = 0; trial < 400; ++trial) {
    std::mt19937 twin = random;
    const Formula formula = random_formula(random, 4);
    const double x = static_cast<double>(trial) / 200 - 1;
    INFO(formula.text, " at ", x);
    Calculator calculator;
    CHECK(calculator(formula.text, x) == doctest::Approx(formula.value(x)).epsilon(1e-12));
    const double slope = (formula.value(x + 1e-6) - formula.value(x - 1e-6)) / 2e-6;
    CHECK(calculator("(" + formula.text + ")_x", x) == doctest::Approx(slope).epsilon(1e-7));
    const Expr of_field = calculator.parse(random_formula(twin, 4, "u").text);
    const Expr collected = sum_of(collect_terms(of_field, kOnField), *of_field->graph);
    CHECK(calculator.value(collected, x) == doctest::Approx(formula.value(x)).epsilon(1e-12));
  }
}

TEST_SUITE_END();

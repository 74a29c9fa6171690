#include "equation/parser.hpp"

#include <fmt/format.h>

#include "equation/random_numbers.hpp"

namespace gpusolve {
namespace {

constexpr int kDeepestNesting = 200;

constexpr Context kSymbolContext = {kRunConstant | kOnWavenumber,
                                    "a Fourier multiplier may depend on k and parameters only"};

Expr is_equal(const Quantity& a, const Quantity& b) { return equal(a.re, b.re) * equal(a.im, b.im); }

Expr negation(const Quantity& a) { return is_equal(a, a.re.number(0)); }

class Parser {
 public:
  Parser(const Text& text, Scope& scope, const Context& context)
      : text_(text), scope_(scope), context_(context), tokens_(tokenize(text)) {}

  Quantity whole_expression() {
    const Quantity result = disjunction();
    expect_end();
    return result;
  }

  Quantity whole_equation() {
    const Quantity left = disjunction();
    if (next().kind == Token::kEnd) refuse(next(), "an equation needs '=' and a right side");
    if (!accept("=")) expect_end();
    return left - whole_expression();
  }

 private:
  const Token& next() const { return tokens_[position_]; }
  bool next_is(std::string_view symbol) const {
    return next().kind == Token::kSymbol && next().spelling == symbol;
  }

  bool accept(std::string_view symbol) {
    const bool found = next_is(symbol);
    if (found) ++position_;
    return found;
  }

  [[noreturn]] void refuse(const Token& token, std::string_view cause) const {
    text_.refuse_at(token.offset, cause);
  }

  [[noreturn]] void refuse_leftover() const {
    if (next_is(")")) refuse(next(), "this ')' has no '('");
    if (next_is("=")) refuse(next(), "unexpected '='. To compare, write '=='");
    if (next_is(",")) refuse(next(), "unexpected ','. The decimal mark is a point");
    refuse(next(), fmt::format("an operator such as '*' is missing before '{}'", next().spelling));
  }

  void expect_end() const {
    if (next().kind != Token::kEnd) refuse_leftover();
  }

  void close_bracket(const Token& opening) {
    if (next().kind == Token::kEnd) refuse(opening, "this '(' is never closed");
    if (!accept(")")) refuse_leftover();
  }

  Quantity disjunction() {
    Quantity result = conjunction();
    while (accept("|")) result = negation(negation(result) * negation(conjunction()));
    return result;
  }

  Quantity conjunction() {
    Quantity result = comparison();
    while (accept("&")) result = negation(negation(result) + negation(comparison()));
    return result;
  }

  bool next_compares() const {
    return next_is("<") || next_is("<=") || next_is(">") || next_is(">=") || next_is("==") || next_is("~=");
  }

  Quantity comparison() {
    const Quantity left = sum();
    if (!next_compares()) return left;
    const Token& token = tokens_[position_++];
    const std::string_view symbol = token.spelling;
    const Quantity right = sum();
    if (next_compares()) refuse(next(), "a chain such as a < x < b is ambiguous. Write a < x & x < b");
    if (symbol == "==") return is_equal(left, right);
    if (symbol == "~=") return negation(is_equal(left, right));
    return checked(token, [&] {
      const Expr a = real_for("a comparison", left);
      const Expr b = real_for("a comparison", right);
      return call(symbol.size() == 1 ? "less" : "at_most", symbol[0] == '<' ? Exprs{a, b} : Exprs{b, a});
    });
  }

  Quantity sum() {
    Quantity result = product();
    while (next_is("+") || next_is("-")) {
      result = tokens_[position_++].spelling == "+" ? result + product() : result - product();
    }
    return result;
  }

  Quantity product() {
    Quantity result = with_signs(&Parser::raised);
    while (next_is("*") || next_is("/")) {
      const bool multiplies = tokens_[position_++].spelling == "*";
      const Quantity factor = with_signs(&Parser::raised);
      result = multiplies ? result * factor : result / factor;
    }
    return result;
  }

  // Every way of nesting passes through here.
  Quantity with_signs(Quantity (Parser::*operand)()) {
    if (++scope_.nesting > kDeepestNesting) {
      refuse(next(), fmt::format("brackets and definitions may be nested {} deep at most", kDeepestNesting));
    }
    const Quantity result = accept("-")   ? -with_signs(operand)
                            : accept("+") ? with_signs(operand)
                            : accept("~") ? Quantity(negation(with_signs(operand)))
                                          : (this->*operand)();
    --scope_.nesting;
    return result;
  }

  Quantity raised() {
    const Quantity base = primary();
    if (!accept("^")) return base;
    const Quantity exponent = with_signs(&Parser::primary);
    if (next_is("^")) refuse(next(), "a^b^c is ambiguous. Write (a^b)^c or a^(b^c)");
    return power(base, exponent);
  }

  Quantity primary() {
    const Token& token = next();
    if (accept("(")) {
      const Quantity inner = disjunction();
      close_bracket(token);
      return with_suffix(inner);
    }
    if (token.kind == Token::kEnd)
      refuse(token, "the expression ends where a number, a name or '(' should follow");
    ++position_;
    if (token.kind == Token::kNumber) return scope_.graph().number(token.value);
    if (token.kind == Token::kImaginary) return times_i(scope_.graph().number(token.value));
    if (token.kind != Token::kName)
      refuse(token, fmt::format("expected a number, a name or '(', not '{}'", token.spelling));
    if (!next_is("(")) return checked(token, [&] { return scope_.value_of(token.spelling); });
    const bool is_users = scope_.has(token.spelling);
    if (token.spelling == "interp1" && !is_users && scope_.interp1) return with_suffix(interpolation(token));
    const Quantities arguments =
        argument_list(token.spelling == "fourier" && !is_users && scope_.has_wavenumber);
    if (is_random_function(token.spelling) && !is_users) return with_suffix(draw(token, arguments));
    return with_suffix(checked(token, [&] { return scope_.call_function(token.spelling, arguments); }));
  }

  // Tables are named, since they are no expressions.
  Quantity interpolation(const Token& token) {
    constexpr std::string_view kForm =
        "write interp1(xs, ys, q), where xs and ys are names in 'data'. It is always linear";
    const Token& opening = tokens_[position_++];
    std::array<std::string_view, 2> tables;
    for (std::string_view& table : tables) {
      if (next().kind != Token::kName) refuse(next(), kForm);
      table = tokens_[position_++].spelling;
      if (!accept(",")) refuse(next(), kForm);
    }
    const Quantity query = disjunction();
    if (next_is(",")) refuse(next(), kForm);
    close_bracket(opening);
    return checked(
        token, [&] { return scope_.interp1(tables[0], tables[1], real_for("the query of interp1", query)); });
  }

  Quantity draw(const Token& token, const Quantities& arguments) {
    if (!arguments.empty())
      refuse(token, fmt::format("write {}() with nothing in its brackets", token.spelling));
    if (token.spelling != "noise" && !context_.draws)
      refuse(
          token,
          fmt::format(
              "{}() belongs in 'initial', 'parameters' or 'define'; a force that changes in time is noise()",
              token.spelling));
    // A list of one is the same as its bare value.
    const std::string place =
        text_.key.ends_with("(1)") ? text_.key.substr(0, text_.key.size() - 3) : text_.key;
    const unsigned stream = stream_of(fmt::format("{}#{}", place, ++draws_));
    return checked(token, [&] {
      return random_number(token.spelling, stream, (context_.allowed & kPointwise) != 0, scope_);
    });
  }

  Quantities argument_list(bool starts_with_symbol) {
    const Token& opening = tokens_[position_++];
    Quantities arguments;
    if (!next_is(")")) {
      do {
        const Context outer = context_;
        if (starts_with_symbol && arguments.empty()) {
          if (scope_.has("k"))
            refuse(opening, "'fourier' needs 'k' for the wavenumber, so rename the job's own 'k'");
          context_ = kSymbolContext;
        }
        arguments.push_back(disjunction());
        context_ = outer;
      } while (accept(","));
    }
    close_bracket(opening);
    return arguments;
  }

  Quantity with_suffix(const Quantity& bracket) {
    if (next().kind != Token::kSuffix) return bracket;
    const Token& token = tokens_[position_++];
    const std::optional<SuffixedName> suffix = split_suffix(token.spelling);
    if (!suffix || !suffix->stem.empty()) refuse(token, "a bracket may be followed by _x, _xx and so on");
    return checked(token, [&] { return scope_.derivative(bracket, *suffix); });
  }

  template <class Build>
  Quantity checked(const Token& token, Build build) const {
    try {
      const Quantity result = build();
      const Needs excess = result.needs() & ~context_.allowed;
      if (excess == 0) return result;
      const std::string_view rule = (excess & kOnWavenumber) != 0
                                        ? "'k' is the wavenumber in the first argument of fourier(); "
                                          "elsewhere give it a value in 'parameters'"
                                    : (excess & kOnNoise) != 0 ? "noise() belongs in the equations"
                                                               : context_.rule;
      refuse(token, fmt::format("'{}' cannot be used here: {}", token.spelling, rule));
    } catch (const ExpressionFault& fault) {
      refuse(token, fault.cause);
    }
  }

  const Text& text_;
  Scope& scope_;
  Context context_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  int draws_ = 0;
};

}  // namespace

Quantity parse_quantity(const Text& text, Scope& scope, const Context& context) {
  return Parser(text, scope, context).whole_expression();
}

Quantity parse_equation(const Text& text, Scope& scope, const Context& context) {
  return Parser(text, scope, context).whole_equation();
}

}  // namespace gpusolve

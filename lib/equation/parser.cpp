#include "equation/parser.hpp"

#include <fmt/format.h>

#include "equation/arithmetic.hpp"

namespace gpusolve {
namespace {

constexpr int kDeepestNesting = 200;

Expr negation(Expr a) { return equal(a, 0); }

class Parser {
 public:
  Parser(const Text& text, Scope& scope, const Context& context)
      : text_(text), scope_(scope), context_(context), tokens_(tokenize(text)) {}

  Expr whole_expression() {
    const Expr result = disjunction();
    expect_end();
    return result;
  }

  Expr whole_equation() {
    const Expr left = disjunction();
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

  Expr disjunction() {
    Expr result = conjunction();
    while (accept("|")) result = negation(negation(result) * negation(conjunction()));
    return result;
  }

  Expr conjunction() {
    Expr result = comparison();
    while (accept("&")) result = negation(negation(result) + negation(comparison()));
    return result;
  }

  bool next_compares() const {
    return next_is("<") || next_is("<=") || next_is(">") || next_is(">=") || next_is("==") || next_is("~=");
  }

  Expr comparison() {
    const Expr left = sum();
    if (!next_compares()) return left;
    const std::string_view symbol = tokens_[position_++].spelling;
    const Expr right = sum();
    if (next_compares()) refuse(next(), "a chain such as a < x < b is ambiguous. Write a < x & x < b");
    if (symbol == "==") return equal(left, right);
    if (symbol == "~=") return negation(equal(left, right));
    return call(symbol.size() == 1 ? "less" : "at_most",
                symbol[0] == '<' ? Exprs{left, right} : Exprs{right, left});
  }

  Expr sum() {
    Expr result = product();
    while (next_is("+") || next_is("-")) {
      result = tokens_[position_++].spelling == "+" ? result + product() : result - product();
    }
    return result;
  }

  Expr product() {
    Expr result = with_signs(&Parser::raised);
    while (next_is("*") || next_is("/")) {
      const bool multiplies = tokens_[position_++].spelling == "*";
      const Expr factor = with_signs(&Parser::raised);
      result = multiplies ? result * factor : result / factor;
    }
    return result;
  }

  // Every way of nesting passes through here.
  Expr with_signs(Expr (Parser::*operand)()) {
    if (++scope_.nesting > kDeepestNesting) {
      refuse(next(), fmt::format("brackets and definitions may be nested {} deep at most", kDeepestNesting));
    }
    const Expr result = accept("-")   ? -with_signs(operand)
                        : accept("+") ? with_signs(operand)
                        : accept("~") ? negation(with_signs(operand))
                                      : (this->*operand)();
    --scope_.nesting;
    return result;
  }

  Expr raised() {
    const Expr base = primary();
    if (!accept("^")) return base;
    const Expr exponent = with_signs(&Parser::primary);
    if (next_is("^")) refuse(next(), "a^b^c is ambiguous. Write (a^b)^c or a^(b^c)");
    return power(base, exponent);
  }

  Expr primary() {
    const Token& token = next();
    if (accept("(")) {
      const Expr inner = disjunction();
      close_bracket(token);
      return with_suffix(inner);
    }
    if (token.kind == Token::kEnd)
      refuse(token, "the expression ends where a number, a name or '(' should follow");
    ++position_;
    if (token.kind == Token::kNumber) return scope_.graph().number(token.value);
    if (token.kind != Token::kName)
      refuse(token, fmt::format("expected a number, a name or '(', not '{}'", token.spelling));
    if (!next_is("(")) return checked(token, [&] { return scope_.value_of(token.spelling); });
    const Exprs arguments = argument_list();
    return with_suffix(checked(token, [&] { return scope_.call_function(token.spelling, arguments); }));
  }

  Exprs argument_list() {
    const Token& opening = tokens_[position_++];
    Exprs arguments;
    if (!next_is(")")) {
      do {
        arguments.push_back(disjunction());
      } while (accept(","));
    }
    close_bracket(opening);
    return arguments;
  }

  Expr with_suffix(Expr bracket) {
    if (next().kind != Token::kSuffix) return bracket;
    const Token& token = tokens_[position_++];
    const std::optional<SuffixedName> suffix = split_suffix(token.spelling);
    if (!suffix || !suffix->stem.empty()) refuse(token, "a bracket may be followed by _x, _xx and so on");
    return checked(token, [&] { return Scope::derivative(bracket, *suffix); });
  }

  template <class Build>
  Expr checked(const Token& token, Build build) const {
    try {
      const Expr result = build();
      if (result.needs_only(context_.allowed)) return result;
      refuse(token, fmt::format("'{}' cannot be used here: {}", token.spelling, context_.rule));
    } catch (const ExpressionFault& fault) {
      refuse(token, fault.cause);
    }
  }

  const Text& text_;
  Scope& scope_;
  const Context& context_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
};

}  // namespace

Expr parse_expression(const Text& text, Scope& scope, const Context& context) {
  return Parser(text, scope, context).whole_expression();
}

Expr parse_equation(const Text& text, Scope& scope, const Context& context) {
  return Parser(text, scope, context).whole_equation();
}

}  // namespace gpusolve

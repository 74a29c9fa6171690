#include "integrate/codegen/function_writer.hpp"

#include <fmt/ranges.h>

#include <cmath>

#include "equation/arithmetic.hpp"
#include "equation/functions.hpp"

namespace gpusolve {
namespace {

std::string literal(double value) {
  if (std::isnan(value)) return "not_a_number()";
  return std::isinf(value) ? (value > 0 ? "infinity()" : "-infinity()") : fmt::format("{:.17e}", value);
}

bool is_cheaper_as_product(Expr expr) {
  return expr.is(Op::kDivide) && expr[0].needs(kPointwiseField) && !expr[1].needs(kPointwiseField) &&
         !(expr[1].needs(kPointwise) && expr[1].needs(kOnTime | kOnField));
}

}  // namespace

FunctionWriter& FunctionWriter::give_uniform(const Exprs& values) {
  for (std::size_t n = 0; n < values.size(); ++n) {
    add_line(fmt::format("out({}, {});", n, converted(value(values[n], body_), false)));
  }
  return *this;
}

FunctionWriter& FunctionWriter::give_pointwise(const Exprs& values, bool keep_wide) {
  if (values.empty()) return *this;
  Block points;
  std::string calls;
  for (std::size_t n = 0; n < values.size(); ++n) {
    const Value result = value(values[n], points);
    calls += fmt::format("    out(at, {}, {});\n", n, keep_wide ? result.code : converted(result, true));
  }
  add_line(fmt::format("space.each_point([&](Point at) GS_INLINE {{\n{}{}  }});", points.text, calls));
  return *this;
}

std::string FunctionWriter::term(Expr expr, bool takes_field) { return lambda(expr, true, takes_field); }

std::string FunctionWriter::finish(std::string_view name) const {
  return fmt::format(
      "template <class Field, class Out>\nGS_FN static void {}(Field& space, Out out) {{\n{}}}\n", name,
      body_.text);
}

std::string FunctionWriter::lambda(Expr expr, bool as_real, bool takes_field) {
  Block points;
  if (takes_field) points.values[expr->graph->field_leaf(Op::kField, 0)] = {"u", true};
  const Value result = value(expr, points);
  return fmt::format("[&](Point at{}) GS_INLINE {{\n{}    return {};\n  }}", takes_field ? ", Real u" : "",
                     points.text, as_real ? converted(result, true) : result.code);
}

std::string FunctionWriter::converted(const Value& value, bool to_real) {
  return value.is_real == to_real ? value.code
                                  : fmt::format("as<{}>({})", to_real ? "Real" : "Wide", value.code);
}

FunctionWriter::Value FunctionWriter::value(Expr expr, Block& points) {
  if (is_cheaper_as_product(expr)) expr = expr[0] * (1 / expr[1]);
  Block& block = expr.needs(kPointwise) ? points : body_;
  if (const auto found = block.values.find(expr); found != block.values.end()) return found->second;
  const Value computed = compute(expr, points);
  const std::string name = fmt::format("v{}", names_++);
  block.text += fmt::format("{}const {} {} = {};\n", &block == &body_ ? "  " : "    ",
                            computed.is_real ? "Real" : "Wide", name, computed.code);
  return block.values[expr] = {name, computed.is_real};
}

FunctionWriter::Value FunctionWriter::compute(Expr expr, Block& points) {
  if (std::optional<Value> direct = leaf_or_hoisted(expr)) return *std::move(direct);
  if (expr.is(Op::kField) || is_operator(expr)) return {transformed(expr) + "(at)", true};
  if (expr.is(Op::kRandom) || is_look_up(expr->op)) {
    std::vector<std::string> codes;
    for (const Expr operand : expr->operands) codes.push_back(converted(value(operand, points), false));
    if (expr.is(Op::kRandom))
      return {fmt::format("draw<{}>({})", expr->n == 1, fmt::join(codes, ", ")), false};
    const char* look_up = expr.is(Op::kEntry) ? "entry" : expr.is(Op::kInterval) ? "interval" : "point_value";
    return {fmt::format("space.{}({}, {})", look_up, expr->n, fmt::join(codes, ", ")), false};
  }
  if (!is_reduction(expr->op)) return arithmetic(expr, points);
  const char* reduction = expr.is(Op::kSum) ? "sum" : expr.is(Op::kMax) ? "max" : "index_of_max";
  return {fmt::format("as<Wide>(space.{}({}))", reduction, lambda(expr[0], false, false)), false};
}

std::optional<FunctionWriter::Value> FunctionWriter::leaf_or_hoisted(Expr expr) {
  switch (expr->op) {
    case Op::kNumber: return Value{fmt::format("as<Wide>({})", literal(expr->value)), false};
    case Op::kIndex: return Value{"as<Wide>(space.index(at))", false};
    case Op::kTime: return Value{"space.time", false};
    case Op::kWavenumber: return Value{"space.wavenumber", false};
    case Op::kStepNumber: return Value{"space.step_number", false};
    case Op::kStepLength: return Value{"space.step_length", false};
    case Op::kIsNearWall: return Value{fmt::format("as<Wide>(space.is_near_wall(at, {}))", expr->n), false};
    case Op::kNeighbour: return Value{fmt::format("space.neighbour({}, at, {})", expr->field, expr->n), true};
    case Op::kDifference:
      return Value{fmt::format("space.neighbour({0}, at, {1}) - space.neighbour({0}, at, {2})", expr->field,
                               expr->n + 1, expr->n),
                   true};
    case Op::kNearWall: return Value{fmt::format("space.near_wall({}, at, {})", expr->field, expr->n), true};
    case Op::kForcing: return Value{fmt::format("space.forcing[{}](at)", expr->field), true};
    case Op::kStageBase: return Value{fmt::format("space.base[{}](at)", expr->field), true};
    case Op::kStageWeight: return Value{"space.weight", true};
    case Op::kNegate: return std::nullopt;
    default: break;
  }
  if (expr.needs_only(kRunConstant))
    return Value{fmt::format("space.constant({})", hoisted_.constant(expr)), false};
  if (tables_ == kUseTables && expr.needs(kPointwise) && expr.needs_only(kFormula & ~kOnTime)) {
    if (const std::optional<int> table = hoisted_.table(expr))
      return Value{fmt::format("space.table({})(at)", *table), true};
  }
  return std::nullopt;
}

FunctionWriter::Value FunctionWriter::arithmetic(Expr expr, Block& points) {
  std::vector<Value> operands;
  for (const Expr operand : expr->operands) operands.push_back(value(operand, points));
  const bool is_real = std::ranges::any_of(operands, &Value::is_real);
  std::vector<std::string> codes(operands.size());
  std::ranges::transform(operands, codes.begin(),
                         [&](const Value& operand) { return converted(operand, is_real); });
  if (expr.is(Op::kCall))
    return {fmt::format("fn::{}({})", functions()[expr->n].name, fmt::join(codes, ", ")), is_real};
  if (expr.is(Op::kNegate)) return {"-" + codes[0], is_real};
  const char* symbol = expr.is(Op::kAdd)        ? " + "
                       : expr.is(Op::kSubtract) ? " - "
                       : expr.is(Op::kMultiply) ? " * "
                                                : " / ";
  return {codes[0] + symbol + codes[1], is_real};
}

std::string FunctionWriter::operator_of(Expr expr) {
  if (expr.is(Op::kMultiplier)) return fmt::format("space.symbol({})", hoisted_.symbol(symbol_of(expr)));
  return fmt::format("Derivative<{}>{{}}", expr.is(Op::kDerivative) ? expr->n : 0);
}

// The array that holds a spectral field, or the result of an operator, at the points.
std::string FunctionWriter::transformed(Expr expr) {
  if (const auto found = transformed_.find(expr); found != transformed_.end()) return found->second;
  const std::string name = fmt::format("f{}", names_++);
  const Expr inner = under_operator(expr);
  const bool is_field = inner.is(Op::kField);
  const std::string source = is_field ? std::to_string(inner->field) : term(inner);
  add_line(fmt::format("Values {0};\n  space.{1}_at_points({0}, {2}, {3});", name,
                       is_field ? "field" : "term", operator_of(expr), source));
  return transformed_[expr] = name;
}

}  // namespace gpusolve

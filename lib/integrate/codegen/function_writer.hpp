// Writes one function of a kernel's Model, `name(space, out)`, from expressions. No text of the job reaches
// it.
//
// What is the same at every point is worked out once, in the function's body, in double precision. What
// varies from point to point goes into lambdas, and has the job's precision from where the field or a table
// comes in.
#pragma once

#include <map>
#include <string>

#include "integrate/codegen/hoisted.hpp"

namespace gpusolve {

class FunctionWriter {
 public:
  enum Tables { kUseTables, kNoTables };

  explicit FunctionWriter(Hoisted& hoisted, Tables tables = kUseTables)
      : hoisted_(hoisted), tables_(tables) {}

  // out(n, values[n]), as Wide
  FunctionWriter& give_uniform(const Exprs& values);
  // out(at, n, values[n]) at each point, as Real unless `keep_wide`
  FunctionWriter& give_pointwise(const Exprs& values, bool keep_wide = false);

  // A lambda from a point to a Real. With `takes_field` its second argument is field 0 there.
  std::string term(Expr expr, bool takes_field = false);
  // The operator that an expression begins with, as FourierSpace takes it.
  std::string operator_of(Expr expr);
  void add_line(const std::string& line) { body_.text += "  " + line + "\n"; }

  std::string finish(std::string_view name) const;

 private:
  struct Value {
    std::string code;
    bool is_real;
  };
  struct Block {
    std::string text;
    std::map<Expr, Value> values;
  };

  Value value(Expr expr, Block& points);
  Value compute(Expr expr, Block& points);
  std::optional<Value> leaf_or_hoisted(Expr expr);
  Value arithmetic(Expr expr, Block& points);
  std::string lambda(Expr expr, bool as_real, bool takes_field);
  std::string transformed(Expr expr);
  static std::string converted(const Value& value, bool to_real);

  Hoisted& hoisted_;
  Tables tables_;
  Block body_;
  std::map<Expr, std::string> transformed_;
  int names_ = 0;
};

}  // namespace gpusolve

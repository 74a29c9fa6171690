#include "equation/terms.hpp"

#include <algorithm>
#include <ranges>

#include "equation/arithmetic.hpp"
#include "equation/multiplier.hpp"

namespace gpusolve {
namespace {

void add_terms(Terms& terms, const Terms& more, Expr factor) {
  for (const auto& [atom, coefficient] : more) add_term(terms, atom, factor * coefficient);
}

class Collector {
 public:
  Collector(Needs variables, Expr one) : variables_(variables), one_(one) {}

  const Terms& operator()(Expr expr) {
    if (const auto found = done_.find(expr); found != done_.end()) return found->second;
    Terms terms = collect(expr);
    return done_[expr] = std::move(terms);
  }

 private:
  Terms collect(Expr expr) {
    Terms terms;
    if (!expr.needs(variables_)) {
      add_term(terms, one_, expr);
    } else if (expr.is(Op::kAdd) || expr.is(Op::kSubtract)) {
      terms = (*this)(expr[0]);
      add_terms(terms, (*this)(expr[1]), expr.is(Op::kAdd) ? one_ : -one_);
    } else if (expr.is(Op::kNegate)) {
      add_terms(terms, (*this)(expr[0]), -one_);
    } else if (expr.is(Op::kMultiply)) {
      terms = product(expr[0], expr[1]);
    } else if (expr.is(Op::kDivide) && !expr[1].needs(variables_)) {
      for (const auto& [atom, coefficient] : (*this)(expr[0])) add_term(terms, atom, coefficient / expr[1]);
    } else if (is_operator(expr) && has_uniform_coefficients((*this)(under_operator(expr)))) {
      for (const auto& [atom, coefficient] : (*this)(under_operator(expr))) {
        const Expr image = applied_to(expr, atom);
        const bool is_atom = image.needs(variables_);
        add_term(terms, is_atom ? image : one_, is_atom ? coefficient : coefficient * image);
      }
    } else {
      terms[expr] = one_;
    }
    return terms;
  }

  static bool has_uniform_coefficients(const Terms& terms) {
    return std::ranges::none_of(terms, [](const auto& term) { return term.second.needs(kPointwise); });
  }

  Terms product(Expr a, Expr b) {
    if (!b.needs(variables_) || shows_linear_part(b, a)) std::swap(a, b);
    Terms terms;
    if (!a.needs(variables_)) {
      add_terms(terms, (*this)(b), a);
      return terms;
    }
    if (shows_linear_part(a, b)) {
      Terms rest = (*this)(a);
      add_terms(terms, (*this)(b), rest.extract(one_).mapped());
      a = sum_of(rest, *one_->graph);
    }
    const auto [atom_a, factor_a] = factored(a);
    const auto [atom_b, factor_b] = factored(b);
    add_term(terms, atom_a * atom_b, factor_a * factor_b);
    return terms;
  }

  bool shows_linear_part(Expr with_constant, Expr with_field) {
    const Terms& terms = (*this)(with_field);
    return (*this)(with_constant).contains(one_) && !terms.contains(one_) &&
           std::ranges::any_of(terms, [](const auto& term) { return is_linear_atom(term.first); });
  }

  std::pair<Expr, Expr> factored(Expr expr) {
    const Terms& terms = (*this)(expr);
    return terms.size() == 1 ? std::pair<Expr, Expr>(*terms.begin()) : std::pair(expr, one_);
  }

  Needs variables_;
  Expr one_;
  std::map<Expr, Terms> done_;
};

}  // namespace

void add_term(Terms& terms, Expr atom, Expr coefficient) {
  const auto [place, is_new] = terms.try_emplace(atom, coefficient);
  if (!is_new) place->second = place->second + coefficient;
  if (place->second.is_number(0) || atom.is_number(0)) terms.erase(place);
}

Terms collect_terms(Expr root, Needs variables) { return Collector(variables, root.number(1))(root); }

Expr sum_of(const Terms& terms, Graph& graph) {
  Expr sum = graph.number(0);
  for (const auto& [atom, coefficient] : terms) sum = sum + coefficient * atom;
  return sum;
}

bool is_linear_atom(Expr atom) { return under_operator(atom).is(Op::kField); }

}  // namespace gpusolve

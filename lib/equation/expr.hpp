// Expressions as a graph in which equal subexpressions are one node. Building one simplifies it.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

namespace gpusolve {

enum class Op : std::uint8_t {
  kNumber,
  kDatum,  // a number that reaches a kernel as data, so that changing it needs no new compile
  kSwept,  // the swept parameter n
  kPosition,
  kIndex,  // of the grid point, from 0
  kTime,
  kWavenumber,
  kField,
  kFieldRate,   // the field's time derivative
  kNeighbour,   // the field, n points to the right
  kDifference,  // neighbour n + 1 less neighbour n
  kStageBase,   // an explicit stage is base + weight * rate
  kStageWeight,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kNegate,
  kCall,        // the function n
  kDerivative,  // of order n, by x
  kSum,         // this and the next two reduce over the grid
  kMax,
  kIndexOfMax,
};

// What an expression depends on.
using Needs = unsigned;
constexpr Needs kOnData = 1;
constexpr Needs kOnSweep = 2;
constexpr Needs kOnGrid = 4;
constexpr Needs kOnTime = 8;
constexpr Needs kOnField = 16;
constexpr Needs kOnRate = 32;
constexpr Needs kOnScheme = 64;
// A reduction over the grid clears these three.
constexpr Needs kPointwise = 128;
constexpr Needs kPointwiseField = 256;
constexpr Needs kOnDifference = 512;

constexpr Needs kRunConstant = kOnData | kOnSweep;
constexpr Needs kFormula = kRunConstant | kOnGrid | kPointwise | kOnTime;
constexpr Needs kAnything = ~0U;

class Graph;
struct Node;

class Expr {
 public:
  Expr() = default;
  explicit Expr(const Node* node) : node_(node) {}

  const Node* operator->() const { return node_; }
  Expr operator[](int operand) const;
  bool operator==(const Expr&) const = default;
  // The order of making, in which operands come first.
  bool operator<(const Expr& other) const;

  bool is(Op op) const;
  bool is_number(double value) const;
  bool needs(Needs any) const;
  bool needs_only(Needs allowed) const { return !needs(~allowed); }
  // The value, if it is the same everywhere and in every run.
  std::optional<double> known() const;
  Expr number(double value) const;

 private:
  const Node* node_ = nullptr;
};

using Exprs = std::vector<Expr>;

struct Node {
  Op op;
  int n;
  double value;  // where known
  Exprs operands;
  Needs needs;
  int id;
  int depth;
  Graph* graph;
};

// Owns the nodes, and refuses to grow past its limits.
class Graph {
 public:
  static constexpr int kMostNodes = 50000;
  static constexpr int kGreatestDepth = 2000;

  Graph() = default;
  Graph(const Graph&) = delete;
  Graph& operator=(const Graph&) = delete;

  Expr number(double value) { return intern(Op::kNumber, 0, value, {}); }
  Expr datum(double value) { return intern(Op::kDatum, 0, value, {}); }
  Expr leaf(Op op, int n = 0) { return intern(op, n, 0, {}); }
  // Only numbers are folded; the functions below simplify.
  Expr node(Op op, int n, const Exprs& operands);

 private:
  Expr intern(Op op, int n, double value, const Exprs& operands);

  std::deque<Node> nodes_;
  std::map<std::tuple<Op, int, std::uint64_t, Exprs>, Expr> known_;
};

inline Expr Expr::operator[](int operand) const { return node_->operands[operand]; }
inline bool Expr::operator<(const Expr& other) const { return node_->id < other->id; }
inline bool Expr::is(Op op) const { return node_->op == op; }
inline bool Expr::is_number(double value) const { return is(Op::kNumber) && node_->value == value; }
inline bool Expr::needs(Needs any) const { return (node_->needs & any) != 0; }
inline Expr Expr::number(double value) const { return node_->graph->number(value); }
inline std::optional<double> Expr::known() const {
  return needs_only(kOnData) ? std::optional(node_->value) : std::nullopt;
}

inline bool is_reduction(Op op) { return op == Op::kSum || op == Op::kMax || op == Op::kIndexOfMax; }

// The value of an arithmetic node or a call.
double apply(Op op, int n, double a, double b, double c);

}  // namespace gpusolve

// Expressions as a graph in which equal subexpressions are one node. Building one simplifies it.
#pragma once

#include <array>
#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <tuple>
#include <vector>

#include "core/data_array.hpp"
#include "support/buffer.hpp"

namespace gpusolve {

enum class Op : std::uint8_t {
  kNumber,
  kDatum,  // a number that reaches a kernel as data, so that changing it needs no new compile
  kSwept,  // the swept parameter n
  kRun,    // the run's place in the sweep, from 0
  kPosition,
  kIndex,  // of the grid point, from 0
  kTime,
  kWavenumber,
  kField,       // one real component of the state; this leaf and the next six have a `field`
  kFieldRate,   // its time derivative
  kNeighbour,   // the field, n points to the right
  kDifference,  // neighbour n + 1 less neighbour n
  kNearWall,    // the field at the place n, where 0, 1, .. count from the left wall and -1, -2, .. from the
                // right
  kForcing,     // the noise of this step
  kStageBase,   // an explicit stage is base + weight * rate
  kStageWeight,
  kIsNearWall,  // whether the point is the place n
  kStepNumber,
  kStepLength,
  kAdd,
  kSubtract,
  kMultiply,
  kDivide,
  kNegate,
  kCall,        // the function n
  kDerivative,  // of order n, by x
  kMultiplier,  // of the spectrum of operand 2, by the symbol operand 0 + i operand 1
  kRandom,      // of a key, a run, a grid index and a step; normal if n is 1, else uniform
  kPointValue,  // this and the next two are the look-ups of gs::DataArray in the array n, of a run and a
                // place
  kEntry,
  kInterval,
  kSum,  // this and the next two reduce over the grid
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
constexpr Needs kOnWavenumber = 128;
constexpr Needs kOnNoise = 256;
// A reduction over the grid clears these four.
constexpr Needs kPointwise = 512;
constexpr Needs kPointwiseField = 1024;
constexpr Needs kOnlyAtPoints = 2048;  // random, or from a file: there is no formula to differentiate
constexpr Needs kOnDifference = 4096;

constexpr Needs kRunConstant = kOnData | kOnSweep;
constexpr Needs kFormula = kRunConstant | kOnGrid | kPointwise | kOnlyAtPoints | kOnTime;
constexpr Needs kAnything = ~0U;

using Operands = std::array<double, 4>;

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
  int field;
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

  Expr number(double value) { return intern(Op::kNumber, 0, 0, value, {}); }
  Expr datum(double value) { return intern(Op::kDatum, 0, 0, value, {}); }
  Expr leaf(Op op, int n = 0) { return intern(op, n, 0, 0, {}); }
  Expr field_leaf(Op op, int field, int n = 0) { return intern(op, n, field, 0, {}); }
  // Only numbers are folded; the functions below simplify.
  Expr node(Op op, int n, const Exprs& operands);
  // The value of an arithmetic node, a call, a random number or a look-up.
  double apply(Op op, int n, const Operands& operands) const;

  // Returns the array's number, which is the same if it is stored again.
  int store(const std::shared_ptr<const Buffer<double>>& values, int rows);
  void lay_on_grid(int array, int order, bool periodic);
  const std::vector<gs::DataArray>& arrays() const { return arrays_; }

 private:
  Expr intern(Op op, int n, int field, double value, const Exprs& operands);

  std::deque<Node> nodes_;
  std::map<std::tuple<Op, int, int, std::uint64_t, Exprs>, Expr> known_;
  std::vector<gs::DataArray> arrays_;
  std::vector<std::shared_ptr<const Buffer<double>>> array_values_;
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
inline bool is_look_up(Op op) { return op == Op::kPointValue || op == Op::kEntry || op == Op::kInterval; }

}  // namespace gpusolve

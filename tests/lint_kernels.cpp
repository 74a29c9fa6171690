// Kernels are compiled at run time. This shows every one to the compiler's warnings and to the linter.
#include "integrate/ends.hpp"

namespace gs {
using Scalar = float;
constexpr int kPoints = 128, kWidth = 4, kLanes = 8, kPerLane = 16, kConstants = 3;
constexpr bool kBackwards = false, kUnrolled = false, kSecondBuffer = true;
constexpr int kPasses = 3, kSharedWeights = 2, kSharedCarries = 0;
constexpr int radix(int /*pass*/) { return 4; }
constexpr int kRadius = 1, kGhostDegree = 1;
constexpr End kLeftEnd = End::kFixed, kRightEnd = End::kOpen;
}  // namespace gs

#include "integrate/advance.hpp"
#include "integrate/crank_nicolson.hpp"
#include "integrate/etdrk4.hpp"
#include "integrate/observe.hpp"
#include "integrate/rk4.hpp"
#include "integrate/start.hpp"

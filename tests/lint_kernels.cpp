// Kernels are compiled at run time. This shows every one to the compiler's warnings and to the linter.
namespace gs {
using Scalar = float;
constexpr int kPoints = 128, kFields = 2, kUnknowns = 1, kTimeOrder = 4, kSwitches = 1, kConstants = 4;
constexpr int unknown_of(int /*field*/) { return 0; }
constexpr bool kChosenSteps = true, kNoisy = true, kStops = true;
constexpr int kWidth = 4, kLanes = 8, kPerLane = 16;
constexpr bool kBackwards = false, kUnrolled = false, kInPlace = false;
constexpr int kLength = 64, kPasses = 3, kTopMode = 64, kSharedWeights = 2, kSharedCarries = 0;
constexpr int radix(int /*pass*/) { return 4; }
constexpr int row_stride(int /*exchange*/) { return 17; }
constexpr int kRadius = 1;
constexpr bool kPeriodic = false;
constexpr unsigned kWithNeighbours = 3, kFixedLeft = 1, kFixedRight = 0;
}  // namespace gs

#include "fft/chirp_transform.hpp"
#include "fft/direct_transform.hpp"
#include "fft/real_transform.hpp"

namespace gs {
using Transform = fft::RealTransform;
}

#include "integrate/advance.hpp"
#include "integrate/chosen_steps.hpp"
#include "integrate/crank_nicolson.hpp"
#include "integrate/etdrk4.hpp"
#include "integrate/fixed_steps.hpp"
#include "integrate/observe.hpp"
#include "integrate/rk4.hpp"
#include "integrate/split_step.hpp"
#include "integrate/start.hpp"

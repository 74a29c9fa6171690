// A field held as values at the points, for finite differences. The generated head defines kRadius, the reach
// of the stencils; kLeftEnd and kRightEnd; and kGhostDegree, the degree of the polynomial that extends the
// field past a wall.
#pragma once

#include "integrate/space.hpp"

namespace gs {

// Each lane holds kPerLane neighbouring points. When the lanes do not divide the points, the last lanes are
// short: their slot 0 is empty.
struct StripLayout {
  static constexpr int kShortLanes = kLanes * kPerLane - kPoints;

  GS_FN static bool is_short(int lane) { return kShortLanes > 0 && lane >= kLanes - kShortLanes; }
  GS_FN static bool is_point(Point at) { return at.slot > 0 || !is_short(at.lane); }
  GS_FN static int index(Point at) {
    return at.lane * kPerLane + at.slot - (is_short(at.lane) ? at.lane + 1 - (kLanes - kShortLanes) : 0);
  }
  GS_FN static bool is_first(Point at) { return at.slot == 0 && at.lane == 0; }
  GS_FN static bool is_last(Point at) { return at.slot == kPerLane - 1 && at.lane == kLanes - 1; }

  // Whether the equation, not a boundary condition, governs this slot.
  GS_FN static bool is_free(Point at) {
    return is_point(at) && !(kLeftEnd == End::kFixed && is_first(at)) &&
           !(kRightEnd == End::kFixed && is_last(at));
  }
};

class DifferenceSpace : public Space<StripLayout> {
 public:
  struct Shared {};

  GS_FN DifferenceSpace(Shared& /*shared*/, const Arguments& arguments, int pack) : Space(arguments, pack) {}

  Values state;
  // Generated code for an explicit stage gives base + weight * rate, which saves an operation at each point.
  Values base;
  Real weight{};

  GS_FN void set_state(const Values& points) { state = points; }
  GS_FN void expose_state() { expose(state); }

  // Reads the values last exposed.
  GS_FN Real neighbour(Point at, int offset) const { return window_[at.lane][kRadius + at.slot + offset]; }

  GS_FN void expose(const Values& values) {
    each_point([&](Point at) GS_INLINE { window_[at.lane][kRadius + at.slot] = values(at); });
    team::shift<kRadius>(
        -1,
        [&](int lane, int i) GS_INLINE {
          return values({lane, kPerLane - kRadius + i});
        },
        [&](int lane, int i, Real value) GS_INLINE { window_[lane][i] = value; });
    team::shift<kRadius>(
        1,
        [&](int lane, int i) GS_INLINE {
          return is_short(lane) ? values({lane, i + 1}) : values({lane, i});
        },
        [&](int lane, int i, Real value) GS_INLINE { window_[lane][kRadius + kPerLane + i] = value; });
    team::local([&](int lane) GS_INLINE {
      Real* window = window_[lane];
      repeat<kRadius>([&](int i) GS_INLINE {
        window[kRadius - i] = is_short(lane) ? window[kRadius - 1 - i] : window[kRadius - i];
      });
      repeat<kRadius>([&](int i) GS_INLINE {
        if (kLeftEnd != End::kPeriodic) extend(lane == 0, window + kRadius - 1 - i, 1);
        if (kRightEnd != End::kPeriodic) extend(lane == kLanes - 1, window + kRadius + kPerLane + i, -1);
      });
    });
  }

  // Sets the fixed ends to their values at `time`, which Model::walls gives.
  template <class Model>
  GS_FN void fix_ends(Values& values) {
    Model::walls(*this, [&](int side, Wide value) GS_INLINE {
      if ((side == 0 ? kLeftEnd : kRightEnd) != End::kFixed) return;
      team::local([&](int lane) GS_INLINE {
        const Point end = {lane, side == 0 ? 0 : kPerLane - 1};
        values(end) = is_free(end) || !is_point(end) ? values(end) : as<Real>(value);
      });
    });
  }

  // A sixteenth of the fourth difference is the height of the shortest wave. A smooth field has a much
  // smaller fourth difference than second; a kink or a jump does not.
  GS_FN Roughness roughness() {
    Values bend = state;
    const Real second = take_second_difference(bend, 1);
    const Real fourth = take_second_difference(bend, 2);
    const Real noise = Scalar(64 * kEpsilon) * size_of(state);
    return {fourth / 16, fn::less(Scalar(0.75) * second, fourth) * fn::less(noise, second)};
  }

 private:
  GS_FN static void extend(bool wanted, Real* ghost, int inward) {
    if constexpr (kGhostDegree == 1) {
      *ghost = wanted ? 2 * ghost[inward] - ghost[2 * inward] : *ghost;
    } else if constexpr (kGhostDegree == 3) {
      *ghost = wanted ? 4 * (ghost[inward] + ghost[3 * inward]) - 6 * ghost[2 * inward] - ghost[4 * inward]
                      : *ghost;
    }
  }

  // Returns the largest result, leaving out `margin` points at a wall.
  GS_FN Real take_second_difference(Values& values, int margin) {
    expose(values);
    each_point([&](Point at)
                   GS_INLINE { values(at) = neighbour(at, -1) + neighbour(at, 1) - 2 * neighbour(at, 0); });
    return max([&](Point at) GS_INLINE {
      const bool inside = kLeftEnd == End::kPeriodic || (index(at) >= margin && index(at) < kPoints - margin);
      return inside ? fn::abs(values(at)) : Real{};
    });
  }

  PerLane<Real[kPerLane + 2 * kRadius]> window_;
};

}  // namespace gs

// Fields held as values at the points, for finite differences; or, with one point, the state of ODEs. The
// generated head defines kRadius, the reach of the stencils; kPeriodic; and three sets of fields, as bits:
// those that have neighbours, and those whose value is given at the left and at the right wall.
#pragma once

#include "integrate/space.hpp"

namespace gs {

GS_FN bool is_among(unsigned fields, int field) { return (fields >> field & 1) != 0; }

// Each lane holds kPerLane neighbouring points. When the lanes do not divide the points, the last lanes are
// short: their slot 0 is empty. The places 0, 1, .. count from the left wall, and -1, -2, .. from the right.
struct StripLayout {
  static constexpr int kShortLanes = kLanes * kPerLane - kPoints;

  GS_FN static bool is_short(int lane) { return kShortLanes > 0 && lane >= kLanes - kShortLanes; }
  GS_FN static bool is_point(Point at) { return at.slot > 0 || !is_short(at.lane); }
  GS_FN static bool is_state(Point at) { return is_point(at); }
  GS_FN static int index(Point at) {
    return at.lane * kPerLane + at.slot - (is_short(at.lane) ? at.lane + 1 - (kLanes - kShortLanes) : 0);
  }

  GS_FN static Point point_at(int index) {
    constexpr int kInFullLanes = (kLanes - kShortLanes) * kPerLane;
    constexpr int kShort = kShortLanes > 0 ? kPerLane - 1 : 1;
    if (kShortLanes == 0 || index < kInFullLanes) return {index / kPerLane, index % kPerLane};
    return {kLanes - kShortLanes + (index - kInFullLanes) / kShort, 1 + (index - kInFullLanes) % kShort};
  }

  GS_FN static int slot_of(int place) { return place < 0 ? kPerLane + place : place; }
  GS_FN static bool is_near_wall(Point at, int place) {
    return at.slot == slot_of(place) && at.lane == (place < 0 ? kLanes - 1 : 0);
  }

  // Whether the equation, not a boundary condition, governs this slot.
  GS_FN static bool is_free(int field, Point at) {
    return is_point(at) && !(is_among(kFixedLeft, field) && is_near_wall(at, 0)) &&
           !(is_among(kFixedRight, field) && is_near_wall(at, -1));
  }
};

class DifferenceSpace : public Space<StripLayout> {
 public:
  struct Shared {};

  GS_FN DifferenceSpace(Shared& /*shared*/, const Arguments& arguments, int pack) : Space(arguments, pack) {}

  // Generated code for an explicit stage gives base + weight * rate, which saves an operation at each point.
  Values base[kFields];
  Real weight{};

  template <class Model>
  GS_FN void tabulate_symbols() {}

  GS_FN void set_state(int field, const Values& points) { state[field] = points; }

  GS_FN void expose_state() {
    repeat<kFields>([&](int field) GS_INLINE { expose(field); });
  }

  // These two read the values last exposed. Past a wall they mean nothing; nor does the second, in other
  // lanes.
  GS_FN Real neighbour(int field, Point at, int offset) const {
    return window_[field][at.lane][kRadius + at.slot + offset];
  }
  GS_FN Real near_wall(int field, Point at, int place) const {
    return neighbour(field, {at.lane, slot_of(place)}, 0);
  }

  // Sets the fixed ends to their values at `time`. Model::walls gives them field by field, left and right.
  template <class Model>
  GS_FN void fix_ends() {
    Model::walls(*this, [&](int n, Wide value) GS_INLINE {
      if (!is_among(n % 2 == 0 ? kFixedLeft : kFixedRight, n / 2)) return;
      team::local([&](int lane) GS_INLINE {
        const Point end = {lane, slot_of(-(n % 2))};
        state[n / 2](end) = is_near_wall(end, -(n % 2)) ? as<Real>(value) : state[n / 2](end);
      });
    });
  }

  // A sixteenth of the fourth difference is the height of the shortest wave. A smooth field has a much
  // smaller fourth difference than second; a kink or a jump does not.
  GS_FN static Roughness roughness(StoredValues values, Point at) {
    const int centre = index(at);
    if (kPoints == 1 || !is_point(at) || (!kPeriodic && (centre == 0 || centre == kPoints - 1)))
      return {Real{}, Real{}};
    const auto pair = [&](int distance) GS_INLINE {
      return values(point_at((centre + distance) % kPoints)) +
             values(point_at((centre + kPoints - distance) % kPoints));
    };
    const bool inside = kPeriodic || (centre > 1 && centre < kPoints - 2);
    return {inside ? (pair(2) - 4 * pair(1) + 6 * values(at)) / 16 : Real{},
            Scalar(0.75 / 16) * (pair(1) - 2 * values(at))};
  }

 private:
  GS_FN void expose(int field) {
    const Values& values = state[field];
    auto& window = window_[field];
    each_point([&](Point at) GS_INLINE { window[at.lane][kRadius + at.slot] = values(at); });
    if constexpr (kRadius > 0) {
      if (!is_among(kWithNeighbours, field)) return;
      team::shift<kRadius>(
          -1,
          [&](int lane, int i) GS_INLINE {
            return values(Point{lane, kPerLane - kRadius + i});
          },
          [&](int lane, int i, Real value) GS_INLINE { window[lane][i] = value; });
      team::shift<kRadius>(
          1,
          [&](int lane, int i) GS_INLINE {
            return is_short(lane) ? values(Point{lane, i + 1}) : values(Point{lane, i});
          },
          [&](int lane, int i, Real value) GS_INLINE { window[lane][kRadius + kPerLane + i] = value; });
      team::local([&](int lane) GS_INLINE {
        repeat<kRadius>([&](int i) GS_INLINE {
          window[lane][kRadius - i] =
              is_short(lane) ? window[lane][kRadius - 1 - i] : window[lane][kRadius - i];
        });
      });
    }
  }

  PerLane<Real[kPerLane + 2 * kRadius]> window_[kFields];
};

}  // namespace gs

// The three ways through a transform whose points are the values of pass 0. Ends gives its first and last
// pass: to_pairs and from_pairs for the points of a lane, two by two, and to_modes and from_modes for its
// modes.
#pragma once

#include "fft/butterfly.hpp"
#include "fft/layout.hpp"

namespace gs::fft {

template <class Ends>
class TwoWayTransform : public Ends {
 public:
  using Ends::Ends;

  // give(lane, modes) fills kModes modes; take(lane, pairs) receives kPerLane points.
  template <class Give, class Take>
  GS_FN void inverse(const Give& give, const Take& take) {
    start_inverse(give);
    team::each([&](int lane) GS_INLINE {
      Mode pairs[kModes] = {};
      this->to_pairs(lane, pairs);
      take(lane, pairs);
    });
  }

  template <class Give, class Take>
  GS_FN void forward(const Give& give, const Take& take) {
    team::barrier();
    team::each([&](int lane) GS_INLINE {
      Mode pairs[kModes];
      give(lane, pairs);
      this->from_pairs(lane, pairs);
    });
    finish_forward(take);
  }

  // inverse(), change(lane, pairs) and forward(), without putting the points down in between.
  template <class Give, class Change, class Take>
  GS_FN void round_trip(const Give& give, const Change& change, const Take& take) {
    start_inverse(give);
    team::each([&](int lane) GS_INLINE {
      if (!is_busy<kFirstButterflies>(lane, 0)) return;
      Mode pairs[kModes] = {};
      this->to_pairs(lane, pairs);
      change(lane, pairs);
      this->from_pairs(lane, pairs);
    });
    finish_forward(take);
  }

 private:
  template <class Give>
  GS_FN void start_inverse(const Give& give) {
    team::each([&](int lane) GS_INLINE {
      Mode modes[kModes];
      give(lane, modes);
      this->from_modes(lane, modes);
    });
    this->template middle_passes<kLast - 1, 1>();
  }

  // No barrier ends this: a lane that starts an inverse next overwrites only what it has just read itself.
  template <class Take>
  GS_FN void finish_forward(const Take& take) {
    this->template middle_passes<1, -1>();
    team::local([&](int lane) GS_INLINE {
      Mode modes[kModes] = {};
      this->to_modes(lane, modes);
      take(lane, modes);
    });
  }
};

}  // namespace gs::fft

// A periodic field held as Fourier modes.
#pragma once

#include "fft/real_transform.hpp"
#include "integrate/space.hpp"

namespace gs {

struct FourierLayout {
  GS_FN static int index(Point at) { return fft::point_index(at.lane, at.slot); }
  GS_FN static bool is_point(Point /*at*/) { return true; }
};

// A table of factors has an entry for each slot of a lane, and a last one for the imaginary part of slot 0,
// which in lane 0 is the Nyquist mode.
constexpr int kFactorEntries = fft::kModes + 1;

GS_FN bool is_nyquist_entry(int lane, int entry) { return lane == 0 && entry == fft::kModes; }

GS_FN int mode_of_entry(int lane, int entry) {
  return is_nyquist_entry(lane, entry) ? fft::kHalf : fft::mode_number(lane, entry % fft::kModes);
}

GS_FN int imaginary_entry(int slot) { return slot == 0 ? fft::kModes : slot; }

GS_FN Mode mode_in(const Values& values, int lane, int slot) {
  return {values({lane, 2 * slot}), values({lane, 2 * slot + 1})};
}

GS_FN void set_mode(Values& values, int lane, int slot, Mode mode) {
  values({lane, 2 * slot}) = mode.re;
  values({lane, 2 * slot + 1}) = mode.im;
}

class FourierSpace : public Space<FourierLayout> {
  // These come first, since their return types must be known where they are used.
  template <int Order>
  GS_FN auto derivative_of(const Values& values) const {
    return [this, &values](int lane, Mode* modes) GS_INLINE {
      repeat<fft::kModes>([&](int slot) GS_INLINE {
        modes[slot] = derivative<Order>(lane, slot, mode_in(values, lane, slot));
      });
    };
  }

  template <class Term>
  GS_FN static auto points_of(Term term) {
    return [term](int lane, Mode* points) GS_INLINE {
      Real values[kPerLane];
      repeat<kPerLane, kUnrolled>([&](int slot) GS_INLINE { values[slot] = term(Point{lane, slot}); });
      repeat<fft::kModes>([&](int n) GS_INLINE { points[n] = {values[2 * n], values[2 * n + 1]}; });
    };
  }

 public:
  using Shared = fft::RealTransform::Shared;

  GS_FN FourierSpace(Shared& shared, const Arguments& arguments, int pack)
      : Space(arguments, pack), transform_(shared, arguments.roots) {}

  // The modes that generated code reads.
  Values state;
  // The argument of a symbol.
  Wide wavenumber{};

  GS_FN Wide wavenumber_of(int lane, int entry) const {
    return constant(kWavenumberUnit) * static_cast<double>(mode_of_entry(lane, entry));
  }

  GS_FN double scale(int lane, int entry) const { return transform_.scale(mode_of_entry(lane, entry)); }

  // The symbol of a derivative, (i k)^Order, less the one factor i that an odd order leaves. The Nyquist mode
  // has no odd derivative.
  template <int Order>
  GS_FN Wide derivative_factor(int lane, int entry) const {
    Wide factor = as<Wide>(Order % 2 == 1 && is_nyquist_entry(lane, entry) ? 0 : Order % 4 < 2 ? 1 : -1);
    repeat<Order>([&](int /*power*/) GS_INLINE { factor *= wavenumber_of(lane, entry); });
    return factor;
  }

  GS_FN void set_state(const Values& points) {
    to_modes([&](Point at) GS_INLINE { return points(at); }, state);
  }

  GS_FN void expose_state() {}

  // What is left in the top eighth of the modes.
  GS_FN Roughness roughness() const {
    const Real tail = max([&](Point at) GS_INLINE {
      const int mode = mode_of_entry(at.lane, at.slot == 1 ? fft::kModes : at.slot / 2);
      return 8 * mode >= 7 * fft::kHalf ? fn::abs(state(at)) : Real{};
    });
    return {tail, fn::less(Scalar(1e-4) * size_of(state), tail)};
  }

  // A derivative of the field, at the points.
  template <int Order>
  GS_FN void field(Values& points) {
    to_points<Order>(state, points);
  }

  template <int Order, class Term>
  GS_FN void differentiate(Values& points, Term term) {
    Values modes;
    to_modes(term, modes);
    to_points<Order>(modes, points);
  }

  // The three ways below hand take(lane, modes) a right-hand side that still lacks the factor scale().
  // This one is for a single term that needs only the field: term(at, u).
  template <class Term, class Take>
  GS_FN void round_trip(Term term, Take take) {
    const auto change = [&](int lane, Mode* points) GS_INLINE {
      repeat<fft::kModes>([&](int n) GS_INLINE {
        points[n] = {term(Point{lane, 2 * n}, points[n].re), term(Point{lane, 2 * n + 1}, points[n].im)};
      });
    };
    transform_.round_trip(derivative_of<0>(state), change, take);
  }

  template <int Order, bool First, class Term>
  GS_FN void add_term(Values& total, Term term) {
    transform_.forward(points_of(term), [&](int lane, const Mode* modes) GS_INLINE {
      repeat<fft::kModes>([&](int slot) GS_INLINE {
        const Mode part = derivative<Order>(lane, slot, modes[slot]);
        set_mode(total, lane, slot, First ? part : mode_in(total, lane, slot) + part);
      });
    });
  }

  template <class Take>
  GS_FN void hand_over(const Values& total, Take take) {
    team::local([&](int lane) GS_INLINE {
      Mode modes[fft::kModes];
      derivative_of<0>(total)(lane, modes);
      take(lane, modes);
    });
  }

 private:
  template <int Order>
  GS_FN Mode derivative(int lane, int slot, Mode mode) const {
    if constexpr (Order == 0) return mode;
    const Mode scaled = {as<Real>(derivative_factor<Order>(lane, slot)) * mode.re,
                         as<Real>(derivative_factor<Order>(lane, imaginary_entry(slot))) * mode.im};
    return Order % 2 == 1 ? times_i(scaled) : scaled;
  }

  template <class Term>
  GS_FN void to_modes(Term term, Values& out) {
    transform_.forward(points_of(term), [&](int lane, const Mode* modes) GS_INLINE {
      repeat<fft::kModes>(
          [&](int slot) GS_INLINE { set_mode(out, lane, slot, Scalar(scale(lane, slot)) * modes[slot]); });
    });
  }

  template <int Order>
  GS_FN void to_points(const Values& modes, Values& out) {
    transform_.inverse(derivative_of<Order>(modes), [&](int lane, const Mode* points) GS_INLINE {
      repeat<fft::kModes>([&](int n) GS_INLINE { set_mode(out, lane, n, points[n]); });
    });
  }

  fft::RealTransform transform_;
};

}  // namespace gs

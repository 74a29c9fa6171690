// Periodic fields held as Fourier modes. The generated head defines Transform, and kTopMode, above which
// modes are held at zero.
#pragma once

#include "fft/passes.hpp"
#include "integrate/space.hpp"

namespace gs {

// So many do not fit in registers, so their code is kept short instead.
constexpr bool kManyFields = kFields > 4;

// A slot without a mode holds zero.
struct FourierLayout {
  GS_FN static int index(Point at) { return Transform::point_index(at.lane, at.slot); }
  GS_FN static bool is_point(Point at) { return Transform::is_point(at.lane, at.slot); }
  GS_FN static bool is_state(Point /*at*/) { return true; }
};

// A table of factors has an entry for each slot of a lane, and a last one for the imaginary part of slot 0,
// which in lane 0 may be the Nyquist mode.
constexpr int kFactorEntries = fft::kModes + 1;

GS_FN bool holds_nyquist(int lane, int slot) { return Transform::kPacksNyquist && lane == 0 && slot == 0; }

GS_FN int mode_of_entry(int lane, int entry) {
  return holds_nyquist(lane, entry - fft::kModes) ? kPoints / 2
                                                  : Transform::mode_number(lane, entry % fft::kModes);
}

GS_FN int imaginary_entry(int slot) { return slot == 0 ? fft::kModes : slot; }

GS_FN Mode mode_in(const Values& values, int lane, int slot) {
  return {values({lane, 2 * slot}), values({lane, 2 * slot + 1})};
}

GS_FN void set_mode(Values& values, int lane, int slot, Mode mode) {
  values({lane, 2 * slot}) = mode.re;
  values({lane, 2 * slot + 1}) = mode.im;
}

// An operator on modes is one of these, or the table of a symbol.
template <int Order>
struct Derivative {};

class FourierSpace : public Space<FourierLayout> {
  // These come first, since their return types must be known where they are used.
  template <class Operator>
  GS_FN auto modes_of(const Values& values, Operator op) const {
    return [this, &values, op](int lane, Mode* modes) GS_INLINE {
      repeat<fft::kModes>(
          [&](int slot) GS_INLINE { modes[slot] = apply(op, lane, slot, mode_in(values, lane, slot)); });
    };
  }

  template <class Term>
  GS_FN static auto points_of(const Term& term) {
    return [&term](int lane, Mode* pairs) GS_INLINE {
      Real values[kPerLane];
      repeat<kPerLane, kUnrolled>([&](int slot) GS_INLINE { values[slot] = term(Point{lane, slot}); });
      repeat<fft::kModes>([&](int n) GS_INLINE { pairs[n] = {values[2 * n], values[2 * n + 1]}; });
    };
  }

 public:
  using Shared = Transform::Shared;

  GS_FN FourierSpace(Shared& shared, const Arguments& arguments, int pack)
      : Space(arguments, pack), transform_(shared, arguments.roots) {}

  // The argument of a symbol.
  Wide wavenumber{};

  GS_FN Wide wavenumber_of(int lane, int entry) const {
    return constant(kWavenumberUnit) * static_cast<double>(mode_of_entry(lane, entry));
  }

  GS_FN static bool is_kept(int lane, int entry) {
    return Transform::is_mode(lane, entry % fft::kModes) &&
           (kTopMode == kPoints / 2 || mode_of_entry(lane, entry) <= kTopMode);
  }

  GS_FN double scale(int lane, int entry) const {
    return is_kept(lane, entry) ? transform_.scale(mode_of_entry(lane, entry)) : 0;
  }

  // The symbol of a derivative, (i k)^Order, less the one factor i that an odd order leaves. The Nyquist mode
  // has no odd derivative.
  template <int Order>
  GS_FN Wide derivative_factor(int lane, int entry) const {
    const bool is_nyquist = Transform::kPacksNyquist ? holds_nyquist(lane, entry - fft::kModes)
                                                     : 2 * mode_of_entry(lane, entry) == kPoints;
    Wide factor = as<Wide>(Order % 2 == 1 && is_nyquist ? 0 : Order % 4 < 2 ? 1 : -1);
    repeat<Order>([&](int /*power*/) GS_INLINE { factor *= wavenumber_of(lane, entry); });
    return factor;
  }

  // Model::symbols gives the real and imaginary parts of each multiplier. Beside the mean, where there is no
  // imaginary part, a table may hold the real part for the Nyquist mode.
  template <class Model>
  GS_FN void tabulate_symbols() {
    team::local([&](int lane) GS_INLINE {
      repeat<kFactorEntries, false>([&](int entry) GS_INLINE {
        wavenumber = wavenumber_of(lane, entry);
        Model::symbols(*this, [&](int n, Wide part) GS_INLINE {
          const bool vanishes = n % 2 == 1 && fft::is_real_mode(mode_of_entry(lane, entry));
          if (entry < fft::kModes)
            symbol(n / 2)({lane, 2 * entry + n % 2}) = vanishes ? Real{} : as<Real>(part);
          if (holds_nyquist(lane, entry - fft::kModes) && n % 2 == 0)
            symbol(n / 2)({lane, 1}) = as<Real>(part);
        });
      });
    });
  }

  GS_FN void set_state(int field, const Values& values) { to_modes(values, state[field]); }

  GS_FN void expose_state() {}

  // What is left in the top eighth of the modes.
  GS_FN static Roughness roughness(StoredValues modes, Point at) {
    const bool in_tail = 8 * mode_of_entry(at.lane, at.slot == 1 ? fft::kModes : at.slot / 2) >= 7 * kTopMode;
    return {in_tail ? modes(at) : Real{}, Scalar(1e-4) * modes(at)};
  }

  // An operator applied to a field or to term(at), at the points.
  template <class Operator>
  GS_FN void field_at_points(Values& out, Operator op, int field) {
    to_points(state[field], op, out);
  }

  template <class Operator, class Term>
  GS_FN void term_at_points(Values& out, Operator op, const Term& term) {
    Values modes;
    to_modes(term, modes);
    to_points(modes, op, out);
  }

  // The ways below hand take(lane, modes) a right-hand side, field after field, that still lacks the factor
  // scale(). This one is for one field and a single term that needs only its value: term(at, u).
  template <class Term, class Take>
  GS_FN void round_trip(const Term& term, const Take& take) {
    const auto change = [&](int lane, Mode* pairs) GS_INLINE {
      repeat<fft::kModes>([&](int n) GS_INLINE {
        pairs[n] = {term(Point{lane, 2 * n}, pairs[n].re), term(Point{lane, 2 * n + 1}, pairs[n].im)};
      });
    };
    transform_.round_trip(modes_of(state[0], Derivative<0>{}), change, take);
  }

  template <bool First, class Operator, class Term>
  GS_FN void add_term(Values& total, Operator op, const Term& term) {
    if constexpr (kManyFields) {
      Values values;
      each_point([&](Point at) GS_INLINE { values(at) = term(at); });
      add_transform<First>(total, op, values);
    } else {
      add_transform<First>(total, op, term);
    }
  }

  template <class Take>
  GS_FN void hand_over(const Values* totals, const Take& take) {
    team::local([&](int lane) GS_INLINE {
      Mode modes[kFields * fft::kModes];
      repeat<kFields, !kManyFields>([&](int field) GS_INLINE {
        modes_of(totals[field], Derivative<0>{})(lane, modes + field * fft::kModes);
      });
      take(lane, modes);
    });
  }

 private:
  template <int Order>
  GS_FN Mode apply(Derivative<Order> /*op*/, int lane, int slot, Mode mode) const {
    if constexpr (Order == 0) return mode;
    const Mode scaled = {as<Real>(derivative_factor<Order>(lane, slot)) * mode.re,
                         as<Real>(derivative_factor<Order>(lane, imaginary_entry(slot))) * mode.im};
    return Order % 2 == 1 ? times_i(scaled) : scaled;
  }

  struct Scale {};
  GS_FN Mode apply(Scale /*op*/, int lane, int slot, Mode mode) const {
    return {Scalar(scale(lane, slot)) * mode.re, Scalar(scale(lane, imaginary_entry(slot))) * mode.im};
  }

  GS_FN static Mode apply(StoredValues table, int lane, int slot, Mode mode) {
    const Mode factor = {table({lane, 2 * slot}), table({lane, 2 * slot + 1})};
    return holds_nyquist(lane, slot) ? Mode{factor.re * mode.re, factor.im * mode.im} : factor * mode;
  }

  template <bool First, class Operator, class Term>
  GS_FN void add_transform(Values& total, Operator op, const Term& term) {
    call<kManyFields>([&]() GS_INLINE {
      transform_.forward(points_of(term), [&](int lane, const Mode* modes) GS_INLINE {
        repeat<fft::kModes>([&](int slot) GS_INLINE {
          const Mode part = apply(op, lane, slot, modes[slot]);
          set_mode(total, lane, slot, First ? part : mode_in(total, lane, slot) + part);
        });
      });
    });
  }

  template <class Term>
  GS_FN void to_modes(const Term& term, Values& out) {
    add_term<true>(out, Scale{}, term);
  }

  template <class Operator>
  GS_FN void to_points(const Values& modes, Operator op, Values& out) {
    call<kManyFields>([&]() GS_INLINE {
      transform_.inverse(modes_of(modes, op), [&](int lane, const Mode* pairs) GS_INLINE {
        repeat<fft::kModes>([&](int n) GS_INLINE { set_mode(out, lane, n, pairs[n]); });
      });
    });
  }

  Transform transform_;
};

}  // namespace gs

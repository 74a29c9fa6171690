// ETDRK4 for v' = L v + N(v, t) with diagonal L. With E = exp(h L/2) and the weights of etd_weights.hpp:
//     a = E v + stage N(v),   b = E v + stage N(a),   c = E a + stage (2 N(b) - N(v)),
//     next v = E^2 v + first N(v) + middle (N(a) + N(b)) + last N(c).
// The generated head says which arrays live in shared memory: kSharedWeights of the five, kSharedCarries of
// the two.
#pragma once

#include "integrate/etd_weights.hpp"
#include "integrate/fourier_space.hpp"
#include "integrate/leg.hpp"

namespace gs {

// Multiplies each mode by a factor of its own.
template <bool IsComplex, bool InShared>
class ModeFactors {
  using Cells = Column<Chosen<IsComplex, Mode, Real>, kFactorEntries, InShared>;

 public:
  using Shared = typename Cells::Shared;
  GS_FN explicit ModeFactors(Shared& shared) : cells_(shared) {}

  GS_FN void set(int lane, int entry, Wide factor) { cells_(lane, entry) = as<Real>(factor); }
  GS_FN void set(int lane, int entry, Complex<Wide> factor) {
    cells_(lane, entry) = {as<Real>(factor.re), as<Real>(factor.im)};
  }

  GS_FN Mode times(int lane, int slot, Mode mode) {
    const auto a = cells_(lane, slot);
    const auto b = cells_(lane, imaginary_entry(slot));
    if constexpr (IsComplex) {
      return {a.re * mode.re - a.im * mode.im, b.re * mode.im + a.im * mode.re};
    } else {
      return {a * mode.re, b * mode.im};
    }
  }

  GS_FN Mode add_times(Mode base, int lane, int slot, Mode mode) {
    const auto a = cells_(lane, slot);
    const auto b = cells_(lane, imaginary_entry(slot));
    if constexpr (IsComplex) {
      return {base.re + a.re * mode.re - a.im * mode.im, base.im + b.re * mode.im + a.im * mode.re};
    } else {
      return {base.re + a * mode.re, base.im + b * mode.im};
    }
  }

 private:
  Cells cells_;
};

// Model::symbol gives the real and imaginary parts of L, then a constant factor of N. That factor, a
// derivative of order Model::kOuterOrder and the transform's scale are folded into the weights;
// Model::nonlinear leaves them out.
template <class Model>
class Etdrk4 {
  using Factor = Chosen<Model::kComplexSymbol, Complex<Wide>, Wide>;
  template <int Rank>
  using Weights = ModeFactors<Model::kComplexSymbol, (Rank < kSharedWeights)>;
  template <int Rank>
  using Carry = Column<Mode, fft::kModes, (Rank < kSharedCarries)>;

 public:
  // The weights that a step reads least often are the first to leave the registers.
  struct Shared {
    FourierSpace::Shared space;
    typename Weights<0>::Shared first;
    typename Weights<1>::Shared last;
    typename Weights<2>::Shared middle;
    typename Weights<3>::Shared growth;
    typename Weights<4>::Shared stage;
    typename Carry<0>::Shared early;
    typename Carry<1>::Shared total;
  };

  GS_FN Etdrk4(Shared& shared, const Arguments& arguments, int pack)
      : space(shared.space, arguments, pack),
        first_(shared.first),
        last_(shared.last),
        middle_(shared.middle),
        growth_(shared.growth),
        stage_(shared.stage),
        early_(shared.early),
        total_(shared.total) {}

  FourierSpace space;

  GS_FN void prepare(Wide step) {
    team::local([&](int lane) GS_INLINE {
      // A rolled loop compiles much faster, but cannot fill registers.
      EtdWeights<Factor> all[kFactorEntries];
      repeat<kFactorEntries, false>([&](int entry) GS_INLINE { all[entry] = weights_of(lane, entry, step); });
      repeat<kFactorEntries, (kSharedWeights < 5)>([&](int entry) GS_INLINE {
        growth_.set(lane, entry, all[entry].growth);
        stage_.set(lane, entry, all[entry].stage);
        first_.set(lane, entry, all[entry].first);
        middle_.set(lane, entry, all[entry].middle);
        last_.set(lane, entry, all[entry].last);
      });
    });
  }

  GS_FN Real advance(const Leg& leg) {
    if constexpr (Model::kLinear) {
      for (int n = 0; n < leg.steps; ++n) {
        team::local([&](int lane) GS_INLINE {
          repeat<fft::kModes>([&](int slot) GS_INLINE {
            set_mode(space.state, lane, slot,
                     grow(lane, slot, grow(lane, slot, mode_in(space.state, lane, slot))));
          });
        });
      }
    } else {
      keep_state();
      // Rolled, the right-hand side is compiled once.
      GS_ROLLED
      for (int n = 0; n < 4 * leg.steps; ++n) {
        const int half_steps = (n + 1) / 2;
        space.time = leg.time_after(0.5 * half_steps);
        Model::nonlinear(space,
                         [&](int lane, const Mode* rates) GS_INLINE { finish_stage(n % 4, lane, rates); });
      }
    }
    return as<Real>(1);
  }

 private:
  GS_FN EtdWeights<Factor> weights_of(int lane, int entry, Wide step) {
    Wide parts[3];
    space.wavenumber = space.wavenumber_of(lane, entry);
    Model::symbol(space, [&](int n, Wide part) GS_INLINE { parts[n] = part; });
    const auto weights = [&]() GS_INLINE {
      if constexpr (Model::kComplexSymbol) {
        return etd_weights(step * Complex<Wide>{parts[0], is_nyquist_entry(lane, entry) ? Wide{} : parts[1]});
      } else {
        return etd_weights(step * parts[0]);
      }
    }();
    const Wide factor = step * parts[2] * space.scale(lane, entry) *
                        space.template derivative_factor<Model::kOuterOrder>(lane, entry);
    return {weights.growth, factor * weights.stage, factor * weights.first, factor * weights.middle,
            factor * weights.last};
  }

  // Added by itself, the tiny real part of a rotation would be rounded the same way at every step.
  GS_FN Mode grow(int lane, int slot, Mode mode) {
    if (Model::kComplexSymbol && sizeof(Scalar) == sizeof(float))
      return mode + growth_.times(lane, slot, mode);
    return growth_.add_times(mode, lane, slot, mode);
  }

  GS_FN void keep_state() {
    team::local([&](int lane) GS_INLINE {
      repeat<fft::kModes>([&](int slot) GS_INLINE { total_(lane, slot) = mode_in(space.state, lane, slot); });
    });
  }

  // Two arrays carry the step across the transforms. `total` holds v, E v, then the sum for the next v;
  // `early` holds N(v), then E a - stage N(v).
  GS_FN void finish_stage(int stage, int lane, const Mode* rates) {
    const auto each_mode = [&](auto next_argument) GS_INLINE {
      repeat<fft::kModes>([&](int slot) GS_INLINE {
        const Mode rate = Model::kOuterOrder % 2 == 1 ? times_i(rates[slot]) : rates[slot];
        set_mode(space.state, lane, slot, next_argument(slot, rate));
      });
    };
    if (stage == 0) {
      each_mode([&](int slot, Mode rate) GS_INLINE {
        const Mode grown = grow(lane, slot, total_(lane, slot));
        const Mode a = stage_.add_times(grown, lane, slot, rate);
        total_(lane, slot) = grown;
        early_(lane, slot) = rate;
        return a;
      });
    } else if (stage == 1) {
      each_mode([&](int slot, Mode rate) GS_INLINE {
        const Mode grown = total_(lane, slot);
        const Mode first_rate = early_(lane, slot);
        const Mode whole = grow(lane, slot, grown);
        const Mode b = stage_.add_times(grown, lane, slot, rate);
        const Mode early = growth_.add_times(whole, lane, slot, stage_.times(lane, slot, first_rate));
        total_(lane, slot) =
            middle_.add_times(first_.add_times(whole, lane, slot, first_rate), lane, slot, rate);
        early_(lane, slot) = early;
        return b;
      });
    } else if (stage == 2) {
      each_mode([&](int slot, Mode rate) GS_INLINE {
        const Mode c = stage_.add_times(early_(lane, slot), lane, slot, rate + rate);
        total_(lane, slot) = middle_.add_times(total_(lane, slot), lane, slot, rate);
        return c;
      });
    } else {
      each_mode([&](int slot, Mode rate) GS_INLINE {
        return total_(lane, slot) = last_.add_times(total_(lane, slot), lane, slot, rate);
      });
    }
  }

  Weights<0> first_;
  Weights<1> last_;
  Weights<2> middle_;
  Weights<3> growth_;
  Weights<4> stage_;
  Carry<0> early_;
  Carry<1> total_;
};

}  // namespace gs

// ETDRK4 for v' = L v + N(v, t). With E = exp(h L/2) and the weights of etd_weights.hpp:
//     a = E v + stage N(v),   b = E v + stage N(a),   c = E a + stage (2 N(b) - N(v)),
//     next v = E^2 v + first N(v) + middle (N(a) + N(b)) + last N(c).
// The generated head says which arrays live in shared memory: kSharedWeights of the five, kSharedCarries of
// the two.
#pragma once

#include "integrate/leg.hpp"
#include "integrate/linear_block.hpp"

namespace gs {

template <class Block>
class Etdrk4Part {
  using Modes = BlockModes<Block>;
  template <int Rank>
  using Weights = ModeFactors<Block, (Rank < kSharedWeights)>;

  // Field by field, so that the lanes' accesses to shared memory do not collide.
  template <int Rank>
  class Carry {
    using Cells = Column<Mode, fft::kModes * Block::kSize, (Rank < kSharedCarries)>;

   public:
    using Shared = typename Cells::Shared;
    GS_FN explicit Carry(Shared& shared) : cells_(shared) {}

    GS_FN Modes get(int lane, int slot) {
      Modes modes;
      repeat<Block::kSize>([&](int i)
                               GS_INLINE { modes.of_member[i] = cells_(lane, slot * Block::kSize + i); });
      return modes;
    }

    GS_FN void set(int lane, int slot, const Modes& modes) {
      repeat<Block::kSize>([&](int i)
                               GS_INLINE { cells_(lane, slot * Block::kSize + i) = modes.of_member[i]; });
    }

   private:
    Cells cells_;
  };

 public:
  // The weights that a step reads least often are the first to leave the registers.
  struct Shared {
    typename Weights<0>::Shared first;
    typename Weights<1>::Shared last;
    typename Weights<2>::Shared middle;
    typename Weights<3>::Shared growth;
    typename Weights<4>::Shared stage;
    typename Carry<0>::Shared early;
    typename Carry<1>::Shared total;
  };

  GS_FN explicit Etdrk4Part(Shared& shared)
      : first_(shared.first),
        last_(shared.last),
        middle_(shared.middle),
        growth_(shared.growth),
        stage_(shared.stage),
        early_(shared.early),
        total_(shared.total) {}

  GS_FN void prepare(FourierSpace& space, Wide step) {
    tabulate_weights<Block, Weights<4>::kInMemory>(space, step,
                                                   [&](int lane, int entry, const auto& weights) GS_INLINE {
                                                     growth_.set(lane, entry, weights.growth);
                                                     stage_.set(lane, entry, weights.stage);
                                                     first_.set(lane, entry, weights.first);
                                                     middle_.set(lane, entry, weights.middle);
                                                     last_.set(lane, entry, weights.last);
                                                   });
  }

  GS_FN void keep_state(FourierSpace& space, int lane) {
    repeat<fft::kModes, !kManyFields>(
        [&](int slot) GS_INLINE { total_.set(lane, slot, state_of<Block>(space, lane, slot)); });
  }

  // Two arrays carry the step across the transforms. `total` holds v, E v, then the sum for the next v;
  // `early` holds N(v), then E a - stage N(v).
  template <int Stage>
  GS_FN void finish_stage(FourierSpace& space, int lane, const Mode* rates) {
    set_modes(space, lane, [&](int slot) GS_INLINE {
      const Modes rate = Modes::gather([&](int field) GS_INLINE {
        const Mode mode = rates[field * fft::kModes + slot];
        return Block::kOuterOrder % 2 == 1 ? times_i(mode) : mode;
      });
      const Modes total = total_.get(lane, slot);
      if constexpr (Stage == 0) {
        const Modes grown = growth_.grow(lane, slot, total);
        const Modes a = stage_.add_times(grown, lane, slot, rate);
        total_.set(lane, slot, grown);
        early_.set(lane, slot, rate);
        return a;
      } else if constexpr (Stage == 1) {
        const Modes first_rate = early_.get(lane, slot);
        const Modes whole = growth_.grow(lane, slot, total);
        const Modes b = stage_.add_times(total, lane, slot, rate);
        const Modes early = growth_.add_times(whole, lane, slot, stage_.times(lane, slot, first_rate));
        total_.set(lane, slot,
                   middle_.add_times(first_.add_times(whole, lane, slot, first_rate), lane, slot, rate));
        early_.set(lane, slot, early);
        return b;
      } else if constexpr (Stage == 2) {
        const Modes c = stage_.add_times(early_.get(lane, slot), lane, slot, rate + rate);
        total_.set(lane, slot, middle_.add_times(total, lane, slot, rate));
        return c;
      } else {
        const Modes next = last_.add_times(total, lane, slot, rate);
        total_.set(lane, slot, next);
        return next;
      }
    });
  }

 private:
  Weights<0> first_;
  Weights<1> last_;
  Weights<2> middle_;
  Weights<3> growth_;
  Weights<4> stage_;
  Carry<0> early_;
  Carry<1> total_;
};

template <class Model, class... Blocks>
class Etdrk4 : public BlockScheme<FourierSpace, Etdrk4Part, Blocks...> {
  using Base = BlockScheme<FourierSpace, Etdrk4Part, Blocks...>;

 public:
  using Base::Base;
  using Base::space;

  GS_FN Real advance(const Leg& leg) {
    team::local([&](int lane) GS_INLINE { (this->template part<Blocks>().keep_state(space, lane), ...); });
    // Rolled, the right-hand side is compiled once.
    GS_ROLLED
    for (int n = 0; n < 4 * leg.steps; ++n) {
      const int half_steps = (n + 1) / 2;
      space.time = leg.time_after(0.5 * half_steps);
      Model::nonlinear(space, [&](int lane, const Mode* rates) GS_INLINE {
        if (n % 4 == 0) {
          finish_stage<0>(lane, rates);
        } else if (n % 4 == 1) {
          finish_stage<1>(lane, rates);
        } else if (n % 4 == 2) {
          finish_stage<2>(lane, rates);
        } else {
          finish_stage<3>(lane, rates);
        }
      });
    }
    return as<Real>(1);
  }

 private:
  template <int Stage>
  GS_FN void finish_stage(int lane, const Mode* rates) {
    (this->template part<Blocks>().template finish_stage<Stage>(space, lane, rates), ...);
  }
};

}  // namespace gs

// Fields that the linear part couples form a block, whose symbol is a small matrix for each mode. Generated
// code describes a block by:
//   kSize, member(i)   its fields
//   kComplex           whether the entries of the symbol have imaginary parts
//   kPaired            whether the fields are the parts of complex fields, and the symbol commutes with i
//   kOuterOrder        a derivative that all its nonlinear terms have, and that Model::nonlinear leaves out
//   symbol(space, out) the parts of the entries, row by row; then a constant factor that is left out likewise
#pragma once

#include "integrate/etd_weights.hpp"
#include "integrate/fourier_space.hpp"

namespace gs {

template <class Block>
using BlockMatrix = SmallMatrix<Chosen<Block::kComplex, Complex<Wide>, Wide>, Block::kSize>;

// One mode of each field of a block.
template <class Block>
struct BlockModes {
  Mode of_member[Block::kSize];

  template <class Give>
  GS_FN static BlockModes gather(const Give& of_field) {
    BlockModes modes;
    repeat<Block::kSize>([&](int i) GS_INLINE { modes.of_member[i] = of_field(Block::member(i)); });
    return modes;
  }

  template <class Take>
  GS_FN void scatter(const Take& take) const {
    repeat<Block::kSize>([&](int i) GS_INLINE { take(Block::member(i), of_member[i]); });
  }

  GS_FN BlockModes operator+(const BlockModes& b) const {
    BlockModes sum;
    repeat<Block::kSize>([&](int i) GS_INLINE { sum.of_member[i] = of_member[i] + b.of_member[i]; });
    return sum;
  }
};

// One real field has a number for a symbol, and so has one complex field whose symbol is even in k.
template <class Block>
GS_FN EtdWeights<BlockMatrix<Block>> matrix_weights(const BlockMatrix<Block>& z) {
  if constexpr (Block::kSize == 1) {
    return etd_weights(z(0, 0)).each([](auto w) GS_INLINE { return BlockMatrix<Block>{{w}}; });
  } else if constexpr (Block::kSize == 2 && Block::kPaired && !Block::kComplex) {
    return etd_weights(Complex<Wide>{z(0, 0), z(1, 0)}).each([](Complex<Wide> w) GS_INLINE {
      return BlockMatrix<Block>{{w.re, -w.im, w.im, w.re}};
    });
  } else {
    return etd_weights(z);
  }
}

// The weights for an entry of a table of factors. What Model::nonlinear leaves out, and the transform's
// scale, are folded into all but the growth.
template <class Block>
GS_FN EtdWeights<BlockMatrix<Block>> block_weights(FourierSpace& space, int lane, int entry, Wide step) {
  constexpr int kParts = 2 * Block::kSize * Block::kSize;
  Wide parts[kParts + 1];
  space.wavenumber = space.wavenumber_of(lane, entry);
  Block::symbol(space, [&](int n, Wide part) GS_INLINE { parts[n] = part; });
  const bool kept = space.is_kept(lane, entry);
  const auto weights = matrix_weights<Block>(BlockMatrix<Block>::of([&](int i, int j) GS_INLINE {
    const Wide* part = parts + 2 * (i * Block::kSize + j);
    const Wide real = kept ? step * part[0] : Wide{};
    if constexpr (Block::kComplex) {
      return Complex<Wide>{real,
                           kept && !fft::is_real_mode(mode_of_entry(lane, entry)) ? step * part[1] : Wide{}};
    } else {
      return real;
    }
  }));
  const Wide factor = step * parts[kParts] * space.scale(lane, entry) *
                      space.template derivative_factor<Block::kOuterOrder>(lane, entry);
  return {weights.growth, factor * weights.stage, factor * weights.first, factor * weights.middle,
          factor * weights.last};
}

// Multiplies each mode of a block by a matrix of its own.
template <class Block, bool InShared>
class ModeFactors {
  using Modes = BlockModes<Block>;
  // In a paired block, each odd column is the one before it times i.
  static constexpr int kStride = Block::kPaired ? 2 : 1;
  static constexpr int kColumns = Block::kSize / kStride;
  using Cells =
      Column<Chosen<Block::kComplex, Mode, Real>, kFactorEntries * Block::kSize * kColumns, InShared>;

 public:
  using Shared = typename Cells::Shared;
  // Whether set() may be called from a rolled loop.
  static constexpr bool kInMemory = InShared || kManyFields;

  GS_FN explicit ModeFactors(Shared& shared) : cells_(shared) {}

  GS_FN void set(int lane, int entry, const BlockMatrix<Block>& matrix) {
    BlockMatrix<Block>::each_cell([&](int i, int j) GS_INLINE {
      if (j % kStride == 0) cells_(lane, place(entry, i, j)) = rounded(matrix(i, j));
    });
  }

  GS_FN Modes times(int lane, int slot, const Modes& modes) { return apply<false>(modes, lane, slot, modes); }
  GS_FN Modes add_times(const Modes& base, int lane, int slot, const Modes& modes) {
    return apply<true>(base, lane, slot, modes);
  }

  // Adds the product to the modes themselves. Added by itself, the tiny real part of a rotation would be
  // rounded the same way at every step.
  GS_FN Modes grow(int lane, int slot, const Modes& modes) {
    if constexpr ((Block::kComplex || Block::kSize > 1) && sizeof(Scalar) == sizeof(float)) {
      return modes + times(lane, slot, modes);
    } else {
      return add_times(modes, lane, slot, modes);
    }
  }

 private:
  GS_FN static int place(int entry, int i, int j) {
    return (entry * Block::kSize + i) * kColumns + j / kStride;
  }

  GS_FN static Real rounded(Wide factor) { return as<Real>(factor); }
  GS_FN static Mode rounded(Complex<Wide> factor) { return {as<Real>(factor.re), as<Real>(factor.im)}; }

  template <bool Adds>
  GS_FN Modes apply(Modes result, int lane, int slot, const Modes& modes) {
    repeat<Block::kSize * Block::kSize, BlockMatrix<Block>::kInRegisters>([&](int n) GS_INLINE {
      const int i = n / Block::kSize;
      const int j = n % Block::kSize;
      const bool turned = j % kStride == 1;
      const int row = turned ? i ^ 1 : i;
      const auto a = cells_(lane, place(slot, row, j));
      const auto b = cells_(lane, place(imaginary_entry(slot), row, j));
      const Mode mode = turned && i % 2 == 0 ? -modes.of_member[j] : modes.of_member[j];
      const bool adds = Adds || j > 0;
      Mode& sum = result.of_member[i];
      if constexpr (Block::kComplex) {
        sum = {(adds ? sum.re + a.re * mode.re : a.re * mode.re) - a.im * mode.im,
               (adds ? sum.im + b.re * mode.im : b.re * mode.im) + a.im * mode.re};
      } else {
        sum = {adds ? sum.re + a * mode.re : a * mode.re, adds ? sum.im + b * mode.im : b * mode.im};
      }
    });
    return result;
  }

  Cells cells_;
};

// Fills tables: take(lane, entry, weights). A rolled loop compiles much faster, but cannot fill registers.
template <class Block, bool InMemory, class Take>
GS_FN void tabulate_weights(FourierSpace& space, Wide step, const Take& take) {
  team::local([&](int lane) GS_INLINE {
    EtdWeights<BlockMatrix<Block>> all[InMemory ? 1 : kFactorEntries];
    repeat<kFactorEntries, false>([&](int entry) GS_INLINE {
      all[InMemory ? 0 : entry] = block_weights<Block>(space, lane, entry, step);
      if constexpr (InMemory) take(lane, entry, all[0]);
    });
    if constexpr (!InMemory)
      repeat<kFactorEntries>([&](int entry) GS_INLINE { take(lane, entry, all[entry]); });
  });
}

template <class Block>
GS_FN BlockModes<Block> state_of(const FourierSpace& space, int lane, int slot) {
  return BlockModes<Block>::gather([&](int field)
                                       GS_INLINE { return mode_in(space.state[field], lane, slot); });
}

// Sets each mode of a block's state to give(slot).
template <class Give>
GS_FN void set_modes(FourierSpace& space, int lane, const Give& give) {
  repeat<fft::kModes, !kManyFields>([&](int slot) GS_INLINE {
    give(slot).scatter([&](int field, Mode mode)
                           GS_INLINE { set_mode(space.state[field], lane, slot, mode); });
  });
}

// A scheme that holds a Part<Block> for each block. A part has a Shared of its own, and prepare(space, step).
template <class Field, template <class> class Part, class... Blocks>
class BlockScheme {
  struct Parts : Part<Blocks>... {};

 public:
  struct Shared : Part<Blocks>::Shared... {
    FourierSpace::Shared space;
  };

  GS_FN BlockScheme(Shared& shared, const Arguments& arguments, int pack)
      : space(shared.space, arguments, pack), parts_{Part<Blocks>(shared)...} {}

  Field space;

  GS_FN void prepare(Wide step) { (part<Blocks>().prepare(space, step), ...); }

 protected:
  template <class Block>
  GS_FN Part<Block>& part() {
    return parts_;
  }

 private:
  Parts parts_;
};

}  // namespace gs

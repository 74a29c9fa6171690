#include "integrate/sweep/state_mover.hpp"

#include <cstring>

namespace gpusolve {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

// With a fixed step, no draft outlives a launch.
int lasting_copies(const Problem& problem) { return problem.schedule.tolerance ? gs::kCopies : gs::kDraft; }

std::size_t state_bytes(const Problem& problem, const Plan& plan) {
  return static_cast<std::size_t>(plan.slots()) * problem.fields() * problem.scalar_bytes();
}

std::size_t peak_bytes(const Problem& problem) { return problem.unknowns.size() * problem.scalar_bytes(); }

template <std::size_t Bytes>
void copy_strided(std::byte* to, int to_stride, const std::byte* from, int from_stride, std::size_t bytes) {
  for (std::size_t at = 0; at < bytes; at += Bytes)
    std::memcpy(to + at * to_stride, from + at * from_stride, Bytes);
}

}  // namespace

std::size_t suspended_bytes(const Problem& problem, const Plan& plan) {
  return lasting_copies(problem) * state_bytes(problem, plan) + peak_bytes(problem);
}

std::vector<StateMover::Piece> StateMover::pieces(const gs::Arguments& arguments) {
  const std::size_t width = campaign_.plan.width;
  const std::size_t each = state_bytes(campaign_.problem, campaign_.plan);
  const std::size_t room = std::max(kPieceBytes, width * each);
  if (!staging_) staging_ = device_.allocate_staging(room);
  std::vector<Piece> pieces;
  std::size_t offset = 0;
  const std::size_t slots = arguments.runs;
  const auto cut = [&](void* array, std::size_t run_bytes) {
    const std::size_t most = room / (width * run_bytes) * width;
    for (std::size_t first = 0; first < slots; first += most) {
      pieces.push_back({static_cast<std::byte*>(array) + first * run_bytes, first,
                        std::min(most, slots - first), run_bytes, offset});
    }
    offset += run_bytes;
  };
  for (int copy = 0; copy < lasting_copies(campaign_.problem); ++copy)
    cut(static_cast<std::byte*>(arguments.states) + copy * slots * each, each);
  cut(arguments.peaks, peak_bytes(campaign_.problem));
  return pieces;
}

std::byte* StateMover::staged(const Piece& piece, std::size_t slot) const {
  const std::size_t in_pack = slot % campaign_.plan.width;
  return staging_.get() + (slot - in_pack) * piece.run_bytes + in_pack * campaign_.problem.scalar_bytes();
}

void StateMover::copy_run(std::byte* to, int to_stride, const std::byte* from, int from_stride,
                          std::size_t bytes) const {
  if (to_stride == from_stride) {
    std::memcpy(to, from, bytes);
  } else {
    (campaign_.problem.single ? copy_strided<4> : copy_strided<8>)(to, to_stride, from, from_stride, bytes);
  }
}

void StateMover::download(const gs::Arguments& arguments, std::span<std::byte* const> values) {
  for (const Piece& piece : pieces(arguments)) {
    const auto wanted = values.subspan(piece.first_slot, piece.slots);
    if (std::ranges::count(wanted, nullptr) == std::ssize(wanted)) continue;
    campaign_.clocks.transfer.time(
        [&] { device_.download(staging_.get(), piece.memory, piece.slots * piece.run_bytes); });
    for (std::size_t slot = 0; slot < piece.slots; ++slot) {
      if (wanted[slot] != nullptr)
        copy_run(wanted[slot] + piece.offset, 1, staged(piece, slot), campaign_.plan.width, piece.run_bytes);
    }
  }
}

void StateMover::upload(const gs::Arguments& arguments, std::span<const std::byte* const> values) {
  for (const Piece& piece : pieces(arguments)) {
    for (std::size_t slot = 0; slot < piece.slots; ++slot) {
      copy_run(staged(piece, slot), campaign_.plan.width, values[piece.first_slot + slot] + piece.offset, 1,
               piece.run_bytes);
    }
    campaign_.clocks.transfer.time(
        [&] { device_.upload(piece.memory, staging_.get(), piece.slots * piece.run_bytes); });
  }
}

}  // namespace gpusolve

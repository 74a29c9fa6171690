// Copies the states of runs off a device and back. On the host a run's values stand alone, whatever runs
// shared its pack.
#pragma once

#include "integrate/sweep/campaign.hpp"

namespace gpusolve {

// Of SuspendedRun::values.
std::size_t suspended_bytes(const Problem& problem, const Plan& plan);

class StateMover {
 public:
  StateMover(Campaign& campaign, Device& device) : campaign_(campaign), device_(device) {}

  // For each slot of the batch, where its values go, or null.
  void download(const gs::Arguments& arguments, std::span<std::byte* const> values);
  // For each slot of the batch, its values.
  void upload(const gs::Arguments& arguments, std::span<const std::byte* const> values);

 private:
  // Some whole packs of one array on the device.
  struct Piece {
    std::byte* memory;
    std::size_t first_slot, slots;
    std::size_t run_bytes, offset;  // in a run's values
  };

  std::vector<Piece> pieces(const gs::Arguments& arguments);
  std::byte* staged(const Piece& piece, std::size_t slot) const;
  void copy_run(std::byte* to, int to_stride, const std::byte* from, int from_stride,
                std::size_t bytes) const;

  Campaign& campaign_;
  Device& device_;
  Memory staging_;
};

}  // namespace gpusolve

#include "integrate/sweep/rows.hpp"

#include <algorithm>

namespace gpusolve {

Rows::Rows(std::span<const long long> places) {
  for (const long long place : places) add(place);
}

void Rows::add(long long place, std::size_t skipped) {
  const auto at = static_cast<std::size_t>(place);
  if (stretches_.empty() || stretches_.back().first_place + stretches_.back().slots != at ||
      stretches_.back().skipped != skipped) {
    stretches_.push_back({slots_, 0, at, skipped});
  }
  ++stretches_.back().slots;
  ++slots_;
}

std::vector<Fragment> Rows::fragments(std::size_t value_bytes, std::size_t start,
                                      std::span<const std::byte> piece) const {
  const std::size_t row_bytes = shape_.outputs * value_bytes;
  const std::size_t end = start + piece.size();
  std::vector<Fragment> fragments;
  auto stretch = std::prev(std::ranges::upper_bound(stretches_, start / row_bytes, {}, &Stretch::first_slot));
  for (; stretch != stretches_.end() && stretch->first_slot * row_bytes < end; ++stretch) {
    const bool seamless = stretch->skipped == 0 && shape_.known == shape_.all_outputs;
    const std::size_t rows_at_once = seamless ? stretch->slots : 1;
    for (std::size_t slot = seamless ? stretch->first_slot : std::max(stretch->first_slot, start / row_bytes);
         slot < stretch->first_slot + stretch->slots && slot * row_bytes < end; slot += rows_at_once) {
      const std::size_t from = std::max(start, slot * row_bytes + stretch->skipped * value_bytes);
      const std::size_t to = std::min(end, slot * row_bytes + rows_at_once * shape_.known * value_bytes);
      if (from >= to) continue;
      const std::size_t place = stretch->first_place + slot - stretch->first_slot;
      fragments.push_back(
          {(place * shape_.all_outputs + shape_.first_output) * value_bytes + from - slot * row_bytes,
           piece.subspan(from - start, to - from)});
    }
  }
  return fragments;
}

}  // namespace gpusolve

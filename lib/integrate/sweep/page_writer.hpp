// Copies a worker's pages from the device into the result file, in order, while the next one is computed.
#pragma once

#include <array>
#include <future>

#include "integrate/sweep/batch.hpp"
#include "integrate/sweep/rows.hpp"

namespace gpusolve {

class PageWriter {
 public:
  PageWriter(Campaign& campaign, const Station& station);
  PageWriter(const PageWriter&) = delete;
  PageWriter& operator=(const PageWriter&) = delete;
  ~PageWriter();

  // Memory that no copy is reading.
  PageMemory free_memory(const PageRange& page, const Batch& batch);
  // Starts to write what the batch has put there.
  void write(const PageRange& page, const PageMemory& memory, const Batch& batch);
  // Gives the runs back to the queue, once their pages are written.
  void settle(Departure departure);

 private:
  // One variable of a page.
  struct Source {
    std::string variable;
    const std::byte* values;
    std::size_t value_bytes;
    std::shared_ptr<const Rows> rows;
  };
  struct Buffer {
    Memory memory;
    std::shared_future<void> read;
  };

  Buffer& buffer_for(const PageRange& page) { return buffers_[page.final ? 2 : turn_]; }
  std::shared_ptr<const Rows> rows_of(const PageRange& page, const Batch& batch, OutputRange range,
                                      int all_outputs, int gs::Output::*kind) const;
  void copy(const std::vector<Source>& sources, std::size_t copier);
  void enqueue(std::function<void()> task);

  Campaign& campaign_;
  const Station& station_;
  std::size_t piece_bytes_, copiers_;
  std::array<Buffer, 3> buffers_;
  Memory staging_;
  int turn_ = 0;
  std::shared_future<void> last_task_;
  std::atomic<bool> failed_ = false;
};

}  // namespace gpusolve

// Copies pages from the device into the result file, while the next one is computed.
#pragma once

#include <array>
#include <future>

#include "integrate/sweep/batch.hpp"
#include "io/result_file.hpp"

namespace gpusolve {

class PageWriter {
 public:
  PageWriter(const Campaign& campaign, const ResultFile& file);

  // Memory that no copy is reading.
  PageMemory free_memory(const PageRange& page, const Batch& batch);
  // Starts to write what the batch has put there.
  void write(const PageRange& page, const PageMemory& memory, const Batch& batch);
  // Waits for the last page, and adds the time that all have taken.
  void finish(Timing& timing);

 private:
  // One variable of a page: a row for each run, packed on the device and `stride` apart in the file.
  struct Rows {
    std::string variable;
    const std::byte* source;
    std::size_t count, bytes, offset, stride;
  };
  struct Seconds {
    double transfer = 0, write = 0;
  };

  Seconds copy(const std::vector<Rows>& variables, std::size_t copier);
  void wait();

  const Campaign& campaign_;
  const ResultFile& file_;
  std::size_t piece_bytes_, copiers_;
  std::array<Memory, 2> pages_;
  Memory staging_;
  int turn_ = 0;
  Seconds seconds_;
  std::vector<std::future<Seconds>> copies_;  // last, so that they end before what they use does
};

}  // namespace gpusolve

// Keeps a second process from a result, on file systems without locks and across machines. The lock is the
// folder PATH.lock, with one file that is named after its holder. A folder can be renamed only onto none or
// an empty one, so of several contenders one wins.
#pragma once

#include <condition_variable>
#include <filesystem>
#include <mutex>
#include <thread>

namespace gpusolve {

class OutputLock {
 public:
  // A holder on this machine is looked up. One elsewhere is dead if it gives no sign for `patience` seconds.
  explicit OutputLock(const std::filesystem::path& result, double patience = 15);
  OutputLock(const OutputLock&) = delete;
  OutputLock& operator=(const OutputLock&) = delete;
  ~OutputLock();

  // Fails if another process has taken this one for dead.
  void check_held() const;

 private:
  bool try_to_take() const;
  bool is_alive(const std::filesystem::path& token) const;
  void give_signs();

  std::filesystem::path result_, folder_;
  std::string name_;
  double patience_;
  std::mutex mutex_;
  std::condition_variable released_;
  bool releasing_ = false;
  std::thread signs_;
};

}  // namespace gpusolve

// The ways in which a command ends early. Each has its own exit code.
#pragma once

#include <fmt/format.h>

#include <stdexcept>
#include <utility>

namespace gpusolve {

enum ExitCode {
  kExitDone = 0,
  kExitMachineFailed = 1,
  kExitRefused = 2,
  kExitRunsFailed = 3,
  kExitSignal = 128
};

class Error : public std::runtime_error {
 public:
  Error(int exit_code, const std::string& message) : std::runtime_error(message), exit_code_(exit_code) {}
  int exit_code() const { return exit_code_; }

 private:
  int exit_code_;
};

template <int Code>
class ErrorWithCode : public Error {
 public:
  template <class... Values>
  explicit ErrorWithCode(fmt::format_string<Values...> message, Values&&... values)
      : Error(Code, fmt::format(message, std::forward<Values>(values)...)) {}
};

// The job or the command line is at fault, and nothing has been written.
using Refusal = ErrorWithCode<kExitRefused>;
// The disk, the device or the compiler is at fault.
using MachineFailure = ErrorWithCode<kExitMachineFailed>;

// Returns work(), and puts `place` before the message of any refusal from it.
template <class Work>
auto at_place(std::string_view place, Work work) {
  try {
    return work();
  } catch (const Refusal& refusal) {
    throw Refusal("{}: {}", place, refusal.what());
  }
}

}  // namespace gpusolve

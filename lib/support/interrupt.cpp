#include "support/interrupt.hpp"

#include <atomic>
#include <csignal>
#include <cstring>

#include "support/errors.hpp"

namespace gpusolve {
namespace {

std::atomic<int> caught_signal = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESTART;
  for (const int signal : {SIGINT, SIGTERM, SIGUSR1, SIGHUP}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    // nohup asks for a signal to be ignored.
    if (signal != SIGHUP || before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);
  }
  // A limit on file size then fails a write, and a closed pipe does not cost the result.
  std::signal(SIGXFSZ, SIG_IGN);
  std::signal(SIGPIPE, SIG_IGN);
}

bool is_interrupted() { return caught_signal != 0; }

void stop_if_interrupted() {
  if (const int signal = caught_signal; signal != 0)
    throw Error(kExitSignal + signal, fmt::format("stopped by a signal ({})", strsignal(signal)));
}

}  // namespace gpusolve

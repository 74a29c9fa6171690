#include "harness/child.hpp"

#include <spawn.h>

#include <csignal>
#include <thread>

namespace gpusolve::testing {

Child::Child(const Workspace& space, const std::string& command, const std::string& log) {
  std::string shell = "sh";
  std::string flag = "-c";
  std::string script = fmt::format("{} && exec env {} >{} 2>&1", space.prologue(), command, log);
  char* arguments[] = {shell.data(), flag.data(), script.data(), nullptr};
  REQUIRE(posix_spawnp(&process_, "sh", nullptr, nullptr, arguments, environ) == 0);
}

Child::~Child() {
  send(SIGKILL);
  if (code_ < 0) waitpid(process_, nullptr, 0);
}

void Child::send(int signal) const {
  if (code_ < 0) kill(process_, signal);
}

bool Child::has_ended() {
  if (int status = 0; code_ < 0 && waitpid(process_, &status, WNOHANG) == process_)
    code_ = WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
  return code_ >= 0;
}

int Child::wait() {
  wait_until([&] { return has_ended(); });
  return code_;
}

void pause_for(double seconds) { std::this_thread::sleep_for(std::chrono::duration<double>(seconds)); }

void wait_until(const std::function<bool()>& condition) {
  for (const Stopwatch watch; !condition(); pause_for(0.002)) {
    if (watch.seconds() > 600) FAIL("waited in vain");
  }
}

}  // namespace gpusolve::testing

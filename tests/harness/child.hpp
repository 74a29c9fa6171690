// The program, running in the background.
#pragma once

#include <functional>

#include "harness/command.hpp"

namespace gpusolve::testing {

class Child {
 public:
  // `command` is as for Workspace::shell(), and must be one command. What it prints goes to the file `log`.
  Child(const Workspace& space, const std::string& command, const std::string& log = ".log");
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child();

  void send(int signal) const;
  bool has_ended();
  // The exit code, or 128 + the signal that killed it.
  int wait();

 private:
  pid_t process_;
  int code_ = -1;
};

void pause_for(double seconds);
// Fails the test if that takes minutes.
void wait_until(const std::function<bool()>& condition);

}  // namespace gpusolve::testing

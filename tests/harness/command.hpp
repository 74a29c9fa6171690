// Runs the program, which $GPUSOLVE names, in a folder of its own.
#pragma once

#include <sys/wait.h>

#include "harness/solve.hpp"
#include "support/scratch_folder.hpp"

namespace gpusolve::testing {

struct Ending {
  int code;
  std::string out, error;
};

class Workspace {
 public:
  explicit Workspace(const Job& job = heat_job()) { write("job.json", job.document().text()); }

  std::filesystem::path path(const std::string& name) const { return folder_.path() / name; }
  bool has(const std::string& name) const { return std::filesystem::exists(path(name)); }
  std::string read(const std::string& name) const { return read_file(path(name)).value_or(""); }
  void write(const std::string& name, const std::string& text) const {
    REQUIRE(write_file(path(name), text));
  }

  // In a script, $G is the program on the device under test, and $FAULTY sets it up with file_faults.cpp.
  std::string prologue() const {
    return fmt::format(
        R"(cd '{}' && export LC_ALL=C && G="$GPUSOLVE --device {}" && FAULTY="LD_PRELOAD=${{GPUSOLVE%/*}}/libfile_faults.so")",
        folder_.path().string(), device_name());
  }

  Ending shell(const std::string& script) const {
    const std::string whole = fmt::format("{} && ({}) >.out 2>.error", prologue(), script);
    const int status = std::system(whole.c_str());
    return {WEXITSTATUS(status), read(".out"), read(".error")};
  }

 private:
  ScratchFolder folder_;
};

}  // namespace gpusolve::testing

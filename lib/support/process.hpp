// Other programs, started without a shell.
#pragma once

#include <string>
#include <vector>

namespace gpusolve {

using Command = std::vector<std::string>;

struct Finished {
  bool succeeded;
  std::string printed;  // to standard output and standard error
};

// `advice` ends the message if the program cannot be started. A signal to this process ends that one too.
Finished run_program(Command command, std::string_view advice);

// As one would type it into a shell.
std::string shell_text(const Command& command);

}  // namespace gpusolve

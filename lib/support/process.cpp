#include "support/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {
namespace {

constexpr int kPollMilliseconds = 20;

pid_t spawn(Command& command, Descriptor output, std::string_view advice) {
  std::vector<char*> arguments;
  arguments.reserve(command.size() + 1);
  for (std::string& argument : command) arguments.push_back(argument.data());
  arguments.push_back(nullptr);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  for (const int stream : {STDOUT_FILENO, STDERR_FILENO})
    posix_spawn_file_actions_adddup2(&actions, output.number(), stream);
  pid_t child = 0;
  const int failure = posix_spawnp(&child, arguments[0], &actions, nullptr, arguments.data(), environ);
  posix_spawn_file_actions_destroy(&actions);
  if (failure != 0) {
    throw MachineFailure("'{}' did not start: {}. {}", command[0], std::generic_category().message(failure),
                         advice);
  }
  return child;
}

std::string read_until_interrupted(int descriptor) {
  std::string bytes;
  std::array<char, 65536> piece{};
  for (pollfd watched = {descriptor, POLLIN, 0}; !is_interrupted();) {
    if (poll(&watched, 1, kPollMilliseconds) <= 0) continue;
    const ssize_t count = read(descriptor, piece.data(), piece.size());
    if (count <= 0) break;
    bytes.append(piece.data(), count);
  }
  return bytes;
}

bool needs_no_quotes(unsigned char letter) {
  return std::isalnum(letter) != 0 || std::string_view("%+,-./:=@_").find(letter) != std::string::npos;
}

}  // namespace

Finished run_program(Command command, std::string_view advice) {
  int ends[2] = {};
  if (pipe2(ends, O_CLOEXEC) != 0)
    throw MachineFailure("cannot start '{}': {}", command[0], system_error_text());
  const Descriptor reading(ends[0]);
  const pid_t child = spawn(command, Descriptor(ends[1]), advice);
  std::string printed = read_until_interrupted(reading.number());
  if (is_interrupted()) kill(child, SIGTERM);
  int status = 0;
  waitpid(child, &status, 0);
  stop_if_interrupted();
  return {status == 0, std::move(printed)};
}

std::string shell_text(const Command& command) {
  std::string text;
  for (const std::string& word : command) {
    const std::string_view quote = !word.empty() && std::ranges::all_of(word, needs_no_quotes) ? "" : "'";
    text.append(text.empty() ? "" : " ").append(quote);
    for (const char letter : word) text += letter == '\'' ? R"('\'')" : std::string(1, letter);
    text += quote;
  }
  return text;
}

}  // namespace gpusolve

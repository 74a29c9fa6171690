#include "support/console.hpp"

#include <fcntl.h>

#include <algorithm>

#include "harness/solve.hpp"
#include "support/scratch_folder.hpp"

using namespace gpusolve;

TEST_SUITE_BEGIN("host");

TEST_CASE("a log gets few lines of progress, with the time left") {
  const ScratchFolder folder;
  std::FILE* log = std::fopen((folder.path() / "log").c_str(), "w");
  {
    Console console(false, log);
    for (int second = 1; second < 3600; ++second) console.show_progress(second / 3600.0, second);
  }
  std::fclose(log);
  const std::string text = *read_file(folder.path() / "log");
  CHECK(text.starts_with("gpusolve: 0%, 59 min 55 s left\n"));
  CHECK(std::ranges::count(text, '\n') < 25);
  CHECK(std::ranges::count(text, '\r') == 0);
}

TEST_CASE("a terminal gets a bar, which is cleared at the end") {
  const Descriptor terminal(posix_openpt(O_RDWR | O_NOCTTY));
  REQUIRE(unlockpt(terminal.number()) == 0);
  std::FILE* screen = fdopen(open(ptsname(terminal.number()), O_WRONLY | O_NOCTTY), "w");
  Console(false, screen).show_progress(0.5, 70);
  const std::string expected = "\r[###############               ] 50%, 1 min 10 s left\033[K\r\033[K";
  CHECK(read_all(terminal.number(), expected.size() - 1).value_or("") == expected);
  std::fclose(screen);
}

TEST_SUITE_END();

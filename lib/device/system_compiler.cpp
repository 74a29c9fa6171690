#include "device/system_compiler.hpp"

#include <fmt/ranges.h>

#include <cstdlib>
#include <fstream>

#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/process.hpp"
#include "support/scratch_folder.hpp"

namespace gpusolve {
namespace {

// No -ffast-math: it would hide NaN. Without errno, the C library's vector functions can be used.
constexpr const char* kFlags[] = {"-std=c++20",
                                  "-O2",
                                  "-ftree-vectorize",
                                  "-fno-math-errno",
                                  "-ffp-contract=fast",
                                  "-fPIC",
                                  "-fstack-usage",
                                  "-w",
#ifdef __x86_64__
                                  "-march=native",
                                  "-mprefer-vector-width=512",
#else
                                  "-mcpu=native",
#endif
                                  "-x",
                                  "c++"};

constexpr int kStackDigits = 20;

// Returns what the compiler printed.
std::string run(Command command, const Command& more) {
  command.insert(command.end(), more.begin(), more.end());
  Finished compiler =
      run_program(command, "The CPU needs a C++ compiler: install g++, or name one in GPUSOLVE_CXX");
  if (!compiler.succeeded)
    throw MachineFailure("the compiler '{}' failed:\n{:.4000}", command[0], compiler.printed);
  return std::move(compiler.printed);
}

// 0 if the macro is not defined.
int macro_value(const std::string& macros, std::string_view name) {
  const std::string start = fmt::format("#define {} ", name);
  const std::size_t place = macros.find(start);
  return place == std::string::npos ? 0 : std::stoi(macros.substr(place + start.size()));
}

// From the lines "function, tab, bytes, tab, kind" that -fstack-usage writes. Compilers name the file
// differently.
std::size_t sum_of_frames(const std::filesystem::path& folder) {
  std::size_t bytes = 0;
  for (const std::filesystem::path& path : std::filesystem::directory_iterator(folder)) {
    std::ifstream usage(path);
    for (std::string line; path.extension() == ".su" && std::getline(usage, line);)
      bytes += std::stoull(line.substr(line.find('\t')));
  }
  return bytes;
}

}  // namespace

SystemCompiler::SystemCompiler() {
  const char* chosen = std::getenv("GPUSOLVE_CXX");
  command_.emplace_back(chosen != nullptr ? chosen : "c++");
  command_.insert(command_.end(), std::begin(kFlags), std::end(kFlags));
  // The C library's version decides which vector functions there are.
  const std::string macros = run(command_, {"-E", "-dM", "-include", "features.h", "/dev/null"});
  // GCC otherwise copies a struct of vectors in halves, and the load that follows stalls: a transform
  // takes 2.5 times as long.
  if (macro_value(macros, "__x86_64__") == 1 && macro_value(macros, "__GNUC__") >= 12)
    command_.insert(command_.end(), {"-mmove-max=512", "-mstore-max=512"});
  identity_ = fmt::format("{}\n{}", fmt::join(command_, " "), macros);
}

int SystemCompiler::vector_bytes() const {
  return macro_value(identity_, "__AVX512F__") == 1 ? 64 : macro_value(identity_, "__AVX__") == 1 ? 32 : 16;
}

std::string SystemCompiler::compile(const std::string& source) const {
  const ScratchFolder folder;
  const std::string input = folder.path() / "kernel.cpp";
  const std::string output = folder.path() / "kernel.so";
  if (!write_file(input, source)) throw MachineFailure("cannot write {}: {}", input, system_error_text());
  run(command_, {input, "-shared", "-o", output});
  const std::optional<std::string> library = read_file(output);
  if (!library) throw MachineFailure("cannot read {}: {}", output, system_error_text());
  // The loader ignores what follows a library.
  return fmt::format("{}{:0{}}", *library, sum_of_frames(folder.path()), kStackDigits);
}

std::size_t SystemCompiler::stack_bytes(const std::string& library) {
  return std::stoull(library.substr(library.size() - kStackDigits));
}

}  // namespace gpusolve

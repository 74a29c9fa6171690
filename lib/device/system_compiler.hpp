// The machine's C++ compiler, which builds the CPU's kernels: $GPUSOLVE_CXX, or c++.
#pragma once

#include <string>
#include <vector>

namespace gpusolve {

class SystemCompiler {
 public:
  // Fails if there is no such compiler.
  SystemCompiler();

  // The flags, the compiler's version and the processor features that it will use.
  const std::string& identity() const { return identity_; }
  int vector_bytes() const;

  // The bytes of a shared library.
  std::string compile(const std::string& source) const;
  // The most stack that a call into such a library takes.
  static std::size_t stack_bytes(const std::string& library);

 private:
  std::vector<std::string> command_;
  std::string identity_;
};

}  // namespace gpusolve

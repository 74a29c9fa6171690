#pragma once

#include <dlfcn.h>

#include <string>

#include "support/errors.hpp"

namespace gpusolve {

// A library that is loaded only when needed, so that the program starts without it.
class SharedLibrary {
 public:
  SharedLibrary(const std::string& name, const char* purpose)
      : handle_(dlopen(name.c_str(), RTLD_LAZY | RTLD_LOCAL)) {
    if (handle_ == nullptr) throw MachineFailure("{} did not load ({})", purpose, dlerror());
  }

  template <class Function>
  Function* find(const char* symbol) const {
    void* address = dlsym(handle_, symbol);
    if (address == nullptr) throw MachineFailure("{}", dlerror());
    return reinterpret_cast<Function*>(address);
  }

  void unload() { dlclose(handle_); }

 private:
  void* handle_;
};

}  // namespace gpusolve

// A member that points to the function of this name in `library`. Headers may rename it to a later version.
#define GPUSOLVE_SYMBOL_TEXT(name) #name
#define GPUSOLVE_LOADED(member, name) \
  decltype(&(name)) member = library.find<decltype(name)>(GPUSOLVE_SYMBOL_TEXT(name))

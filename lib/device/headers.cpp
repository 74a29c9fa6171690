#include "device/headers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace gpusolve {
namespace {

void append(std::string& whole, std::string_view name, std::string_view text,
            std::set<std::string_view>& included) {
  constexpr std::string_view kInclude = "#include \"";
  whole += fmt::format("#line 1 \"{}\"\n", name);
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find('\n'));
    text.remove_prefix(std::min(text.size(), line.size() + 1));
    if (line.starts_with(kInclude)) {
      const std::string_view header = line.substr(kInclude.size(), line.rfind('"') - kInclude.size());
      if (included.insert(header).second) append(whole, header, embedded_headers().at(header), included);
      whole += fmt::format("#line {} \"{}\"", number + 1, name);
    } else if (line != "#pragma once") {
      whole += line;
    }
    whole += '\n';
  }
}

}  // namespace

std::string with_headers(std::string_view source) {
  std::string whole;
  std::set<std::string_view> included;
  append(whole, "generated", source, included);
  return whole;
}

}  // namespace gpusolve

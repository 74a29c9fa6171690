// The headers of kernels/, which the build embeds in the program.
#pragma once

#include <map>
#include <string>
#include <string_view>

namespace gpusolve {

// From a path within kernels/ to the text.
const std::map<std::string_view, std::string_view>& embedded_headers();

// The source with each #include ".." replaced by the header, so that it stands alone and can key a cache.
std::string with_headers(std::string_view source);

}  // namespace gpusolve

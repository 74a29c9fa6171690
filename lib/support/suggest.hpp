#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpusolve {

// " Did you mean 'x'?" for the known name nearest to a mistyped one; empty if none is near.
std::string suggestion(std::string_view typed, const std::vector<std::string>& known);

}  // namespace gpusolve

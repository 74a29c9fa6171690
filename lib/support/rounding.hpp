#pragma once

namespace gpusolve {

constexpr long long divide_up(long long count, long long part) { return (count + part - 1) / part; }
constexpr long long round_up(long long count, long long unit) { return divide_up(count, unit) * unit; }

}  // namespace gpusolve

// One array from a file of any format that users have.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "io/arrays/array.hpp"

namespace gpusolve {

struct RawLayout {
  NumberType type = NumberType::kDouble;
  std::vector<long long> shape = {-1};  // -1 stands for what the file's size leaves
  long long offset = 0;
  bool complex = false;
};

enum class Axes { kMatlab, kNumpy };

struct ArrayRequest {
  std::filesystem::path file;
  std::optional<std::string> name = {};
  std::optional<Axes> axes = {};          // of HDF5
  std::optional<char> decimal_mark = {};  // of delimited text
  std::optional<RawLayout> raw = {};
  // Of a field in one of gpusolve's results, only the last frame is wanted: points x runs.
  bool last_frame = false;
};

// The format is told by the content. A refusal names the file, the line or variable, and the cause.
Array read_array(const ArrayRequest& request);

}  // namespace gpusolve

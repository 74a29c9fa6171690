// An array from a file as expressions use it: a matrix of finite doubles.
#pragma once

#include <memory>

#include "io/arrays/array.hpp"

namespace gpusolve {

struct Columns {
  int rows, columns;  // a row has become a column
  // The real parts, and the imaginary ones if it is complex.
  std::vector<std::shared_ptr<const Buffer<double>>> parts;
  bool axes_are_guessed;
  std::string source;  // the job's key and the file, for messages

  bool is_complex() const { return parts.size() == 2; }
  std::string shape() const { return shape_text({rows, columns}); }
  [[noreturn]] void refuse(std::string_view cause) const;
};

Columns as_columns(const DenseArray& array, const std::string& source);

}  // namespace gpusolve

// One line of delimited text: its cells, and the numbers in them.
#pragma once

#include <complex>
#include <optional>
#include <string_view>
#include <vector>

namespace gpusolve {

using Cells = std::vector<std::string_view>;

std::string_view trimmed(std::string_view text);

// Without their quotes and padding, and without empty ones at the end. A space stands for any run of blanks.
Cells split_cells(std::string_view line, char separator);

struct CellValue {
  std::complex<double> number;
  bool complex = false;
};

// Real, or complex as in 1+2i and (1+2j).
std::optional<CellValue> cell_value(std::string_view cell, char decimal_mark);

// #N/A and the like, which are no comments.
bool starts_with_spreadsheet_error(std::string_view text);
// Whether it is more likely a number, damaged or missing, than a name.
bool looks_like_value(std::string_view cell);

}  // namespace gpusolve

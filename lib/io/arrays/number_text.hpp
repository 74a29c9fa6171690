// Numbers as C, Fortran, Matlab and NumPy print them.
#pragma once

#include <charconv>
#include <cstdlib>
#include <string>

namespace gpusolve {

inline bool is_digit(char c) { return c >= '0' && c <= '9'; }

// Returns where the number at `first` ends, or null if there is none.
inline const char* parse_real(const char* first, const char* last, double& value) {
  if (last - first > 1 && first[0] == '+' && first[1] != '-') ++first;
  const auto [end, error] = std::from_chars(first, last, value);
  if (error == std::errc::invalid_argument) return nullptr;
  const bool fortran_exponent = end != last && (*end == 'D' || *end == 'd');
  if (error == std::errc() && !fortran_exponent) return end;

  // strtod also rounds what is out of range to 0 or Inf, as Matlab does.
  std::string text(first, end);
  if (fortran_exponent) {
    text += 'e';
    for (const char* c = end + 1; c != last && (is_digit(*c) || (c == end + 1 && (*c == '+' || *c == '-')));
         ++c)
      text += *c;
  }
  char* stop = nullptr;
  value = std::strtod(text.c_str(), &stop);
  return first + (stop - text.c_str());
}

}  // namespace gpusolve

// Lays out a file that is both HDF5 and MAT 7.3. Every array is contiguous and has its place from the start,
// so its values can then be written by offset, from any thread, without HDF5.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace gpusolve {

enum class Element { kDouble, kSingle, kChar };

constexpr std::size_t size_of(Element element) {
  return element == Element::kDouble ? 8 : element == Element::kSingle ? 4 : 2;
}

struct Variable {
  std::string path;              // "runs/status" is a field of the struct `runs`
  std::vector<long long> shape;  // as Matlab shows it, with two lengths or more, none of them 0
  Element element = Element::kDouble;
  bool complex = false;  // each value is then its real and its imaginary part
  int run_axis = -1;     // the one with a place for each run, if any; all later axes have length 1

  double bytes() const;
  bool operator==(const Variable&) const = default;
};

double bytes_of(const std::vector<Variable>& variables);

// Returns the offset of each variable's values.
std::map<std::string, std::size_t> lay_out_mat_file(const std::filesystem::path& path,
                                                    const std::vector<Variable>& variables);

// Returns the offset of its values.
std::size_t add_to_mat_file(const std::filesystem::path& path, const Variable& variable);

struct Layout {
  std::vector<Variable> variables;
  std::map<std::string, std::size_t> offsets;
};

// Of a file that was laid out here. Refuses one that another program has rearranged.
Layout read_layout(const std::filesystem::path& path);

}  // namespace gpusolve

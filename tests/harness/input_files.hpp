// A folder of files that a test makes, and the arrays in them.
#pragma once

#include "harness/command.hpp"
#include "job/inputs.hpp"

namespace gpusolve::testing {

template <class Number>
std::string bytes_of_numbers(const std::vector<Number>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(Number)};
}

inline Values values_of(const DenseArray& array) {
  const Buffer<double> values = array.doubles();
  return {values.begin(), values.end()};
}

// Such as "2 x 1 complex double [1, 0, 2, -1]".
inline std::string summary_of(const DenseArray& array) {
  return fmt::format("{} {}{} {}", shape_text(array.shape), array.complex ? "complex " : "",
                     number_type_names()[static_cast<int>(array.type)], values_of(array));
}

// Its name has no extension, since the content tells the format.
class InputFile : public Workspace {
 public:
  explicit InputFile(const std::string& bytes = "") { write("input", bytes); }

  // `keys` go beside "file".
  DenseArray array(const std::string& keys = "") const {
    const Document job(fmt::format(R"({{"a": {{"file": "input"{}{}}}}})", keys.empty() ? "" : ", ", keys),
                       "the job", path(""));
    return Inputs(job).read_dense(job.root()["a"]);
  }

  // The array's summary, or the refusal.
  std::string outcome(const std::string& keys = "") const {
    std::string summary;
    const std::string refusal = refusal_of([&] { summary = summary_of(array(keys)); });
    return summary.empty() ? refusal : summary;
  }
  std::string named(const std::string& name) const { return outcome(fmt::format(R"("name": "{}")", name)); }
};

}  // namespace gpusolve::testing

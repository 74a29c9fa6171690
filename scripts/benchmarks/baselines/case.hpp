// The C++ side of a case folder. ../case.py describes its files and what a baseline does with them.
#pragma once

#include <algorithm>
#include <chrono>
#include <cmath>
#include <cstddef>
#include <exception>
#include <filesystem>
#include <fstream>
#include <iostream>
#include <limits>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

namespace bench {

class Case {
 public:
  explicit Case(std::filesystem::path folder) : folder_(std::move(folder)) {}

  template <class T = double>
  std::vector<T> array(const std::string& name) const {
    return read<T>(file(name));
  }

  std::vector<int> indices(const std::string& name) const { return read<int>(folder_ / (name + ".i32")); }

  template <class T = double>
  std::vector<T> in_every_run(const std::string& name) const {
    const std::vector<T> row = array<T>(name);
    std::vector<T> rows(row.size() * count("runs"));
    for (auto next = rows.begin(); next != rows.end();) next = std::copy(row.begin(), row.end(), next);
    return rows;
  }

  std::string scheme() const {
    std::string name;
    std::ifstream(folder_ / "scheme.txt") >> name;
    return name;
  }

  double number(const std::string& name) const { return array(name).at(0); }
  int count(const std::string& name) const { return static_cast<int>(number(name)); }

  void write(const std::string& name, const std::vector<double>& values) const {
    std::ofstream stream(file(name), std::ios::binary);
    stream.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    if (!stream.flush()) throw std::runtime_error("cannot write " + file(name).string());
  }

 private:
  template <class T>
  static std::vector<T> read(const std::filesystem::path& path) {
    std::vector<T> values(std::filesystem::file_size(path) / sizeof(T));
    std::ifstream stream(path, std::ios::binary);
    stream.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    if (!stream) throw std::runtime_error("cannot read " + path.string());
    return values;
  }

  std::filesystem::path file(const std::string& name) const { return folder_ / (name + ".f64"); }

  std::filesystem::path folder_;
};

// A Baseline is built from a Case. advance(chunks) returns when those chunks are done, and fields()
// returns the values on the grid, run after run.
template <class Baseline>
void answer(const Case& input) {
  const int runs = input.count("runs");
  const int run_values = input.count("run_values");
  if (runs > std::numeric_limits<int>::max() / 2 / run_values) {
    throw std::runtime_error("too many runs for 32-bit indices");
  }
  Baseline baseline(input);
  const auto seconds_per_chunk = [&](int chunks) {
    const auto start = std::chrono::steady_clock::now();
    baseline.advance(chunks);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count() / chunks;
  };

  double estimate = std::numeric_limits<double>::infinity();
  for (int left = input.count("check_chunks"); left > 0; --left) {
    estimate = std::min(estimate, seconds_per_chunk(1));
  }
  const std::vector<double> fields = baseline.fields();
  std::vector<double> checked;
  for (const double run : input.array("checked_runs")) {
    const auto first = fields.begin() + static_cast<std::ptrdiff_t>(run) * run_values;
    checked.insert(checked.end(), first, first + run_values);
  }
  input.write("fields", checked);

  const int chunks = static_cast<int>(std::ceil(input.number("sample_seconds") / estimate));
  std::vector<double> samples(input.count("samples"));
  for (double& seconds : samples) seconds = seconds_per_chunk(chunks);
  std::sort(samples.begin(), samples.end());
  input.write("rate", {runs * input.number("chunk_steps") / samples[samples.size() / 2]});
}

// The whole of a baseline's main(): ../worker.py describes the exchange. An error ends the program, since it
// may have spoilt the GPU's context.
inline int serve(void (*answer_case)(const Case&)) {
  try {
    std::cout << "done" << std::endl;
    for (std::string folder; std::getline(std::cin, folder);) {
      answer_case(Case(folder));
      std::cout << "done" << std::endl;
    }
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace bench

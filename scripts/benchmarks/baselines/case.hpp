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
    std::vector<T> values(std::filesystem::file_size(file(name)) / sizeof(T));
    std::ifstream stream(file(name), std::ios::binary);
    stream.read(reinterpret_cast<char*>(values.data()), values.size() * sizeof(T));
    if (!stream) throw std::runtime_error("cannot read " + file(name).string());
    return values;
  }

  template <class T = double>
  std::vector<T> in_every_run(const std::string& name) const {
    const std::vector<T> row = array<T>(name);
    std::vector<T> rows(row.size() * count("runs"));
    for (auto next = rows.begin(); next != rows.end();) next = std::copy(row.begin(), row.end(), next);
    return rows;
  }

  double number(const std::string& name) const { return array(name).at(0); }
  int count(const std::string& name) const { return static_cast<int>(number(name)); }

  void write(const std::string& name, const std::vector<double>& values) const {
    std::ofstream stream(file(name), std::ios::binary);
    stream.write(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(double));
    if (!stream.flush()) throw std::runtime_error("cannot write " + file(name).string());
  }

 private:
  std::filesystem::path file(const std::string& name) const { return folder_ / (name + ".f64"); }

  std::filesystem::path folder_;
};

// A Baseline is built from a Case. advance(chunks) returns when those chunks are done, and fields()
// returns u as runs x points.
template <class Baseline>
void answer(const Case& input) {
  const int runs = input.count("runs");
  const int points = input.count("points");
  if (runs > std::numeric_limits<int>::max() / 2 / points) {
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
    const auto first = fields.begin() + static_cast<std::ptrdiff_t>(run) * points;
    checked.insert(checked.end(), first, first + points);
  }
  input.write("fields", checked);

  const int chunks = static_cast<int>(std::ceil(input.number("sample_seconds") / estimate));
  std::vector<double> samples(input.count("samples"));
  for (double& seconds : samples) seconds = seconds_per_chunk(chunks);
  std::sort(samples.begin(), samples.end());
  input.write("rate", {runs * input.number("chunk_steps") / samples[samples.size() / 2]});
}

// The whole of a baseline's main(), whose arguments are case folders.
template <class Baseline>
int answer_cases(int argc, char** argv) {
  try {
    for (int argument = 1; argument < argc; ++argument) answer<Baseline>(Case(argv[argument]));
    return 0;
  } catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 1;
  }
}

}  // namespace bench

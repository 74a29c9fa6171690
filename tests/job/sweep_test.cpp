#include <algorithm>
#include <numeric>

#include "core/random.hpp"
#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

struct Table {
  std::map<std::string, Values> columns;
  Values shape;
};

Table table_of(const std::string& parameters, const Names& more = {}) {
  const Problem problem = read_problem(heat_job().with({"parameters=" + parameters}).with(more).document());
  Table table = {{}, problem.sweep.shape()};
  for (const Named& parameter : problem.parameters) {
    RunValues value_of(problem.sweep, {parameter.value.re});
    for (long long run = 0; run < problem.sweep.runs(); ++run)
      table.columns[parameter.name].push_back(value_of(run)[0]);
  }
  return table;
}

Values values_of(const std::string& form) { return table_of("{\"a\": " + form + "}").columns["a"]; }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("each form of a parameter gives Matlab's values") {
  CHECK(values_of("2") == Values{2});
  CHECK(values_of("[2]") == Values{2});
  CHECK(values_of(R"([1, "pi/2"])") == Values{1, pi / 2});
  CHECK(values_of(R"({"from": 1, "to": 0, "count": 5})") == Values{1, 0.75, 0.5, 0.25, 0});
  CHECK(values_of(R"({"from": 1, "to": 3, "count": 1})") == Values{3});
  CHECK(values_of(R"({"from": 0.001, "to": 10, "count": 5, "scale": "LOG"})") ==
        Values{0.001, 0.01, 0.1, 1, 10});
  CHECK(values_of(R"({"from": -1, "to": -100, "count": 3, "scale": "log"})") == Values{-1, -10, -100});
  CHECK(values_of(R"({"from": 0, "to": 0.3, "step": 0.1})") == Values{0, 0.1, 0.2, 0.3});
  CHECK(values_of(R"({"from": 1, "to": 0, "step": -0.375})") == Values{1, 0.625, 0.25});
  CHECK(values_of(R"({"from": 1e8, "to": 100000000.3, "step": 0.1})").size() == 4);
}

TEST_CASE("the first parameter listed varies fastest, whichever is used first") {
  Table table =
      table_of(R"({"b": [1, 2], "a": "b + c + n", "n": 0, "c": {"from": "n", "to": 20, "count": 3}})");
  CHECK(table.columns["a"] == Values{1, 2, 11, 12, 21, 22});
  CHECK(table.shape == Values{2, 3});
  CHECK(table_of(R"({"b": [1, 2], "a": [3, 4]})").columns["a"] == Values{3, 3, 4, 4});
  CHECK(table_of(R"({"a": 1})").shape == Values{1, 1});
}

TEST_CASE("a sweep zips within a group and crosses the groups") {
  const std::string parameters = R"({"a": [1, 2], "b": [3, 4], "c": [5, 6], "d": 7})";
  CHECK(table_of(parameters, {"sweep=zip"}).shape == Values{2, 1});
  Table table = table_of(parameters, {R"(sweep=["c", ["a", "b", "d"]])"});
  CHECK(table.columns["c"] == Values{5, 6, 5, 6});
  CHECK(table.columns["b"] == Values{3, 3, 4, 4});
  CHECK(table_of(parameters, {R"(sweep=[["b", "c"]])"}).columns["a"] == Values{1, 1, 2, 2});
}

TEST_CASE("uniform parameters are zipped, independent, and set by the seed") {
  const std::string parameters =
      R"({"a": {"uniform": [2, 4], "count": 5000}, "b": {"uniform": [-1, 1], "count": 5000}})";
  Table table = table_of(parameters);
  const Values& a = table.columns["a"];
  CHECK(table.shape == Values{5000, 1});
  CHECK(std::ranges::min(a) > 2);
  CHECK(std::ranges::max(a) < 4);
  CHECK(std::accumulate(a.begin(), a.end(), 0.0) / 5000 == doctest::Approx(3).epsilon(0.01));
  CHECK(std::abs(std::inner_product(a.begin(), a.end(), table.columns["b"].begin(), 0.0) / 5000) < 0.1);
  CHECK(table_of(parameters, {"seed=0"}).columns["a"] == a);
  CHECK(table_of(parameters, {"seed=1"}).columns["a"] != a);
}

TEST_CASE("the generator is Philox4x32-10") {
  const gs::Words bits = gs::philox(0, {});
  CHECK(std::vector(bits.word, bits.word + 4) ==
        std::vector{0x6627e8d5U, 0xe169c58dU, 0xbc57ac4cU, 0x9b00dbd8U});
}

TEST_SUITE_END();

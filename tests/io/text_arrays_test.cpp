// Matrix Market, delimited text and raw binary.
#include <random>

#include "harness/input_files.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

void check_outcomes(const Cases& cases, const std::string& start = "", const std::string& keys = "") {
  for (const auto& item : cases) CHECK_CONTAINS(InputFile(start + item.first).outcome(keys), item.second);
}

constexpr const char* kBanner = "%%MatrixMarket matrix ";

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("every form of Matrix Market is read") {
  check_outcomes(
      {{"coordinate real general\n2 3 3\n1 3 5\n2 1 -.5\n1 3 1\n", "2 x 3 double [0, -0.5, 0, 0, 6, 0]"},
       {" COORDINATE Real General\r\n%c\r\n\r\n 2 1 2\r\n\r\n+1\t1 +1.5D+1\r\n2 1 2d-1",
        "2 x 1 double [15, 0.2]"},
       {"coordinate integer symmetric\n2 2 2\n1 1 4\n2 1 7\n", "[4, 7, 7, 0]"},
       {"coordinate pattern symmetric\n2 2 1\n1 2\n", "[0, 1, 1, 0]"},
       {"coordinate real skew-symmetric\n2 2 1\n2 1 3\n", "[0, 3, -3, 0]"},
       {"coordinate complex hermitian\n2 2 2\n1 1 1 0\n2 1 2 3\n",
        "complex double [1, 0, 2, 3, 2, -3, 0, 0]"},
       {"coordinate complex symmetric\n2 2 1\n2 1 2 3\n", "[0, 0, 2, 3, 2, 3, 0, 0]"},
       {"coordinate real general\n1 2 0\n", "1 x 2 double [0, 0]"},
       {"array real general\n1 3\n1e999\n1e-999\nNaN\n", "1 x 3 double [inf, 0, nan]"},
       {"array real symmetric\n2 2\n1\n2\n3\n", "[1, 2, 2, 3]"},
       {"array real skew-symmetric\n3 3\n1\n2\n3\n", "[0, 1, 2, -1, 0, 3, -2, -3, 0]"},
       {"array complex hermitian\n2 2\n1 0\n2 3\n4 0\n", "[1, 0, 2, 3, 2, -3, 4, 0]"}},
      kBanner);
}

TEST_CASE("faulty Matrix Market is refused with its line") {
  check_outcomes(
      {{"coordinate real general\n2 2 2\n1 1 1\n", "input: it is truncated: line 2 announces 2 entries"},
       {"coordinate real general\n2 2 1\n1 1 1\n2 2 1\n", "and there are 2"},
       {"coordinate real general\n9 9 9000000000000\n1 1 1\n", "truncated"},
       {"array real general\n4000000000 4000000000\n1\n", "truncated"},
       {"coordinate real general\n4000000000 2 0\n", "2147483647 rows and columns at most"},
       {"coordinate real general\n100000 100000 0\n", "made full only up to"},
       {"coordinate real general\n0 0 0\n", "empty"},
       {"coordinate real general\n2 2 1\n\n0 1 1\n", "line 4: expected a row from 1 to 2"},
       {"coordinate real general\n2 2 1\n1 1 1,5\n", "line 3: expected ROW COLUMN VALUE, not '1 1 1,5'"},
       {"coordinate real general\n2 2 1\n1 1.5\n", "line 3"},
       {"coordinate real general\n2 2 1\n1 1 1 2\n", "line 3"},
       {"coordinate real general\n2 2 1\n1 1 1d\n", "line 3"},
       {"coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n", "line 3 is above the diagonal and line 4 below"},
       {"coordinate real symmetric\n2 3 0\n", "square"},
       {"coordinate real skew-symmetric\n2 2 1\n1 1 1\n", "zeros on the diagonal"},
       {"coordinate real\n1 1 0\n", "line 1"},
       {"array real general\n", "truncated"}},
      kBanner);
}

TEST_CASE("a Matrix Market file of several pieces keeps its values and its line numbers") {
  constexpr int kSize = 300, kEntries = 90000;
  std::mt19937 random(1);
  Values expected(static_cast<std::size_t>(kSize) * kSize);
  std::string text = fmt::format("{}coordinate real symmetric\n{} {} {}\n", kBanner, kSize, kSize, kEntries);
  for (int n = 0; n < kEntries; ++n) {
    const auto row = random() % kSize, column = random() % (row + 1);
    const double value = static_cast<double>(random() % 4096) / 64;
    expected[row + column * kSize] = expected[column + row * kSize] += value;
    text += fmt::format("{} {} {:.17e}\n\n", row + 1, column + 1, value);
  }
  CHECK(values_of(InputFile(text).array()) == expected);
  text[text.size() - 4] = '?';
  CHECK_CONTAINS(InputFile(text).outcome(), fmt::format("line {}:", 2 * kEntries + 1));
}

TEST_CASE("a table is the same however it was saved") {
  std::mt19937 random(2);
  const auto pick = [&](const Names& choices) { return choices[random() % choices.size()]; };
  for (int trial = 0; trial < 200; ++trial) {
    const std::size_t rows = 1 + random() % 4, columns = 1 + random() % 4;
    const std::string separator = pick({",", ", ", ";", "\t", " ", "   "}), quote = pick({"", "\""});
    const std::string newline = pick({"\n", "\r\n", "\r"}), ending = pick({"", separator}) + newline;
    std::string text = pick({"", "\xEF\xBB\xBF"}) + pick({"", "Results of the second trial" + newline});
    const bool has_header = random() % 2 == 0;
    for (std::size_t column = 0; has_header && column < columns; ++column)
      text += fmt::format("{0}c{1}{0}{2}", quote, column, column + 1 < columns ? separator : ending);
    Values expected(rows * columns);
    for (std::size_t n = 0; n < expected.size(); ++n) {
      if (n % columns == 0)
        text += pick({"", "", newline, "# 1 2" + newline, "% note" + newline, ",," + newline});
      const double value = expected[n / columns + n % columns * rows] = std::normal_distribution()(random);
      text += fmt::format("{0}{1}{0}{2}", quote, value, (n + 1) % columns == 0 ? ending : separator);
    }
    INFO(text);
    const InputFile file(text);
    CHECK(shape_text(file.array().shape) == fmt::format("{} x {}", rows, columns));
    CHECK(values_of(file.array()) == expected);
    expected.resize(rows);
    CHECK(values_of(file.array(has_header ? R"("name": "c0")" : R"("column": 1)")) == expected);
  }
}

TEST_CASE("text has complex numbers, named columns and decimal commas") {
  check_outcomes({{"1+2i,3\n-4i,1e-1-1e+1i\n", "2 x 2 complex double [1, 2, 0, -4, 3, 0, 0.1, -10]"},
                  {" (1.0e+00+2.0e+00j)  (3.0e+00-4.0e+00j)\n", "1 x 2 complex double [1, 2, 3, -4]"},
                  {"a,b\n1,5\n", "1 x 2 double [1, 5]"},
                  {"1 2 # first\n3 4\n", "[1, 3, 2, 4]"}});
  check_outcomes({{"# t y\n0 5\n1 6\n", "2 x 1 double [5, 6]"},
                  {"day,y\nunit,m\n\"May 1, 2020\",5\n2020-05-02,6\n", "2 x 1 double [5, 6]"},
                  {"x,Y\n1,2\n", "no column is called 'y'. The names there are x, Y."},
                  {"y,y\n1,2\n", "several columns"},
                  {"1,2\n", "there is no header"}},
                 "", R"("name": "y")");
  check_outcomes({{"1,5;2\n3;4,25\n", "[1.5, 3, 2, 4.25]"},
                  {"1,5\n2\n", "2 x 1 double [1.5, 2]"},
                  {"1\n1.000\n", "line 2"}},
                 "", R"("decimal": ",")");
  check_outcomes({{"1,5\n2,25\n", "2 x 2 double [1, 2, 5, 25]"}}, "", R"("decimal": ".")");
}

TEST_CASE("text that could be misread is refused with its line") {
  check_outcomes(
      {{"1,5\n2,25\n", "line 1: '1,5' may be one number or two"},
       {"a;b\n1,5;2\n", "line 2, column 1: expected a number, not '1,5'. If the commas are decimal"},
       {"1,5 2,5\n", "If the commas are decimal"},
       {"1\n2,5\n", "If the commas are decimal"},
       {"1.0,2.O\n3,4\n", "line 1: '1.0,2.O' may be a damaged row"},
       {"x\n#N/A\n3\n", "line 2: '#N/A' may be a damaged row"},
       {"about 3\n4\n", "line 1"},
       {"1,2,3\n4,,6\n", "line 2, column 2: expected a number, not an empty cell"},
       {"1\t2\t3\n\t5\t6\n", "line 2, column 1"},
       {"1\n\"\"\n3\n", "line 2"},
       {"1\n(5)\n", "line 2"},
       {"1 2\n3\n", "line 2: expected 2 values"},
       {"x,y\n", "no row of numbers"},
       {std::string("1\0\n\0", 4), "For raw binary, give its \"type\""},
       {"", "the file is empty"}});
}

TEST_CASE("raw binary takes its layout from the job") {
  const InputFile file(bytes_of_numbers<std::int16_t>({9, 1, -2, 3, -4}));
  CHECK(file.outcome(R"("type": "int16")") == "5 x 1 int16 [9, 1, -2, 3, -4]");
  CHECK(file.outcome(R"("type": "int16", "shape": [2, -1], "offset": 2)") == "2 x 2 int16 [1, -2, 3, -4]");
  CHECK(file.outcome(R"("type": "int16", "offset": 2, "complex": true)") ==
        "2 x 1 complex int16 [1, -2, 3, -4]");
  for (const auto& item :
       Cases{{R"("type": "int16", "shape": [2, -1])", "needs a multiple of 4"},
             {R"("type": "int16", "shape": [1e15, 1e15])", "it has 10 bytes"},
             {R"("type": "int8", "shape": [-1, -1])", "a.shape: expected positive lengths"},
             {R"("type": "int8", "offset": 10)", "none follow"},
             {R"("type": "int8", "name": "x")", "a.name: unknown key"},
             {R"("shape": 5)", "a.type: this key is missing"}})
    CHECK_CONTAINS(file.outcome(item.first), item.second);
}

TEST_CASE("the fingerprint follows the values, and kept columns are read once") {
  const InputFile file("1\n2\n");
  const Document job(R"({"a": {"file": "input"}})", "the job", file.path(""));
  const auto fingerprint = [&](const std::string& text) {
    file.write("input", text);
    Inputs inputs(job);
    inputs.read(job.root()["a"]);
    return inputs.fingerprint();
  };
  CHECK(Inputs(job).fingerprint().empty());
  CHECK(fingerprint("1\n2\n") == fingerprint("# again\r\n1.0\r\n2e0"));
  CHECK(fingerprint("1\n2\n") != fingerprint("1\n3\n"));
  CHECK(fingerprint("1\n2\n") != fingerprint("1 2\n"));

  Inputs inputs(job);
  inputs.columns(job.root()["a"]);
  std::filesystem::remove(file.path("input"));
  CHECK(inputs.columns(job.root()["a"]).rows == 2);
  CHECK_CONTAINS(file.outcome(), "input: cannot read it: No such file");
}

TEST_SUITE_END();

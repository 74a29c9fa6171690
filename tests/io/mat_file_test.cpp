// MAT v5 and v7, from files that are put together byte by byte.
#include <zlib.h>

#include "harness/input_files.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

enum Type { kInt8 = 1, kUint8 = 2, kInt32 = 5, kUint32 = 6, kDouble = 9, kMatrix = 14, kCompressed = 15 };
enum Class {
  kCell = 1,
  kStruct = 2,
  kChar = 4,
  kSparse = 5,
  kDoubles = 6,
  kBytes = 9,
  kLogical = 0x200,
  kComplex = 0x800
};

std::string tagged(Type type, const std::string& bytes) {
  return bytes_of_numbers<int>({type, static_cast<int>(bytes.size())}) + bytes +
         std::string(type == kCompressed ? 0 : -bytes.size() % 8, '\0');
}

std::string doubles(const Values& values) { return tagged(kDouble, bytes_of_numbers(values)); }
std::string integers(const std::vector<int>& values) { return tagged(kInt32, bytes_of_numbers(values)); }

std::string variable(const std::string& name, int flags, const std::vector<int>& shape,
                     const std::string& data, int entries = 0) {
  return tagged(kMatrix, tagged(kUint32, bytes_of_numbers<int>({flags, entries})) + integers(shape) +
                             tagged(kInt8, name) + data);
}

std::string compressed(const std::string& bytes) {
  std::string packed(compressBound(bytes.size()), '\0');
  uLongf size = packed.size();
  compress(reinterpret_cast<Bytef*>(packed.data()), &size, reinterpret_cast<const Bytef*>(bytes.data()),
           bytes.size());
  return tagged(kCompressed, packed.substr(0, size));
}

std::string mat_file(const Names& variables, bool is_v7) {
  std::string bytes = fmt::format("{:<124}{}\1IM", "MATLAB 5.0 MAT-file", '\0');
  for (const std::string& one : variables) bytes += is_v7 ? compressed(one) : one;
  return bytes;
}

std::string sparse(const std::string& name, int last_row) {
  return variable(name, kSparse, {2, 2}, integers({1, last_row}) + integers({0, 1, 2}) + doubles({5, 6}), 2);
}

std::string struct_with_a(const std::string& name, const std::string& field) {
  // The length of the fields' names is always in the short form of an element.
  return variable(
      name, kStruct, {1, 1},
      bytes_of_numbers<int>({4 << 16 | kInt32, 8}) + tagged(kInt8, "A" + std::string(7, '\0')) + field);
}

bool has_matio() {
  try {
    InputFile(mat_file({sparse("S", 0)}, false)).array();
    return true;
  } catch (const MachineFailure& failure) {
    CHECK_CONTAINS(failure.what(), "libmatio-dev");
    return false;
  }
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("MAT v5 and v7 give their variables as Matlab shows them") {
  if (!has_matio()) return;
  for (const bool is_v7 : {false, true}) {
    const InputFile file(mat_file(
        {variable("small", kDoubles, {1, 2, 2}, tagged(kUint8, "\1\2\3\4")),
         variable("z", kDoubles | kComplex, {2, 1}, doubles({1, 2}) + doubles({3, 4})),
         variable("mask", kBytes | kLogical, {1, 1}, tagged(kUint8, "\1")),
         variable("label", kChar, {1, 2}, tagged(kUint8, "hi")),
         variable("none", kDoubles, {0, 0}, doubles({})), variable("box", kCell, {1, 1}, sparse("", 0)),
         sparse("bad", 2), struct_with_a("Problem", sparse("", 0))},
        is_v7));
    CHECK(file.named("small") == "1 x 2 x 2 double [1, 2, 3, 4]");
    CHECK(file.named("z") == "2 x 1 complex double [1, 3, 2, 4]");
    CHECK(file.named("mask") == "1 x 1 uint8 [1]");
    CHECK(file.named("Problem.A") == "2 x 2 double [0, 5, 6, 0]");
    CHECK_CONTAINS(file.named("label"), "input: label: expected numbers, but it is text");
    CHECK_CONTAINS(file.named("none"), "it is empty");
    CHECK_CONTAINS(file.named("box"), "it is a cell");
    CHECK_CONTAINS(file.named("bad"), "column 2 has an entry in row 3 of 2");
    CHECK_CONTAINS(file.named("Problem.a"), "bad, Problem.A. Did you mean 'Problem.A'?");
    CHECK_CONTAINS(file.outcome(), "say which array with \"name\". The names there are small, z,");
  }
}

TEST_CASE("a MAT file that is cut anywhere, or claims too much, is refused") {
  if (!has_matio()) return;
  for (const bool is_v7 : {false, true}) {
    const std::string whole = mat_file({variable("v", kDoubles, {3, 1}, doubles({1, 2, 3}))}, is_v7);
    const InputFile file(whole);
    CHECK(file.outcome() == "3 x 1 double [1, 2, 3]");
    for (std::size_t size = 20; size < whole.size(); ++size) {
      file.write("input", whole.substr(0, size));
      CHECK_CONTAINS(file.outcome(), size == 128 ? "no variables" : "truncated");
    }
    file.write("input", mat_file({variable("v", kDoubles, {40000, 40000}, doubles({1}))}, is_v7));
    CHECK_CONTAINS(file.outcome(), "v: it claims to be 40000 x 40000");
    file.write("input", mat_file({variable("v", kDoubles, {4, 1}, doubles({1})), sparse("S", 0)}, is_v7));
    CHECK_CONTAINS(file.named("v"), "damaged");
  }
}

TEST_CASE("a changed byte in compressed values does not go unnoticed") {
  if (!has_matio()) return;
  const Values values = {pi, 1 / pi, std::sqrt(pi), std::exp(pi), std::log(pi), pi * pi};
  const std::string whole = mat_file({variable("v", kDoubles, {6, 1}, doubles(values))}, true);
  for (std::size_t place = whole.size() - 40; place < whole.size(); ++place) {
    std::string changed = whole;
    changed[place] ^= 16;
    // Some bits only pad the stream.
    const std::string outcome = InputFile(changed).outcome();
    if (outcome != fmt::format("6 x 1 double {}", values)) CHECK_CONTAINS(outcome, "damaged");
  }
}

TEST_SUITE_END();

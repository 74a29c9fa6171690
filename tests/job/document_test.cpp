#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

std::string text_of(const std::string& text, const Names& settings = {}) {
  return Job{text, settings}.document().text();
}

std::string refusal(const std::string& text, const Names& settings = {}) {
  return refusal_of([&] { text_of(text, settings); });
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("a byte-order mark, comments and Windows line ends change nothing") {
  CHECK(text_of("\xEF\xBB\xBF// title\r\n{\"b\": 1, /* why */\r\n \"a\": \"\u00e9\"}\r\n") ==
        R"({"b":1,"a":"\u00e9"})");
}

TEST_CASE("faulty JSON is refused with its place") {
  CHECK_CONTAINS(refusal("{\n\"a\": 1,\n}"), "line 3, column 1");
  CHECK_CONTAINS(refusal(R"({"time": {"stop": 1, "stop": 2}})"), "time.stop: this key is given twice");
  CHECK_CONTAINS(refusal(std::string(100000, '[')), "nested 16 deep");
  CHECK_CONTAINS(refusal(R"({"a": 1e999})"), "overflow");
  CHECK_CONTAINS(refusal(""), "not valid JSON");
}

TEST_CASE("--set takes JSON, or else a string") {
  CHECK(text_of(R"({"a": {"b": 1, "c": 2}})", {"a.b=[1,2]", "a.c=null", "d.e=2*pi", "f=u_t = 0"}) ==
        R"({"a":{"b":[1,2]},"d":{"e":"2*pi"},"f":"u_t = 0"})");
  CHECK_CONTAINS(refusal("{}", {"a"}), "KEY.PATH=VALUE");
  CHECK_CONTAINS(refusal("{}", {"a..b=1"}), "expected a path");
  CHECK_CONTAINS(refusal("{}", {"a=[1 2]"}), "--set a is not valid JSON");
  CHECK_CONTAINS(refusal("{}", {"a=\xff"}), "UTF-8");
  CHECK_CONTAINS(refusal(R"({"a": 1})", {"a.b=1"}), "'a' is not an object");
}

TEST_SUITE_END();

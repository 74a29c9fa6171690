#include "job/selection.hpp"

#include <random>

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

std::vector<long long> runs_of(const Selection& selection) {
  std::vector<long long> runs(selection.count());
  for (long long place = 0; place < selection.count(); ++place) runs[place] = selection.run_at(place);
  return runs;
}

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("shards hold every run once, in order, and differ by one run at most") {
  std::mt19937 random(5);
  for (int trial = 0; trial < 100; ++trial) {
    const long long runs = 1 + random() % 300;
    const long long count = 1 + random() % runs;
    std::vector<long long> all;
    for (long long number = 1; number <= count; ++number) {
      const std::vector<long long> own = runs_of(Selection(runs, Shard{number, count}));
      REQUIRE((std::ranges::is_sorted(own) && std::abs(std::ssize(own) * count - runs) < count));
      all.insert(all.end(), own.begin(), own.end());
    }
    std::ranges::sort(all);
    CHECK(all == runs_of(Selection(runs)));
  }
}

TEST_CASE("stored shards keep their runs") {
  CHECK(runs_of(Selection(20, Shard{2, 3})) == std::vector<long long>{2, 3, 7, 9, 12, 17, 18});
}

TEST_CASE("shards get even loads when the cost varies along any axis") {
  constexpr long long kShards = 8;
  for (const long long length : {2, 8, 16, 25, 64, 12800}) {
    for (long long number = 1; number <= kShards; ++number) {
      double cost = 0;
      const std::vector<long long> runs = runs_of(Selection(12800, Shard{number, kShards}));
      for (const long long run : runs) cost += 3 * std::pow((run % length + 0.5) / length, 2);
      CHECK(cost / runs.size() == doctest::Approx(1 - 0.25 / length / length).epsilon(0.04));
    }
  }
}

TEST_CASE("a list of runs is the same however it is typed") {
  for (const char* list : {"3,7:9,20", "20,9,3,7,8,8", "[3 7:9 end]", "3, 7-9, 20,", "7:2:9;8;3:17:20"}) {
    const Selection selection(20, list);
    CHECK(runs_of(selection) == std::vector<long long>{2, 6, 7, 8, 19});
    CHECK(selection.name() == "runs 3,7:9,20");
    CHECK(selection.file_tag() == ".runs-3_7-9_20");
  }
  CHECK(Selection(1000000000, "1:end").count() == 1000000000);
  CHECK(Selection(999, "1:2:999").file_tag() != Selection(999, "1:2:997").file_tag());
  CHECK(Selection(99, Shard::parse("3/12")).file_tag() == ".shard-03-of-12");
}

TEST_CASE("a faulty list or shard is refused") {
  const std::pair<const char*, const char*> lists[] = {{"", "empty"},
                                                       {"0", "are 1 to"},
                                                       {"5:3", "empty"},
                                                       {"1:0:3", "empty"},
                                                       {"1.5", "found '1.5'"},
                                                       {"-1", "found '-1'"},
                                                       {"1:2:3:4", "expected"},
                                                       {"1:2:end", "1000000 separate"},
                                                       {"99999999999999999999", "expected"}};
  for (const auto& item : lists)
    CHECK_CONTAINS(refusal_of([&] { Selection(1000000000, item.first).count(); }), item.second);
  for (const char* shard : {"3", "3/2", "0/2", "1/2/3", "a/b", "1/", "1/9999999"})
    CHECK_CONTAINS(refusal_of([&] { Shard::parse(shard); }), "--shard");
}

TEST_SUITE_END();

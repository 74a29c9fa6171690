#include "integrate/sweep/run_queue.hpp"

#include <random>

#include "harness/solve.hpp"

using namespace gpusolve;
using namespace gpusolve::testing;

namespace {

auto suspended(long long place) { return std::make_shared<SuspendedRun>(SuspendedRun{place, {}, 0, {}}); }

}  // namespace

TEST_SUITE_BEGIN("host");

TEST_CASE("the queue hands out each unfinished run until it is settled, and its news add up") {
  std::mt19937 random(6);
  for (int trial = 0; trial < 30; ++trial) {
    Progress progress = {std::vector(1 + random() % (trial == 0 ? 99999 : 200), kNotRun), {}};
    std::set<long long> begun;
    for (long long place = 0; place < std::ssize(progress.verdicts); ++place) {
      const unsigned draw = random() % 4;
      if (draw == 0) progress.verdicts[place] = kBlewUp;
      if (draw == 1) progress.suspended.push_back(suspended(*begun.insert(place).first));
    }
    std::vector<Verdict> expected = progress.verdicts;
    std::vector<Verdict> stored = expected;
    RunQueue queue(progress);
    for (Assignment taken; !(taken = queue.take(1 + random() % expected.size())).places.empty();) {
      REQUIRE(std::ranges::is_sorted(taken.places));
      std::vector<Verdict> verdicts;
      SuspendedRuns again;
      for (const long long place : taken.places) {
        if (expected[place] != kNotRun || begun.erase(place) == (taken.suspended.empty() ? 1 : 0))
          FAIL(place);
        verdicts.push_back(expected[place] = random() % 3 == 0 ? kNotRun : kSound);
        if (verdicts.back() == kNotRun) again.push_back(suspended(*begun.insert(place).first));
      }
      queue.settle(taken.places, verdicts, again);
      News news;
      queue.collect(news);
      for (const auto& [first, stretch] : news.verdicts) std::ranges::copy(stretch, stored.begin() + first);
      REQUIRE((stored == expected && news.suspended.size() == begun.size()));
    }
    CHECK(std::ranges::count(expected, kNotRun) == 0);
  }
}

TEST_SUITE_END();

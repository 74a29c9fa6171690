// The runs of a sweep that one command does: all, a shard, or a list. They have places 0, 1, .. in its
// result, in the order of the sweep.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpusolve {

constexpr long long kMostShards = 50000;

// Of every `count` neighbouring runs a shard has one. Which one changes at random, so that no shard keeps
// meeting the same value of a parameter. Stored shards depend on this rule.
struct Shard {
  long long number, count;  // the number is from 1

  // Such as "2/8".
  static Shard parse(const std::string& text);
  // From Selection::name(), if that is a shard's.
  static std::optional<Shard> named(const std::string& name);

  long long run_at(long long place) const;
  long long places_before(long long run) const;
};

class Selection {
 public:
  explicit Selection(long long sweep_runs) : count_(sweep_runs), stretches_{{0, 0}} {}
  Selection(long long sweep_runs, Shard shard);
  // Run numbers from 1, as in "17,240:250".
  Selection(long long sweep_runs, const std::string& list);

  long long count() const { return count_; }
  long long run_at(long long place) const;

  // "shard 2/8" or "runs 17,240:250", the same however it was typed; empty for all runs.
  const std::string& name() const { return name_; }
  // What goes before a file's extension, such as ".shard-2-of-8".
  std::string file_tag() const;

 private:
  struct Stretch {
    long long first_place, first_run;
  };

  long long count_ = 0;
  std::optional<Shard> shard_;
  std::vector<Stretch> stretches_;
  std::string name_;
};

// Ascending numbers, with neighbours joined as in "1:3,7".
std::string number_list(const std::vector<long long>& numbers, char range_mark = ':');

}  // namespace gpusolve

#include "job/selection.hpp"

#include <algorithm>
#include <charconv>

#include "core/random.hpp"
#include "support/checksum.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr std::string_view kShardWord = "shard ";
constexpr std::size_t kMostRanges = 1000000;
constexpr std::size_t kLongestTag = 48;

struct Range {
  long long first, last;
};

std::optional<long long> whole_number(std::string_view text) {
  long long number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::vector<std::string_view> split(std::string_view text, std::string_view marks) {
  std::vector<std::string_view> parts;
  for (std::size_t start = 0, end = 0; start <= text.size(); start = end + 1) {
    end = std::min(text.find_first_of(marks, start), text.size());
    parts.push_back(text.substr(start, end - start));
  }
  return parts;
}

// N, FIRST:LAST or FIRST:STEP:LAST.
void add_item(std::string_view item, long long sweep_runs, std::vector<Range>& ranges) {
  std::vector<long long> numbers;
  for (const std::string_view part : split(item, ":-")) {
    const std::optional<long long> number = part == "end" ? sweep_runs : whole_number(part);
    if (!number || numbers.size() == 3)
      throw Refusal("--runs: expected a list such as 17,240:250, but found '{:.40}'", item);
    numbers.push_back(*number);
  }
  const long long step = numbers.size() == 3 ? numbers[1] : 1;
  const Range range = {numbers.front(), numbers.back()};
  if (range.first < 1 || range.last > sweep_runs)
    throw Refusal("--runs {}: the runs of this job are 1 to {}", item, sweep_runs);
  if (range.first > range.last || step == 0) throw Refusal("--runs {}: this range is empty", item);
  const long long pieces = step == 1 ? 1 : (range.last - range.first) / step + 1;
  if (ranges.size() + pieces > kMostRanges)
    throw Refusal("--runs: a list may have {} separate runs and ranges at most", kMostRanges);
  for (long long n = 0; n < pieces; ++n)
    ranges.push_back({range.first + n * step, step == 1 ? range.last : range.first + n * step});
}

std::vector<Range> joined(std::vector<Range> ranges) {
  std::ranges::sort(ranges, {}, &Range::first);
  std::vector<Range> whole;
  for (const Range& range : ranges) {
    if (whole.empty() || range.first > whole.back().last + 1) whole.push_back(range);
    whole.back().last = std::max(whole.back().last, range.last);
  }
  return whole;
}

std::string text_of(const std::vector<Range>& ranges, char range_mark) {
  std::string text;
  for (const auto& [first, last] : ranges) {
    text += fmt::format("{}{}", text.empty() ? "" : ",", first);
    if (last > first) text += fmt::format("{}{}", range_mark, last);
  }
  return text;
}

}  // namespace

Shard Shard::parse(const std::string& text) {
  const std::vector<std::string_view> parts = split(text, "/");
  const Shard shard = {whole_number(parts.front()).value_or(0), whole_number(parts.back()).value_or(0)};
  if (parts.size() != 2 || shard.number < 1 || shard.number > shard.count)
    throw Refusal("--shard {}: expected I/N, where I is from 1 to N, as in 2/8", text);
  if (shard.count > kMostShards)
    throw Refusal("--shard {}: there may be {} shards at most", text, kMostShards);
  return shard;
}

std::optional<Shard> Shard::named(const std::string& name) {
  return name.starts_with(kShardWord) ? std::optional(parse(name.substr(kShardWord.size()))) : std::nullopt;
}

long long Shard::run_at(long long place) const {
  const double draw = gs::uniform_from(gs::philox(0, {{static_cast<unsigned>(place), 0, 0, 0}}));
  return place * count + (number - 1 + static_cast<long long>(draw * count)) % count;
}

long long Shard::places_before(long long run) const {
  return run / count + (run_at(run / count) < run ? 1 : 0);
}

Selection::Selection(long long sweep_runs, Shard shard)
    : count_(shard.places_before(sweep_runs)),
      shard_(shard),
      name_(fmt::format("{}{}/{}", kShardWord, shard.number, shard.count)) {
  if (shard.count > sweep_runs)
    throw Refusal("{} shards are more than the runs of this job, which has {}", shard.count, sweep_runs);
}

Selection::Selection(long long sweep_runs, const std::string& list) {
  std::vector<Range> ranges;
  for (const std::string_view item : split(list, ",; []\t\r\n")) {
    if (!item.empty()) add_item(item, sweep_runs, ranges);
  }
  if (ranges.empty()) throw Refusal("--runs: the list is empty");
  ranges = joined(std::move(ranges));
  for (const auto& [first, last] : ranges) {
    stretches_.push_back({count_, first - 1});
    count_ += last - first + 1;
  }
  name_ = "runs " + text_of(ranges, ':');
}

long long Selection::run_at(long long place) const {
  if (shard_) return shard_->run_at(place);
  const Stretch& stretch = *std::prev(std::ranges::upper_bound(stretches_, place, {}, &Stretch::first_place));
  return stretch.first_run + place - stretch.first_place;
}

std::string Selection::file_tag() const {
  if (name_.empty()) return "";
  // With leading zeros, a folder lists its shards in order.
  if (shard_)
    return fmt::format(".shard-{:0{}}-of-{}", shard_->number, std::to_string(shard_->count).size(),
                       shard_->count);
  std::string tag = "." + name_;
  for (char& letter : tag) letter = letter == ',' ? '_' : letter == ':' || letter == ' ' ? '-' : letter;
  return tag.size() <= kLongestTag ? tag : fmt::format(".runs-{}-etc-{:08x}", run_at(0) + 1, checksum(name_));
}

std::string number_list(const std::vector<long long>& numbers, char range_mark) {
  std::vector<Range> ranges;
  ranges.reserve(numbers.size());
  for (const long long number : numbers) ranges.push_back({number, number});
  return text_of(joined(std::move(ranges)), range_mark);
}

}  // namespace gpusolve

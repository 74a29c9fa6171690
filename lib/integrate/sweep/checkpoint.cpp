#include "integrate/sweep/checkpoint.hpp"

#include <fcntl.h>
#include <fmt/ranges.h>

#include <fstream>

#include "device/headers.hpp"
#include "integrate/sweep/state_mover.hpp"
#include "io/destination.hpp"
#include "support/checksum.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

// Of all that gives meaning to a record and its values.
std::uint32_t layout_of(const Plan& plan) {
  std::uint32_t sum = checksum(fmt::format("{} {} {} {} {}", kVersion, plan.lanes, plan.per_lane,
                                           static_cast<int>(plan.transform.kind), plan.transform.radices));
  for (const auto& [name, text] : embedded_headers()) sum = checksum(text, sum);
  return sum;
}

template <class Value>
auto characters_of(Value* values, std::size_t count = 1) {
  using Character = std::conditional_t<std::is_const_v<Value>, const char, char>;
  return std::span(reinterpret_cast<Character*>(values), count * sizeof(Value));
}

template <class Run>
auto parts_of_run(Run& run) {
  return std::array{characters_of(&run.place), characters_of(&run.record), characters_of(&run.share),
                    characters_of(run.values.data(), run.values.size())};
}

// The file ends in the checksum of all before it.
bool is_whole(const fs::path& path) {
  std::error_code missing;
  std::size_t left = fs::file_size(path, missing);
  std::uint32_t sum = 0;
  if (missing || left < sizeof sum) return false;
  std::ifstream file(path, std::ios::binary);
  std::string piece;
  for (left -= sizeof sum; left > 0; left -= piece.size()) {
    piece.resize(std::min<std::size_t>(left, 1 << 20));
    file.read(piece.data(), std::ssize(piece));
    sum = checksum(piece, sum);
  }
  std::uint32_t stored = 0;
  return file.read(characters_of(&stored).data(), sizeof stored) && stored == sum;
}

}  // namespace

Checkpoint::Checkpoint(const fs::path& result, const Identity& identity, const Problem& problem,
                       const Plan& plan)
    : path_(result.string() + kCheckpointSuffix),
      draft_path_(result.string() + kCheckpointDraftSuffix),
      head_{checksum(identity.text()), layout_of(plan), suspended_bytes(problem, plan), 0} {}

void Checkpoint::fail() const {
  throw MachineFailure("cannot write the checkpoint {}: {}", path_.string(), system_error_text());
}

SuspendedRuns Checkpoint::load(Console& console) const {
  if (std::optional<SuspendedRuns> runs = read(draft_path_)) {
    make_durable();
    return std::move(*runs);
  }
  if (std::optional<SuspendedRuns> runs = read(path_)) return std::move(*runs);
  if (fs::exists(path_))
    console.warn(fmt::format("{} is damaged or another job's; the runs in it start again", path_.string()));
  return {};
}

std::optional<SuspendedRuns> Checkpoint::read(const fs::path& path) const {
  std::ifstream file(path, std::ios::binary);
  Head head{};
  if (!file.read(characters_of(&head).data(), sizeof head) || head.job != head_.job || !is_whole(path))
    return std::nullopt;
  if (head.runs > 0 && (head.layout != head_.layout || head.value_bytes != head_.value_bytes)) {
    throw Refusal(
        "{} runs were suspended on another kind of device or by another version of gpusolve, and can go on "
        "only "
        "there. To start just these runs again here, delete {}*",
        head.runs, path_.string());
  }
  SuspendedRuns runs;
  while (runs.size() < head.runs) {
    SuspendedRun run = {0, {}, 0, std::vector<std::byte>(head.value_bytes)};
    for (const std::span<char> part : parts_of_run(run)) file.read(part.data(), std::ssize(part));
    if (!file) return std::nullopt;
    runs.push_back(std::make_shared<SuspendedRun>(std::move(run)));
  }
  return runs;
}

void Checkpoint::save(const SuspendedRuns& runs) const {
  constexpr std::size_t kPieceBytes = 1 << 20;
  const Descriptor file(
      open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!file.is_open()) fail();
  std::string piece;
  std::size_t written = 0;
  std::uint32_t sum = 0;
  const auto put = [&](std::span<const char> part, bool at_once) {
    piece.append(part.data(), part.size());
    if (piece.size() < kPieceBytes && !at_once) return;
    if (!write_at(file.number(), written, piece)) fail();
    sum = checksum(piece, sum);
    written += piece.size();
    piece.clear();
  };
  Head head = head_;
  head.runs = runs.size();
  put(characters_of(&head), false);
  for (const auto& run : runs) {
    for (const std::span<const char> part : parts_of_run(*run)) put(part, false);
  }
  put({}, true);
  put(characters_of(&sum), true);
}

void Checkpoint::make_durable() const {
  const Descriptor file(open(draft_path_.c_str(), O_WRONLY | O_CLOEXEC));
  if (!file.is_open() || fsync(file.number()) != 0 || rename(draft_path_.c_str(), path_.c_str()) != 0) fail();
}

void Checkpoint::remove() const {
  for (const fs::path& path : {path_, draft_path_}) {
    if (unlink(path.c_str()) != 0 && errno != ENOENT) fail();
  }
}

}  // namespace gpusolve

#include "io/output_lock.hpp"

#include <fcntl.h>

#include <array>
#include <sstream>

#include "support/checksum.hpp"
#include "support/errors.hpp"
#include "support/files.hpp"
#include "support/interrupt.hpp"
#include "support/stopwatch.hpp"

namespace gpusolve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view kTokenPrefix = "holder-";
constexpr double kSignsInPatience = 15;
constexpr int kMostAttempts = 100;

// Processes with the same prefix can see each other.
std::string prefix_here() {
  std::error_code ignored;
  const std::string boot = read_file("/proc/sys/kernel/random/boot_id").value_or("");
  const std::string space = fs::read_symlink("/proc/self/ns/pid", ignored);
  return fmt::format("{}{:.13}-{:08x}-{}-", kTokenPrefix, boot, checksum(space), geteuid());
}

// With the time of its start, since a process's number is used again. Empty if it has ended.
std::string token_of(long long process) {
  constexpr int kFieldsFromStateToStart = 19;
  const std::string status = read_file(fmt::format("/proc/{}/stat", process)).value_or("");
  std::istringstream fields(status.substr(status.rfind(')') + 1));
  std::string state;
  std::string start;
  fields >> state;
  for (int field = 0; field < kFieldsFromStateToStart; ++field) fields >> start;
  return !fields || state == "Z" ? "" : fmt::format("{}{}-{}", prefix_here(), process, start);
}

std::string sign_of_life(long long count) {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return fmt::format("process {} on {}\n{}\n", getpid(), host.data(), count);
}

}  // namespace

OutputLock::OutputLock(const fs::path& result, double patience)
    : result_(result), folder_(result.string() + ".lock"), name_(token_of(getpid())), patience_(patience) {
  for (int attempt = 0; !try_to_take(); ++attempt) {
    std::error_code gone;
    for (const fs::path& token : fs::directory_iterator(folder_, gone)) {
      if (!token.filename().string().starts_with(kTokenPrefix)) continue;
      if (is_alive(token)) {
        const std::string holder = read_file(token).value_or("");
        throw Refusal("another gpusolve is writing {} ({})", result.string(),
                      holder.substr(0, holder.find('\n')));
      }
      fs::remove(token, gone);
    }
    if (attempt == kMostAttempts)
      throw Refusal("cannot write the result {}: {} is in the way", result.string(), folder_.string());
  }
  signs_ = std::thread(&OutputLock::give_signs, this);
}

OutputLock::~OutputLock() {
  {
    const std::lock_guard lock(mutex_);
    releasing_ = true;
  }
  released_.notify_one();
  signs_.join();
  unlink((folder_ / name_).c_str());
  rmdir(folder_.c_str());
}

bool OutputLock::try_to_take() const {
  const fs::path draft = folder_.parent_path() / (".gpusolve-" + name_);
  std::error_code ignored;
  fs::create_directory(draft, ignored);
  const bool drafted = write_file(draft / name_, sign_of_life(0));
  const std::string cause = system_error_text();
  const bool taken = drafted && rename(draft.c_str(), folder_.c_str()) == 0;
  if (!taken) fs::remove_all(draft, ignored);
  if (!drafted) throw MachineFailure("cannot write the result {}: {}", result_.string(), cause);
  return taken;
}

// The file is watched for a change, so the machines' clocks need not agree.
bool OutputLock::is_alive(const fs::path& token) const {
  const std::string name = token.filename();
  if (const std::string prefix = prefix_here(); name.starts_with(prefix))
    return token_of(std::atoll(name.c_str() + prefix.size())) == name;
  const std::optional<std::string> first = read_file(token);
  for (const Stopwatch watch; first && watch.seconds() < patience_;) {
    stop_if_interrupted();
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
    if (const auto now = read_file(token); now != first) return now.has_value();
  }
  return false;
}

void OutputLock::give_signs() {
  const std::chrono::duration<double> pause(patience_ / kSignsInPatience);
  std::unique_lock lock(mutex_);
  for (long long count = 1; !released_.wait_for(lock, pause, [&] { return releasing_; }); ++count) {
    // Closing is what sends a write to a file server.
    const Descriptor token(open((folder_ / name_).c_str(), O_WRONLY | O_CLOEXEC));
    if (token.is_open()) write_at(token.number(), 0, sign_of_life(count));
  }
}

void OutputLock::check_held() const {
  if (access((folder_ / name_).c_str(), F_OK) != 0 && errno == ENOENT)
    throw MachineFailure("the lock {} was removed, or taken by another gpusolve", folder_.string());
}

}  // namespace gpusolve

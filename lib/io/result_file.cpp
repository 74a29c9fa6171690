#include "io/result_file.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <algorithm>
#include <mutex>

#include "support/console.hpp"
#include "support/errors.hpp"
#include "support/interrupt.hpp"

namespace gpusolve {

namespace fs = std::filesystem;

namespace {

constexpr std::size_t kRegionBytes = 32 << 20;
// Copying this much costs as much as one more call.
constexpr std::size_t kWidestPatchedStride = 4096;
constexpr std::size_t kLargestPatch = 256 << 10;

double bytes_freed_with(const fs::path& path) {
  constexpr double kBlockBytes = 512;
  struct stat status = {};
  return stat(path.c_str(), &status) == 0 && status.st_nlink == 1 ? kBlockBytes * status.st_blocks : 0;
}

std::size_t end_of(const Fragment& fragment) { return fragment.offset + fragment.bytes.size(); }

// fdatasync() would take the whole file, and no signal can cut it short.
bool sync_region(int descriptor, std::size_t region) {
  void* mapped = mmap(nullptr, kRegionBytes, PROT_READ, MAP_SHARED, descriptor, region * kRegionBytes);
  if (mapped == MAP_FAILED) return fdatasync(descriptor) == 0;
  const bool synced = msync(mapped, kRegionBytes, MS_SYNC) == 0;
  munmap(mapped, kRegionBytes);
  return synced;
}

}  // namespace

void refuse_unless_room(const fs::path& path, double bytes, std::string_view what) {
  const fs::path folder = fs::absolute(path).parent_path();
  std::error_code unknown;
  const fs::space_info space = fs::space(folder, unknown);
  const double room = static_cast<double>(space.available) + bytes_freed_with(path);
  if (!unknown && space.capacity > 0 && bytes > room) {
    throw Refusal(
        "{} would take {}, and {} has {} free. Ask for fewer frames or runs, or write elsewhere with "
        "-o",
        what, readable_bytes(bytes), folder.string(), readable_bytes(room));
  }
}

ResultFile::ResultFile(fs::path path, const std::vector<Variable>& variables, Origin origin)
    : path_(std::move(path)),
      draft_path_(path_.string() + ".partial"),
      bytes_(bytes_of(variables)),
      published_(origin == kUnfinished) {
  unlink(draft_path_.c_str());
  if (origin == kUnfinished) {
    const Layout layout = read_layout(path_);
    if (!std::ranges::is_permutation(layout.variables, variables)) {
      throw Refusal("{} is unfinished, but its variables are not this job's. Delete it to start again",
                    path_.string());
    }
    offsets_ = layout.offsets;
    open_at(path_);
    return;
  }
  refuse_unless_room(path_, bytes_);
  try {
    offsets_ = lay_out_mat_file(draft_path_, variables);
    open_at(draft_path_);
    reserve_room();
  } catch (...) {
    unlink(draft_path_.c_str());
    throw;
  }
  // HDF5 has put its own records between the arrays.
  unsynced_regions_.insert(0);
  for (const Variable& variable : variables)
    unsynced_regions_.insert((offsets_[variable.path] + static_cast<std::size_t>(variable.bytes())) /
                             kRegionBytes);
}

ResultFile::~ResultFile() {
  if (!published_) unlink(draft_path_.c_str());
}

void ResultFile::add(const Variable& variable) {
  offsets_[variable.path] = add_to_mat_file(draft_path_, variable);
  bytes_ += variable.bytes();
}

void ResultFile::open_at(const fs::path& path) {
  file_ = Descriptor(open(path.c_str(), O_RDWR | O_CLOEXEC));
  if (!file_.is_open()) fail();
}

// Where the file system can reserve, this finds a quota before any work, and speeds up scattered writes. A
// file that needs the room of the one that it replaces has to do without.
void ResultFile::reserve_room() const {
  constexpr off_t kAtOnce = 1 << 30;
  const auto size = static_cast<off_t>(fs::file_size(draft_path_));
  if (bytes_ < kRegionBytes || bytes_freed_with(path_) > kRegionBytes) return;
  for (off_t start = 0; start < size; start += kAtOnce) {
    stop_if_interrupted();
    if (fallocate(file_.number(), 0, start, std::min(kAtOnce, size - start)) == 0) continue;
    if (errno != ENOSPC && errno != EDQUOT) return;
    throw Refusal("the result would take {}, which {} cannot have: {}", readable_bytes(bytes_),
                  path_.string(), system_error_text());
  }
}

void ResultFile::fail() const {
  throw MachineFailure("cannot write the result {}: {}", path_.string(), system_error_text());
}

void ResultFile::put(std::size_t offset, std::span<const std::byte> bytes) const {
  if (!write_at(file_.number(), offset, {reinterpret_cast<const char*>(bytes.data()), bytes.size()})) fail();
  const std::lock_guard lock(noting_);
  for (std::size_t region = offset / kRegionBytes; region * kRegionBytes < offset + bytes.size(); ++region)
    unsynced_regions_.insert(region);
}

void ResultFile::get(std::size_t offset, std::span<std::byte> bytes) const {
  if (!read_at(file_.number(), offset, bytes)) fail();
}

void ResultFile::write_bytes(const std::string& variable, std::size_t offset,
                             std::span<const std::byte> bytes) const {
  write_fragments(variable, std::array{Fragment{offset, bytes}});
}

void ResultFile::write_text(const std::string& variable, std::string_view ascii) const {
  const std::u16string wide(ascii.begin(), ascii.end());
  write_bytes(variable, 0, std::as_bytes(std::span(wide)));
}

void ResultFile::write_fragments(const std::string& variable, std::span<const Fragment> fragments) const {
  const std::size_t base = offsets_.at(variable);
  std::vector<std::byte> patch;
  for (std::size_t count = 0; !fragments.empty(); fragments = fragments.subspan(count)) {
    const std::size_t start = fragments[0].offset;
    for (count = 1; count < fragments.size(); ++count) {
      const std::size_t end = end_of(fragments[count]);
      if (end - fragments[count - 1].offset > kWidestPatchedStride || end - start > kLargestPatch) break;
    }
    if (count == 1) {
      const std::shared_lock lock(patching_);
      put(base + start, fragments[0].bytes);
      continue;
    }
    patch.resize(end_of(fragments[count - 1]) - start);
    const std::lock_guard lock(patching_);
    get(base + start, patch);
    for (const auto& [offset, bytes] : fragments.first(count))
      std::ranges::copy(bytes, &patch[offset - start]);
    put(base + start, patch);
  }
}

std::vector<double> ResultFile::read(const std::string& variable, long long first, long long count) const {
  std::vector<double> values(count);
  get(offsets_.at(variable) + first * sizeof(double), std::as_writable_bytes(std::span(values)));
  return values;
}

void ResultFile::confirm() const {
  if (close(fcntl(file_.number(), F_DUPFD_CLOEXEC, 0)) != 0) fail();
}

bool ResultFile::make_durable(const std::function<bool()>& hurried) const {
  std::unique_lock lock(noting_);
  const std::set<std::size_t> regions = unsynced_regions_;
  for (const std::size_t region : regions) {
    if (hurried()) return false;
    unsynced_regions_.erase(region);
    lock.unlock();
    if (!sync_region(file_.number(), region)) fail();
    lock.lock();
  }
  return true;
}

std::string result_line(const ResultFile& file, long long count, std::string_view noun) {
  return fmt::format("{} {}{} in {} ({})\n", count, noun, count == 1 ? "" : "s", file.path().string(),
                     readable_bytes(file.bytes()));
}

void ResultFile::publish(bool replace) {
  if (published_) return;
  confirm();
  if (!replace && fs::exists(path_))
    throw Refusal("{} has appeared meanwhile. Replace it with --force", path_.string());
  if (rename(draft_path_.c_str(), path_.c_str()) != 0) fail();
  published_ = true;
}

}  // namespace gpusolve

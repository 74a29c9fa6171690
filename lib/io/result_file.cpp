#include "io/result_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include "support/console.hpp"
#include "support/errors.hpp"

namespace gpusolve {

namespace fs = std::filesystem;

namespace {

void refuse_unless_room(const fs::path& draft, double bytes) {
  std::error_code unknown;
  const fs::space_info space = fs::space(draft, unknown);
  if (!unknown && space.capacity > 0 && bytes > static_cast<double>(space.available)) {
    throw Refusal(
        "the result would take {}, and {} has {} free. Ask for fewer frames or runs, or write elsewhere with "
        "-o",
        readable_bytes(bytes), fs::absolute(draft).parent_path().string(), readable_bytes(space.available));
  }
}

}  // namespace

ResultFile::ResultFile(fs::path path, const std::vector<Variable>& variables)
    : path_(std::move(path)), draft_path_(path_.string() + ".partial") {
  for (const Variable& variable : variables) bytes_ += variable.bytes();
  claim_draft();
  try {
    fs::resize_file(draft_path_, 0);
    refuse_unless_room(draft_path_, bytes_);
    offsets_ = lay_out_mat_file(draft_path_, variables);
    file_ = Descriptor(open(draft_path_.c_str(), O_WRONLY | O_CLOEXEC));
    if (!file_.is_open()) fail();
  } catch (...) {
    unlink(draft_path_.c_str());
    throw;
  }
}

ResultFile::~ResultFile() {
  if (!keep_) unlink(draft_path_.c_str());
}

// A draft that nobody has locked was left by a process that was killed. Where locks do not work, none is
// held.
void ResultFile::claim_draft() {
  lock_ = Descriptor(open(draft_path_.c_str(), O_WRONLY | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0666));
  if (!lock_.is_open()) throw Refusal("cannot write the result {}: {}", path_.string(), system_error_text());
  struct flock whole_file = {};
  whole_file.l_type = F_WRLCK;
  const bool held =
      fcntl(lock_.number(), F_OFD_SETLK, &whole_file) != 0 && (errno == EAGAIN || errno == EACCES);
  // The holder may have published the file between the two calls above.
  struct stat opened = {};
  struct stat named = {};
  if (held || fstat(lock_.number(), &opened) != 0 || stat(draft_path_.c_str(), &named) != 0 ||
      opened.st_ino != named.st_ino) {
    throw Refusal("another gpusolve is writing {}", path_.string());
  }
}

void ResultFile::fail() const {
  throw MachineFailure("cannot write the result {}: {}", path_.string(), system_error_text());
}

void ResultFile::write_bytes(const std::string& variable, std::size_t offset,
                             std::span<const std::byte> bytes) const {
  if (!write_at(file_.number(), offsets_.at(variable) + offset,
                {reinterpret_cast<const char*>(bytes.data()), bytes.size()}))
    fail();
}

void ResultFile::write_text(const std::string& variable, std::string_view ascii) const {
  const std::u16string wide(ascii.begin(), ascii.end());
  write_bytes(variable, 0, std::as_bytes(std::span(wide)));
}

void ResultFile::publish(bool replace) {
  // Network file systems report a failed write only here.
  if (close(file_.release()) != 0) fail();
  keep_ = true;
  const bool taken = !replace && fs::exists(path_);
  if (taken || rename(draft_path_.c_str(), path_.c_str()) != 0) {
    throw MachineFailure("the result is complete, but stays in {}, since {} {}", draft_path_.string(),
                         path_.string(),
                         taken ? "has appeared meanwhile" : "cannot be written: " + system_error_text());
  }
}

}  // namespace gpusolve

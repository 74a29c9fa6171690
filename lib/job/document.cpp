#include "job/document.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

#include "support/errors.hpp"
#include "support/files.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kLongestJob = 32 << 20;
constexpr int kDeepestNesting = 16;
constexpr int kMostKeys = 10000;

// Watches the parser for repeated keys, which JSON would let pass, and for the limits.
class ParseGuard {
 public:
  explicit ParseGuard(std::string origin) : origin_(std::move(origin)) {}

  bool operator()(int depth, Json::parse_event_t event, const Json& parsed) {
    using Event = Json::parse_event_t;
    if (depth > kDeepestNesting)
      throw Refusal("{}: lists and objects may be nested {} deep at most", origin_, kDeepestNesting);
    if (event != Event::value && ++structures_ > 3 * kMostKeys) {
      throw Refusal("{}: a job may have {} keys, objects and lists at most", origin_, kMostKeys);
    }
    if (event == Event::object_start) open_.emplace_back();
    if (event == Event::object_end) open_.pop_back();
    if (event == Event::key) note_key(parsed.get<std::string>());
    return true;
  }

 private:
  struct OpenObject {
    std::set<std::string> keys;
    std::string last_key;
  };

  void note_key(const std::string& key) {
    open_.back().last_key = key;
    if (open_.back().keys.insert(key).second) return;
    std::string path;
    for (const OpenObject& object : open_) path += (path.empty() ? "" : ".") + object.last_key;
    throw Refusal("{}: this key is given twice in {}", path, origin_);
  }

  std::string origin_;
  std::vector<OpenObject> open_;
  int structures_ = 0;
};

Json parse(const std::string& text, const std::string& origin) {
  try {
    return Json::parse(text, ParseGuard(origin), true, /*ignore_comments=*/true);
  } catch (const Json::exception& error) {
    const std::string_view message = error.what();
    throw Refusal("{} is not valid JSON: {:.300}", origin, message.substr(message.find(']') + 2));
  }
}

}  // namespace

Document::Document(const std::string& text, const std::string& origin, std::filesystem::path folder)
    : json_(std::make_shared<Json>(parse(text, origin))), folder_(std::move(folder)) {}

Document Document::load(const std::string& path) {
  const bool piped = path == "-";
  const std::optional<std::string> text =
      piped ? read_all(STDIN_FILENO, kLongestJob) : read_file(path, kLongestJob);
  if (!text) throw Refusal("cannot read the job '{}': {}", path, system_error_text());
  if (text->size() > kLongestJob) throw Refusal("'{}' is too large for a job, whose limit is 32 MiB", path);
  Document document(*text, piped ? "standard input" : path, std::filesystem::path(path).parent_path());
  std::error_code missing;
  if (std::filesystem::is_directory(path + kFrozenInputsSuffix, missing))
    document.frozen_inputs_ = path + kFrozenInputsSuffix;
  return document;
}

void Document::set(const std::string& assignment) {
  const std::size_t equals = assignment.find('=');
  if (equals == std::string::npos) throw Refusal("--set {}: expected KEY.PATH=VALUE", assignment);
  // A list or an object is meant as JSON, so its faults are reported. No expression starts that way.
  const std::string path = assignment.substr(0, equals);
  const std::string text = assignment.substr(equals + 1);
  const bool is_json = text.starts_with('[') || text.starts_with('{') || Json::accept(text);
  if (Json(assignment).dump(-1, ' ', true, Json::error_handler_t::ignore) !=
      Json(assignment).dump(-1, ' ', true, Json::error_handler_t::replace)) {
    throw Refusal("--set: the text is not valid UTF-8");
  }
  const Json value = is_json ? parse(text, "--set " + path) : Json(text);

  Json* parent = json_.get();
  for (std::size_t start = 0, depth = 0;; ++depth) {
    const std::size_t dot = path.find('.', start);
    const std::string key = path.substr(start, dot - start);
    if (key.empty() || depth > kDeepestNesting)
      throw Refusal("--set {}: expected a path such as time.step", path);
    if (!parent->is_object() && !parent->is_null()) {
      throw Refusal("--set {}: '{}' is not an object; set it as a whole", path,
                    start == 0 ? "the job" : path.substr(0, start - 1));
    }
    if (dot == std::string::npos) {
      (*parent)[key] = value;
      if (value.is_null()) parent->erase(key);
      break;
    }
    parent = &(*parent)[key];
    start = dot + 1;
  }
  set_paths_.push_back(path + ".");
}

bool Document::was_set(const std::string& path) const {
  return std::ranges::any_of(set_paths_, [&](const std::string& set) { return set.starts_with(path + "."); });
}

std::string Document::text() const { return json_->dump(-1, ' ', /*ensure_ascii=*/true); }

}  // namespace gpusolve

#include "io/arrays/contents.hpp"

#include <fmt/ranges.h>

#include <algorithm>

#include "support/errors.hpp"
#include "support/suggest.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kMostNamesShown = 40;

std::string with_dots(std::string path) {
  if (path.starts_with('/')) path.erase(0, 1);
  std::ranges::replace(path, '/', '.');
  return path;
}

}  // namespace

std::string names_there(const std::vector<std::string>& names, const std::string& wanted) {
  const std::size_t shown = std::min(names.size(), kMostNamesShown);
  return fmt::format("The names there are {:.60}{}.{}", fmt::join(names.begin(), names.begin() + shown, ", "),
                     shown < names.size() ? fmt::format(" and {} more", names.size() - shown) : "",
                     suggestion(wanted, names));
}

const Content& choose_content(const std::vector<Content>& contents, const std::optional<std::string>& name) {
  if (contents.empty()) throw Refusal("it holds no variables");
  std::vector<std::string> names;
  std::ranges::transform(contents, std::back_inserter(names), &Content::name);
  auto chosen = contents.begin();
  if (name) {
    chosen = std::ranges::find(contents, *name, &Content::name);
    if (chosen == contents.end())
      chosen = std::ranges::find(contents, with_dots(*name),
                                 [](const Content& one) { return with_dots(one.name); });
    if (chosen == contents.end()) throw Refusal("it has no array '{}'. {}", *name, names_there(names, *name));
  } else if (contents.size() > 1) {
    if (std::ranges::count(contents, "", &Content::fault) != 1)
      throw Refusal("say which array with \"name\". {}", names_there(names, ""));
    chosen = std::ranges::find(contents, "", &Content::fault);
  }
  if (!chosen->fault.empty())
    throw Refusal("{}: expected numbers, but it is {}", chosen->name, chosen->fault);
  return *chosen;
}

}  // namespace gpusolve

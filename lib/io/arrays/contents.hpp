// What a file of named variables holds, and which of them a job means.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace gpusolve {

struct Content {
  std::string name;
  std::string fault = {};  // why it is no array of numbers, to follow "it is"
};

// '.' and '/' both divide a path. Without a name, the file must hold one array of numbers.
const Content& choose_content(const std::vector<Content>& contents, const std::optional<std::string>& name);

// "The names there are a, b. Did you mean 'a'?"
std::string names_there(const std::vector<std::string>& names, const std::string& wanted);

}  // namespace gpusolve

// The text of an expression, and its tokens.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace gpusolve {

struct Text {
  std::string key;  // where it stands in the job
  std::string characters;

  // Throws a Refusal that shows the text with a mark under the place.
  [[noreturn]] void refuse_at(std::size_t offset, std::string_view cause) const;
};

struct Token {
  enum Kind { kNumber, kImaginary, kName, kSuffix, kSymbol, kEnd };
  Kind kind;
  std::string_view spelling;  // for a symbol, the usual one of its spellings
  std::size_t offset;
  double value = 0;
};

// The last token is kEnd. The tokens point into the text.
std::vector<Token> tokenize(const Text& text);

// Whether Matlab would take this as the name of a variable.
bool is_valid_name(std::string_view name);

}  // namespace gpusolve

#include "equation/lexer.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <charconv>

#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kLongestText = 100000;
constexpr std::size_t kLongestName = 63;
constexpr std::size_t kShownEachSide = 50;

// Each spelling, and the usual one. A longer spelling comes before its beginning.
constexpr std::pair<std::string_view, std::string_view> kSymbols[] = {
    {".*", "*"},  {"./", "/"},  {".^", "^"}, {"**", "^"}, {"<=", "<="}, {">=", ">="}, {"==", "=="},
    {"~=", "~="}, {"!=", "~="}, {"&&", "&"}, {"||", "|"}, {"!", "~"},   {"+", "+"},   {"-", "-"},
    {"*", "*"},   {"/", "/"},   {"^", "^"},  {"<", "<"},  {">", ">"},   {"&", "&"},   {"|", "|"},
    {"~", "~"},   {"(", "("},   {")", ")"},  {",", ","},  {"=", "="}};

bool is_letter(unsigned char c) { return std::isalpha(c) != 0; }
bool is_digit(unsigned char c) { return std::isdigit(c) != 0; }
bool is_name_character(char c) { return is_letter(c) || is_digit(c) || c == '_'; }
bool continues_character(char c) { return (c & 0xc0) == 0x80; }

std::string_view leading_name(std::string_view rest) {
  return {rest.begin(), std::ranges::find_if_not(rest, is_name_character)};
}

Token number_at(const Text& text, std::size_t offset) {
  const std::string_view rest = std::string_view(text.characters).substr(offset);
  double value = 0;
  const auto [end, error] = std::from_chars(rest.begin(), rest.end(), value);
  if (error != std::errc()) text.refuse_at(offset, "this number is outside the range of double precision");
  const std::string_view digits(rest.begin(), end);
  const std::string_view name = leading_name(rest.substr(digits.size()));
  if (name == "i" || name == "j")
    return {Token::kImaginary, rest.substr(0, digits.size() + 1), offset, value};
  if (!name.empty())
    text.refuse_at(offset, fmt::format("a product needs its '*': write {}*{}", digits, name));
  return {Token::kNumber, digits, offset, value};
}

[[noreturn]] void refuse_character(const Text& text, std::size_t offset) {
  const std::string_view rest = std::string_view(text.characters).substr(offset);
  const std::string_view character(rest.begin(),
                                   std::find_if_not(rest.begin() + 1, rest.end(), continues_character));
  const char* advice = character.size() > 1               ? "; retype it in plain ASCII"
                       : rest[0] == '[' || rest[0] == '{' ? "; use round brackets"
                       : rest[0] == '\''                  ? "; write derivatives as u_x and u_t"
                       : rest[0] == ';'                   ? "; write one expression, with no ';'"
                                                          : "";
  text.refuse_at(offset, fmt::format("'{}' has no meaning in an expression{}", character, advice));
}

}  // namespace

void Text::refuse_at(std::size_t offset, std::string_view cause) const {
  const std::size_t first = offset - std::min(offset, kShownEachSide);
  std::size_t end = std::min(characters.size(), offset + kShownEachSide);
  while (end < characters.size() && continues_character(characters[end])) ++end;
  std::string shown = characters.substr(first, end - first);
  std::ranges::replace_if(
      shown, [](unsigned char c) { return std::iscntrl(c) != 0; }, ' ');
  throw Refusal("{}, column {}: {}\n    {}\n    {:>{}}", key, offset + 1, cause, shown, '^',
                offset - first + 1);
}

std::vector<Token> tokenize(const Text& text) {
  const std::string_view all = text.characters;
  if (all.size() > kLongestText)
    throw Refusal("{}: an expression may have at most {} characters", text.key, kLongestText);
  std::vector<Token> tokens;
  for (std::size_t offset = 0;
       (offset = all.find_first_not_of(" \t\r\n", offset)) != std::string_view::npos;) {
    const std::string_view rest = all.substr(offset);
    if (is_digit(rest[0]) || (rest.size() > 1 && rest[0] == '.' && is_digit(rest[1]))) {
      offset += tokens.emplace_back(number_at(text, offset)).spelling.size();
    } else if (is_name_character(rest[0])) {
      const Token token = {rest[0] == '_' ? Token::kSuffix : Token::kName, leading_name(rest), offset};
      offset += tokens.emplace_back(token).spelling.size();
    } else {
      const auto* symbol =
          std::ranges::find_if(kSymbols, [&](const auto& pair) { return rest.starts_with(pair.first); });
      if (symbol == std::end(kSymbols)) refuse_character(text, offset);
      tokens.push_back({Token::kSymbol, symbol->second, offset});
      offset += symbol->first.size();
    }
  }
  tokens.push_back({Token::kEnd, "", all.size()});
  return tokens;
}

bool is_valid_name(std::string_view name) {
  return !name.empty() && name.size() <= kLongestName && is_letter(name[0]) && leading_name(name) == name;
}

}  // namespace gpusolve

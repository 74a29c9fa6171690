#include "io/arrays/text_cells.hpp"

#include <algorithm>
#include <array>

#include "io/arrays/number_text.hpp"

namespace gpusolve {
namespace {

constexpr std::string_view kBlanks = " \t";

std::string_view without(std::string_view text, char opening, char closing) {
  const bool enclosed = text.size() >= 2 && text.front() == opening && text.back() == closing;
  return enclosed ? trimmed(text.substr(1, text.size() - 2)) : text;
}

bool take_real(std::string_view& text, double& value) {
  const char* end = parse_real(text.data(), text.data() + text.size(), value);
  if (end != nullptr) text = trimmed(text.substr(end - text.data()));
  return end != nullptr;
}

bool is_imaginary_unit(std::string_view text) { return text == "i" || text == "j"; }

}  // namespace

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(kBlanks)));
  return text.substr(0, text.find_last_not_of(kBlanks) + 1);
}

Cells split_cells(std::string_view line, char separator) {
  Cells cells;
  bool quoted = false;
  for (std::size_t start = 0, n = 0; n <= line.size(); ++n) {
    if (n < line.size()) {
      quoted ^= line[n] == '"';
      if (quoted || (line[n] != separator && (separator != ' ' || line[n] != '\t'))) continue;
    }
    if (separator != ' ' || n > start)
      cells.push_back(without(trimmed(line.substr(start, n - start)), '"', '"'));
    start = n + 1;
  }
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
  return cells;
}

std::optional<CellValue> cell_value(std::string_view cell, char decimal_mark) {
  if (decimal_mark == ',') {
    // A point would then group thousands, or be a mistake.
    if (cell.find('.') != std::string_view::npos) return std::nullopt;
    std::string with_points(cell);
    std::ranges::replace(with_points, ',', '.');
    return cell_value(with_points, '.');
  }
  std::string_view rest = without(cell, '(', ')');
  double first = 0, second = 0;
  if (!take_real(rest, first)) return std::nullopt;
  // Accountants write (5) for -5.
  if (rest.empty()) return cell.front() == '(' ? std::nullopt : std::optional(CellValue{first});
  if (is_imaginary_unit(rest)) return CellValue{{0, first}, true};
  const char sign = rest.front();
  rest = trimmed(rest.substr(1));
  if ((sign != '+' && sign != '-') || !take_real(rest, second) || !is_imaginary_unit(rest))
    return std::nullopt;
  return CellValue{{first, sign == '-' ? -second : second}, true};
}

bool starts_with_spreadsheet_error(std::string_view text) {
  constexpr std::array kErrors = {"#N/A", "#DIV/0!", "#VALUE!", "#NUM!", "#REF!", "#NAME?", "#NULL!"};
  return std::ranges::any_of(kErrors, [&](const char* error) { return text.starts_with(error); });
}

bool looks_like_value(std::string_view cell) {
  constexpr std::array kMissing = {"NA", "N/A", "n/a", "null", "NULL", "None", "-", "?"};
  const auto* first = std::ranges::find_if(cell, [](unsigned char c) { return std::isalnum(c) != 0; });
  const bool full_width = cell.starts_with("\xEF\xBC");
  return full_width || (first != cell.end() && is_digit(*first)) || cell_value(cell, '.') ||
         std::ranges::count(kMissing, cell) > 0 || starts_with_spreadsheet_error(cell);
}

}  // namespace gpusolve

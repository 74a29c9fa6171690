// The first row of numbers settles the separator and the width. Above it, only what cannot be a damaged row
// of numbers is passed over; below it, only comments and empty rows.
#include <algorithm>
#include <cstring>

#include "io/arrays/contents.hpp"
#include "io/arrays/formats.hpp"
#include "io/arrays/number_text.hpp"
#include "io/arrays/text_cells.hpp"
#include "support/errors.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kMostLinesAbove = 1000;
constexpr const char* kDecimalAdvice = R"(If the commas are decimal marks, say "decimal": ",")";

struct Line {
  long long number;
  std::string_view text;  // without the mark of a comment
  bool is_comment;
};

bool contains(std::string_view text, char c) { return text.find(c) != std::string_view::npos; }

class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  std::optional<Line> next() {
    while (!rest_.empty()) {
      const std::string_view line(rest_.begin(),
                                  std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }));
      rest_.remove_prefix(line.size());
      rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : std::min<std::size_t>(1, rest_.size()));
      ++number_;
      // A lone "" is no empty row: it is how a missing value in one column is written.
      if (line.find_first_not_of(" \t,;\"") == std::string_view::npos && trimmed(line) != "\"\"") continue;
      const std::string_view text = trimmed(line);
      if (contains("#%", text.front()) && !starts_with_spreadsheet_error(text))
        return Line{number_, text.substr(1), true};
      return Line{number_, line.substr(0, line.find(" # ")), false};
    }
    return std::nullopt;
  }

 private:
  std::string_view rest_;
  long long number_ = 0;
};

struct Layout {
  char separator;
  std::size_t width;
  std::optional<std::size_t> column = {};  // the only one to read
};

class TextReader {
 public:
  TextReader(const ArrayRequest& request, std::string_view text)
      : request_(request), decimal_mark_(request.decimal_mark.value_or('.')), lines_(text) {}

  DenseArray read() {
    const auto [first, layout] = find_first_row();
    const bool has_header = check_lines_above(layout);
    if (request_.name && !layout.column) refuse_name(*request_.name, layout);
    bool may_be_decimal_commas =
        !request_.decimal_mark && !has_header && layout.separator == ',' && !layout.column;
    for (std::optional<Line> line = first; line; line = lines_.next()) {
      if (line->is_comment) continue;
      add_row(*line, layout);
      may_be_decimal_commas = may_be_decimal_commas && layout.width == 2 && has_decimal_comma(line->text);
    }
    if (may_be_decimal_commas) {
      throw Refusal(R"(line {}: '{:.60}' may be one number or two. {}; if not, "decimal": ".")", first.number,
                    first.text, kDecimalAdvice);
    }
    return as_array(layout.column ? 1 : static_cast<long long>(layout.width));
  }

 private:
  bool is_number(std::string_view cell) const { return cell_value(cell, decimal_mark_).has_value(); }

  bool has_decimal_comma(std::string_view text) const {
    return decimal_mark_ != ',' && contains(text, ',') && cell_value(trimmed(text), ',');
  }

  // The likeliest first.
  std::string separators_in(std::string_view line) const {
    std::string found;
    for (const char separator : {';', '\t', ',', ' '}) {
      if (separator != decimal_mark_ && contains(separator == ' ' ? trimmed(line) : line, separator))
        found += separator;
    }
    return found.empty() ? ";" : found;
  }

  std::optional<std::size_t> named_column(const Layout& layout) const {
    if (!request_.name) return std::nullopt;
    for (std::size_t n = above_.size(); n-- > 0;) {
      const Line& line = above_[n];
      const Cells cells = split_cells(line.text, layout.separator);
      const auto found = std::ranges::find(cells, *request_.name);
      if (found == cells.end() || cells.size() != layout.width) continue;
      if (std::ranges::count(cells, *found) > 1)
        throw Refusal("line {}: several columns are called '{}'", line.number, *found);
      return found - cells.begin();
    }
    return std::nullopt;
  }

  std::pair<Line, Layout> find_first_row() {
    for (std::optional<Line> line; above_.size() < kMostLinesAbove && (line = lines_.next());) {
      for (const char separator : line->is_comment ? "" : separators_in(line->text)) {
        const Cells cells = split_cells(line->text, separator);
        Layout layout = {separator, cells.size()};
        layout.column = named_column(layout);
        const auto is_one = [&](std::string_view cell) { return is_number(cell); };
        if (layout.column ? is_one(cells[*layout.column])
                          : !cells.empty() && std::ranges::all_of(cells, is_one))
          return {*line, layout};
      }
      // Of a long run of comments, only the last can be a header.
      if (line->is_comment && above_.size() > kMostLinesAbove / 2 && above_.back().is_comment)
        above_.pop_back();
      above_.push_back(*line);
    }
    refuse_without_rows();
  }

  // Blames the first line that comes near to a row of numbers.
  [[noreturn]] void refuse_without_rows() {
    for (const Line& line : above_) {
      const char separator = has_decimal_comma(line.text) ? ';' : separators_in(line.text)[0];
      const Cells cells = split_cells(line.text, separator);
      if (line.is_comment || 2 * std::ranges::count_if(cells, looks_like_value) < std::ssize(cells)) continue;
      Layout layout = {separator, cells.size()};
      layout.column = named_column(layout);
      if (request_.name && !layout.column) refuse_name(*request_.name, layout);
      add_row(line, layout);
    }
    throw Refusal(
        R"(it has no row of numbers only. If some columns hold text, pick one that does not with "name")");
  }

  // Returns whether there is a header as wide as the numbers.
  bool check_lines_above(const Layout& layout) const {
    for (std::size_t n = above_.size(); n-- > 0;) {
      const Line& line = above_[n];
      if (line.is_comment) continue;
      const Cells cells = split_cells(line.text, layout.separator);
      // In a single column, "about 3" has no neighbours that show it to be a row of numbers.
      const Cells words = layout.width == 1 ? split_cells(line.text, ' ') : Cells{};
      const bool has_stray_word = words.size() == 2 && is_number(words[1]);
      const std::size_t values = std::ranges::count_if(cells, looks_like_value);
      const bool fits = cells.size() == layout.width;
      const bool has_number =
          std::ranges::any_of(cells, [&](std::string_view cell) { return is_number(cell); });
      if (fits && !has_number && !has_stray_word && values < cells.size()) return true;
      if (fits || 2 * values >= cells.size()) {
        throw Refusal(
            "line {}: '{:.60}' may be a damaged row of numbers. Mend it, or start it with # if it is a "
            "heading",
            line.number, line.text);
      }
    }
    return false;
  }

  [[noreturn]] void refuse_name(const std::string& name, const Layout& layout) const {
    for (const Line& line : above_) {
      const Cells cells = split_cells(line.text, layout.separator);
      if (cells.size() == layout.width && std::ranges::none_of(cells, looks_like_value))
        throw Refusal("line {}: no column is called '{}'. {}", line.number, name,
                      names_there({cells.begin(), cells.end()}, name));
    }
    throw Refusal("no column is called '{}': there is no header with a name for each of the {} columns", name,
                  layout.width);
  }

  void add_row(const Line& line, const Layout& layout) {
    const Cells cells = split_cells(line.text, layout.separator);
    const auto advice = [&](std::string_view text) {
      const auto has_one = [&](std::string_view word) { return has_decimal_comma(word); };
      return std::ranges::any_of(split_cells(text, ' '), has_one) ? fmt::format(". {}", kDecimalAdvice) : "";
    };
    if (cells.size() != layout.width) {
      throw Refusal("line {}: expected {} values as in the rows above, not {}{}", line.number, layout.width,
                    cells.size(), advice(line.text));
    }
    for (std::size_t n = 0; n < cells.size(); ++n) {
      if (layout.column.value_or(n) != n) continue;
      const std::optional<CellValue> value = cell_value(cells[n], decimal_mark_);
      if (!value) {
        throw Refusal("line {}, column {}: expected a number, not {}{}", line.number, n + 1,
                      cells[n].empty() ? "an empty cell" : fmt::format("'{:.60}'", cells[n]),
                      advice(layout.separator == ',' ? line.text : cells[n]));
      }
      values_.push_back(value->number);
      complex_ |= value->complex;
    }
  }

  DenseArray as_array(long long columns) const {
    DenseArray rows = new_dense({columns, std::ssize(values_) / columns}, NumberType::kDouble, complex_);
    for (std::size_t n = 0, size = rows.value_bytes(); n < values_.size(); ++n)
      std::memcpy(&rows.bytes[n * size], &values_[n], size);
    return with_axes_reversed(rows);
  }

  const ArrayRequest& request_;
  const char decimal_mark_;
  Lines lines_;
  std::vector<Line> above_;
  std::vector<std::complex<double>> values_;  // row by row
  bool complex_ = false;
};

}  // namespace

DenseArray read_delimited_text(const ArrayRequest& request, std::string_view text) {
  return TextReader(request, text).read();
}

}  // namespace gpusolve

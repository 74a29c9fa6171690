// The entries are cut into pieces at line ends. One parallel pass counts each piece's entries, which checks
// the header before any memory is taken and tells each piece its place. A second one parses them into that
// place.
#include <algorithm>
#include <cstring>
#include <sstream>

#include "io/arrays/formats.hpp"
#include "io/arrays/number_text.hpp"
#include "support/errors.hpp"
#include "support/parallel.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kPieceBytes = 1 << 20;

bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }

// Goes through the lines that are neither blank nor comments, and through the words of each.
class Lines {
 public:
  Lines(std::string_view text, long long lines_before)
      : next_(text.data()), last_(text.data() + text.size()), number_(lines_before) {}

  bool advance(bool comments_too = false) {
    while (next_ != last_) {
      start_ = word_ = next_;
      const void* newline = std::memchr(next_, '\n', last_ - next_);
      end_ = newline == nullptr ? last_ : static_cast<const char*>(newline);
      next_ = newline == nullptr ? last_ : end_ + 1;
      ++number_;
      skip_blanks();
      if (word_ != end_ && (comments_too || *word_ != '%')) return true;
    }
    return false;
  }

  bool take(long long& value) {
    const auto [end, error] = std::from_chars(word_ + (word_ != end_ && *word_ == '+' ? 1 : 0), end_, value);
    return error == std::errc() && ends_word(end);
  }
  bool take(double& value) {
    const char* end = parse_real(word_, end_, value);
    return end != nullptr && ends_word(end);
  }
  bool is_used_up() const { return word_ == end_; }

  long long number() const { return number_; }
  std::string_view line() const {
    const std::string_view whole(start_, end_);
    return whole.substr(0, whole.find_last_not_of('\r') + 1);
  }
  std::string_view rest() const { return {next_, last_}; }
  [[noreturn]] void refuse_as_not(std::string_view expected) const {
    throw Refusal("line {}: expected {}, not '{:.80}'", number_, expected, line());
  }

 private:
  void skip_blanks() {
    while (word_ != end_ && is_blank(*word_)) ++word_;
  }
  bool ends_word(const char* end) {
    word_ = end;
    skip_blanks();
    return word_ != end || end == end_;
  }

  const char *start_ = nullptr, *word_ = nullptr, *end_ = nullptr, *next_, *last_;
  long long number_;
};

enum class Symmetry { kGeneral, kSymmetric, kSkew, kHermitian };

struct Header {
  bool coordinate = false, complex = false, pattern = false;
  Symmetry symmetry = Symmetry::kGeneral;
  long long rows = 0, columns = 0;
  double entries = 0;

  int parts() const { return complex ? 2 : 1; }
  const char* value_words() const { return pattern ? "" : complex ? "REAL IMAGINARY" : "VALUE"; }
  // The value across the diagonal.
  void mirror(const double* value, double* image) const {
    image[0] = symmetry == Symmetry::kSkew ? -value[0] : value[0];
    if (complex) image[1] = symmetry == Symmetry::kSymmetric ? value[1] : -value[1];
  }
};

Header read_banner(Lines& lines) {
  lines.advance(/*comments_too=*/true);
  std::string banner(lines.line().substr(0, 200));
  std::ranges::transform(banner, banner.begin(), [](unsigned char c) { return std::tolower(c); });
  std::istringstream words(banner.substr(std::min(banner.size(), banner.find_first_not_of("% \t"))));
  const auto choice = [&](std::initializer_list<std::string_view> choices) {
    std::string word;
    words >> word;
    const auto* found = std::ranges::find(choices, word);
    if (found == choices.end()) {
      lines.refuse_as_not(
          "%%MatrixMarket matrix coordinate|array real|integer|complex|pattern "
          "general|symmetric|skew-symmetric|hermitian");
    }
    return found - choices.begin();
  };
  choice({"matrixmarket"});
  choice({"matrix"});
  Header header;
  header.coordinate = choice({"coordinate", "array"}) == 0;
  const auto field = choice({"complex", "pattern", "real", "double", "integer", "unsigned-integer"});
  header.complex = field == 0;
  header.pattern = field == 1;
  header.symmetry = static_cast<Symmetry>(choice({"general", "symmetric", "skew-symmetric", "hermitian"}));
  if (header.pattern && !header.coordinate) lines.refuse_as_not("a pattern to be in coordinate form");
  return header;
}

Header read_header(Lines& lines) {
  Header header = read_banner(lines);
  if (!lines.advance()) throw Refusal("it is truncated: the line with the sizes is missing");
  long long entries = 0;
  if (!lines.take(header.rows) || !lines.take(header.columns) ||
      (header.coordinate && !lines.take(entries)) || !lines.is_used_up() ||
      std::min({header.rows, header.columns, entries}) < 0) {
    lines.refuse_as_not(header.coordinate ? "ROWS COLUMNS ENTRIES" : "ROWS COLUMNS");
  }
  if (header.symmetry != Symmetry::kGeneral && header.rows != header.columns)
    lines.refuse_as_not("a square size for a matrix with a symmetry");
  const auto rows = static_cast<double>(header.rows);
  header.entries = header.coordinate                       ? entries
                   : header.symmetry == Symmetry::kGeneral ? rows * header.columns
                   : header.symmetry == Symmetry::kSkew    ? rows * (rows - 1) / 2
                                                           : rows * (rows + 1) / 2;
  return header;
}

struct Piece {
  std::string_view text;
  long long lines = 0, entries = 0, lines_before = 0, entries_before = 0;
  // Entries off the diagonal, and the line of one on each side of it.
  long long off_diagonal = 0, line_above = 0, line_below = 0, first_image = 0;
};

template <class Work>
void for_each_piece(std::vector<Piece>& pieces, Work work) {
  in_parallel(std::ssize(pieces), 1, [&](long long n, long long /*end*/) {
    // A copy, since neighbours in the vector share cache lines.
    Piece piece = pieces[n];
    work(piece);
    pieces[n] = piece;
  });
}

std::vector<Piece> cut_and_count(const Header& header, const Lines& after_header) {
  std::vector<Piece> pieces;
  for (std::string_view text = after_header.rest(); !text.empty();
       text.remove_prefix(pieces.back().text.size()))
    pieces.push_back({text.substr(0, std::min(text.find('\n', kPieceBytes), text.size()) + 1)});
  for_each_piece(pieces, [](Piece& piece) {
    Lines lines(piece.text, 0);
    while (lines.advance()) ++piece.entries;
    piece.lines = lines.number();
  });
  long long lines = after_header.number(), entries = 0;
  for (Piece& piece : pieces) {
    piece.lines_before = std::exchange(lines, lines + piece.lines);
    piece.entries_before = std::exchange(entries, entries + piece.entries);
  }
  if (entries != header.entries) {
    throw Refusal("{}line {} announces {} entries, one a line, and there are {}",
                  entries < header.entries ? "it is truncated: " : "", after_header.number(), header.entries,
                  entries);
  }
  return pieces;
}

bool take_value(const Header& header, Lines& lines, double* value) {
  if (header.pattern) value[0] = 1;
  return (header.pattern || lines.take(value[0])) && (!header.complex || lines.take(value[1])) &&
         lines.is_used_up();
}

void parse_coordinates(const Header& header, Piece& piece, SparseArray& matrix) {
  Lines lines(piece.text, piece.lines_before);
  for (long long n = piece.entries_before; lines.advance(); ++n) {
    long long row = 0, column = 0;
    double* value = &matrix.values[n * header.parts()];
    if (!lines.take(row) || !lines.take(column) || !take_value(header, lines, value))
      lines.refuse_as_not(fmt::format("ROW COLUMN{}{}", header.pattern ? "" : " ", header.value_words()));
    if (row < 1 || row > header.rows || column < 1 || column > header.columns)
      lines.refuse_as_not(
          fmt::format("a row from 1 to {} and a column from 1 to {}", header.rows, header.columns));
    matrix.row[n] = static_cast<int>(row - 1);
    matrix.column[n] = static_cast<int>(column - 1);
    if (row != column) {
      ++piece.off_diagonal;
      (row < column ? piece.line_above : piece.line_below) = lines.number();
    } else if (header.symmetry == Symmetry::kSkew && (value[0] != 0 || value[header.parts() - 1] != 0)) {
      lines.refuse_as_not("zeros on the diagonal of a skew-symmetric matrix");
    }
  }
}

void resize(SparseArray& matrix, long long entries) {
  matrix.row.resize(entries);
  matrix.column.resize(entries);
  matrix.values.resize(entries * (matrix.complex ? 2 : 1));
}

// The images go after the stored entries, where there is room for them. Returns the new number of entries.
long long add_other_triangle(const Header& header, std::vector<Piece>& pieces, SparseArray& matrix) {
  auto entries = static_cast<long long>(header.entries);
  long long above = 0, below = 0;
  for (Piece& piece : pieces) {
    piece.first_image = std::exchange(entries, entries + piece.off_diagonal);
    above = std::max(above, piece.line_above);
    below = std::max(below, piece.line_below);
  }
  if (above > 0 && below > 0) {
    throw Refusal(
        "line {} is above the diagonal and line {} below it, but a matrix with a symmetry stores one "
        "triangle. "
        "If both are there, its first line must say general",
        above, below);
  }
  for_each_piece(pieces, [&](const Piece& piece) {
    long long image = piece.first_image;
    for (long long n = piece.entries_before; n < piece.entries_before + piece.entries; ++n) {
      if (matrix.row[n] == matrix.column[n]) continue;
      matrix.row[image] = matrix.column[n];
      matrix.column[image] = matrix.row[n];
      header.mirror(&matrix.values[n * header.parts()], &matrix.values[image++ * header.parts()]);
    }
  });
  return entries;
}

SparseArray read_coordinates(const Header& header, std::vector<Piece>& pieces) {
  SparseArray matrix = new_sparse(header.rows, header.columns, header.complex);
  const bool one_triangle = header.symmetry != Symmetry::kGeneral;
  resize(matrix, static_cast<long long>(header.entries) * (one_triangle ? 2 : 1));
  for_each_piece(pieces, [&](Piece& piece) { parse_coordinates(header, piece, matrix); });
  if (one_triangle) resize(matrix, add_other_triangle(header, pieces, matrix));
  return matrix;
}

DenseArray read_columns(const Header& header, std::vector<Piece>& pieces) {
  DenseArray array = new_dense({header.rows, header.columns}, NumberType::kDouble, header.complex);
  const bool one_triangle = header.symmetry != Symmetry::kGeneral;
  const int parts = header.parts();
  Buffer<double> triangle(one_triangle ? static_cast<std::size_t>(header.entries) * parts : 0);
  auto* full = array.numbers<double>();
  double* stored = one_triangle ? triangle.data() : full;
  for_each_piece(pieces, [&](const Piece& piece) {
    Lines lines(piece.text, piece.lines_before);
    for (long long n = piece.entries_before; lines.advance(); ++n) {
      if (!take_value(header, lines, stored + n * parts)) lines.refuse_as_not(header.value_words());
    }
  });
  if (!one_triangle) return array;
  std::ranges::fill(array.bytes, std::byte{0});
  const long long size = header.rows;
  for (long long column = 0; column < size; ++column) {
    for (long long row = column + (header.symmetry == Symmetry::kSkew ? 1 : 0); row < size; ++row) {
      header.mirror(stored, full + (column + row * size) * parts);
      std::copy_n(stored, parts, full + (row + column * size) * parts);
      stored += parts;
    }
  }
  return array;
}

}  // namespace

Array read_matrix_market(std::string_view text) {
  Lines lines(text, 0);
  const Header header = read_header(lines);
  std::vector<Piece> pieces = cut_and_count(header, lines);
  if (header.coordinate) return read_coordinates(header, pieces);
  return read_columns(header, pieces);
}

}  // namespace gpusolve

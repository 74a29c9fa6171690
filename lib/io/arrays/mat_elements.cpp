#include "io/arrays/mat_elements.hpp"

#include <zlib.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <optional>

#include "support/buffer.hpp"
#include "support/errors.hpp"
#include "support/rounding.hpp"

namespace gpusolve {
namespace {

constexpr std::size_t kHeaderBytes = 128, kTagBytes = 8;
constexpr unsigned kMatrix = 14, kCompressed = 15;
constexpr unsigned kStructClass = 2, kFirstDenseClass = 6, kLastDenseClass = 15, kComplexFlag = 0x800;
constexpr std::array<std::size_t, kMatrix> kBytesOfType = {0, 1, 1, 2, 2, 4, 4, 4, 0, 8, 0, 0, 8, 8};
constexpr int kDeepestStruct = 100;

std::uint32_t word_at(const MatElement& element, std::size_t offset) {
  std::uint32_t word = 0;
  std::memcpy(&word, &element.bytes[offset], sizeof word);
  return element.big_endian ? __builtin_bswap32(word) : word;
}

// Takes the first element off those in `rest`, if it is whole.
std::optional<MatElement> take_element(MatElement& rest) {
  if (rest.bytes.size() < kTagBytes) return std::nullopt;
  // Up to four bytes may lie in the tag itself.
  const std::uint32_t first = word_at(rest, 0);
  const bool is_short = first >> 16 != 0;
  const std::size_t start = is_short ? 4 : kTagBytes, size = is_short ? first >> 16 : word_at(rest, 4);
  if (start + size > rest.bytes.size()) return std::nullopt;
  const MatElement element = {first & 0xFFFF, rest.bytes.substr(start, size), rest.big_endian};
  const std::size_t padded = round_up(start + size, element.type == kCompressed ? 1 : kTagBytes);
  rest.bytes.remove_prefix(std::min(padded, rest.bytes.size()));
  return element;
}

Buffer<char> unpacked(std::string_view packed) {
  constexpr std::size_t kPieceBytes = 1 << 20;
  z_stream stream = {};
  stream.next_in = reinterpret_cast<Bytef*>(const_cast<char*>(packed.data()));
  stream.avail_in = packed.size();
  Buffer<char> bytes;
  int status = inflateInit(&stream);
  while (status == Z_OK) {
    bytes.resize(stream.total_out + kPieceBytes);
    stream.next_out = reinterpret_cast<Bytef*>(&bytes[stream.total_out]);
    stream.avail_out = kPieceBytes;
    status = inflate(&stream, Z_NO_FLUSH);
  }
  bytes.resize(stream.total_out);
  inflateEnd(&stream);
  if (status != Z_STREAM_END) throw Refusal("it is damaged: its compressed values fail their check");
  return bytes;
}

// Its elements are the flags, the shape and the name, and then the values or the fields.
void check_matrix(MatElement matrix, int depth) {
  std::vector<MatElement> parts;
  while (const std::optional<MatElement> part = take_element(matrix)) parts.push_back(*part);
  if (parts.size() < 3 || parts[0].bytes.size() < 4) return;
  const std::uint32_t flags = word_at(parts[0], 0), kind = flags & 0xFF;
  for (const MatElement& part : parts) {
    if (kind == kStructClass && part.type == kMatrix && depth < kDeepestStruct) check_matrix(part, depth + 1);
  }
  if (kind < kFirstDenseClass || kind > kLastDenseClass) return;
  double count = 1;
  for (std::size_t offset = 0; offset + 4 <= parts[1].bytes.size(); offset += 4)
    count *= word_at(parts[1], offset);
  for (std::size_t n = 3; count > 0 && n < ((flags & kComplexFlag) != 0 ? 5 : 4); ++n) {
    if (n >= parts.size() || parts[n].type >= kMatrix ||
        parts[n].bytes.size() != count * kBytesOfType[parts[n].type])
      throw Refusal("it is damaged: its values do not fit its shape");
  }
}

}  // namespace

std::vector<MatElement> mat_variables(std::string_view file) {
  std::vector<MatElement> variables;
  if (file.size() >= kHeaderBytes) {
    MatElement rest = {0, file.substr(kHeaderBytes), file[kHeaderBytes - 2] == 'M'};
    while (const std::optional<MatElement> variable = take_element(rest)) variables.push_back(*variable);
    if (rest.bytes.empty()) return variables;
  }
  throw Refusal("it is truncated: it ends after {} bytes, within a variable", file.size());
}

void check_mat_variable(const MatElement& variable) {
  if (variable.type != kCompressed) return check_matrix(variable, 0);
  const Buffer<char> bytes = unpacked(variable.bytes);
  const std::size_t tag = std::min(kTagBytes, bytes.size());
  check_matrix({kMatrix, {bytes.data() + tag, bytes.size() - tag}, variable.big_endian}, 0);
}

}  // namespace gpusolve

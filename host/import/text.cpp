#include "import/text.h"

#include <unicode/normalizer2.h>
#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>

#include "import/limits.h"

namespace midge::host {
namespace {

icu::UnicodeString unicode(std::string_view bytes, const char* encoding) {
  limits::check(bytes.size(), limits::textBytes, "bytes of text");
  return {bytes.data(), static_cast<int32_t>(bytes.size()), encoding};
}

std::string utf8(const icu::UnicodeString& text) {
  std::string bytes;
  text.toUTF8String(bytes);
  return bytes;
}

bool isAscii(std::string_view text) {
  return std::all_of(text.begin(), text.end(), [](unsigned char c) { return c < 0x80; });
}

}  // namespace

std::string decoded(std::string bytes) {
  UErrorCode error = U_ZERO_ERROR;
  int32_t markSize = 0;
  const auto size = static_cast<int32_t>(std::min<size_t>(bytes.size(), 8));
  const char* encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &markSize, &error);
  if (encoding == nullptr || std::string_view(encoding) == "UTF-8") return std::move(bytes.erase(0, markSize));
  return utf8(unicode(std::string_view(bytes).substr(markSize), encoding));
}

std::string wellFormed(std::string_view text) { return utf8(unicode(text, "UTF-8")); }

std::string lowerCase(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::string folded(std::string_view name) {
  // Composing a run of accents takes time in proportion to its square, and no real name is this long.
  constexpr size_t kLongest = 1024;
  if (name.size() > kLongest || isAscii(name) || wellFormed(name) != name) return lowerCase(name);
  UErrorCode error = U_ZERO_ERROR;
  const icu::Normalizer2* folding = icu::Normalizer2::getNFKCCasefoldInstance(error);
  if (folding == nullptr) throw std::bad_alloc();
  return utf8(folding->normalize(unicode(name, "UTF-8"), error));
}

std::string_view trimmed(std::string_view text, std::string_view unwanted) {
  text.remove_prefix(std::min(text.find_first_not_of(unwanted), text.size()));
  return text.substr(0, text.find_last_not_of(unwanted) + 1);
}

std::string inQuotes(std::string_view text, size_t longest) {
  while (longest > 0 && longest < text.size() && U8_IS_TRAIL(text[longest])) --longest;
  std::string shown = wellFormed(text.substr(0, longest));
  const bool isUtf8 = shown == text.substr(0, longest);
  std::replace_if(
      shown.begin(), shown.end(), [](unsigned char c) { return c < ' ' || c == 127; }, '?');
  return '"' + shown + (text.size() > longest ? "...\"" : "\"") + (isUtf8 ? "" : " (which is not saved as UTF-8)");
}

std::string linePrefix(std::string_view text, size_t offset) {
  const std::string_view before = text.substr(0, offset);
  const auto breaks = [&before](char end) { return std::count(before.begin(), before.end(), end); };
  return "line " + std::to_string(1 + std::max(breaks('\n'), breaks('\r'))) + ": ";
}

}  // namespace midge::host

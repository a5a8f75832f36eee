#include "import/text_reader.h"

#include <algorithm>
#include <limits>

#include "import/file_error.h"

namespace midge::host {
namespace {

bool isBlank(char c) { return c == ' ' || c == '\t'; }

void skipBlanks(std::string_view& text) {
  while (!text.empty() && isBlank(text.front())) text.remove_prefix(1);
}

}  // namespace

bool TextReader::nextLine() {
  line_ = {};
  while (line_.empty() && !unread_.empty()) {
    size_t length = 0;
    while (length < unread_.size() && unread_[length] != '\n' && unread_[length] != '\r') ++length;
    line_ = unread_.substr(0, length);
    unread_.remove_prefix(length);
    lineIsEnded_ = !unread_.empty();
    if (lineIsEnded_) unread_.remove_prefix(startsWith(unread_, "\r\n") ? 2 : 1);
    ++lineNumber_;
    skipBlanks(line_);
  }
  return !line_.empty();
}

std::string_view TextReader::word() {
  size_t length = 0;
  while (length < line_.size() && !isBlank(line_[length])) ++length;
  const std::string_view result = line_.substr(0, length);
  line_.remove_prefix(length);
  skipBlanks(line_);
  return result;
}

std::string TextReader::keyword() {
  const std::string_view text = word();
  const bool isPlain = std::all_of(text.begin(), text.end(), [](unsigned char c) { return c > ' ' && c < 127; });
  if (!isPlain && text[0] != '#') fail(inQuotes(text) + " is no keyword: it has an invisible or foreign character");
  return lowerCase(text);
}

std::string_view TextReader::wordOnAnyLine() {
  if (line_.empty()) nextLine();
  return word();
}

double TextReader::toNumber(std::string_view word) const {
  if (const std::optional<double> value = parseNumber<double>(word)) return *value;
  // Older Windows programs write NaN as "-1.#IND00" or "1.#QNAN".
  if (word.find("1.#") <= 1) return std::numeric_limits<double>::quiet_NaN();
  if (word.empty()) fail("a number is missing");
  const bool hasComma = word.find(',') != std::string_view::npos;
  fail(inQuotes(word) + " is not a number" + (hasComma ? "; decimals need a point, not a comma" : ""));
}

void TextReader::fail(const std::string& cause) const {
  throw BadInput("line " + std::to_string(lineNumber_) + ": " + cause +
                 (lineIsEnded_ ? "" : "; the file seems truncated"));
}

}  // namespace midge::host

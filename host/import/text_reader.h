// Lines, words and numbers of the line-based formats.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "import/text.h"

namespace midge::host {

/// Lines end in LF, CRLF or CR. The text stays the caller's.
class TextReader {
 public:
  static constexpr const char* kUnendedLineWarning = "the last line has no line break, so it may have been cut short";

  explicit TextReader(std::string_view text) : unread_(text) {}

  /// Moves to the next line that is not blank; false at the end of the text.
  bool nextLine();
  /// The next word of this line; empty at its end.
  std::string_view word();
  /// The first word of a statement, in lower case. Fails unless it is plain ASCII or starts a comment, since a stray
  /// byte-order mark or no-break space would otherwise hide the statement.
  std::string keyword();
  /// The next word of this line or a later one; empty at the end of the text.
  std::string_view wordOnAnyLine();
  /// What word() has not yet taken from this line.
  std::string_view restOfLine() const { return trimmed(line_); }
  void skipRestOfLine() { line_ = {}; }
  /// False on a last line with no line break, which may have been cut short.
  bool lineIsEnded() const { return lineIsEnded_; }
  /// All that follows this line.
  std::string_view unread() const { return unread_; }

  /// `word` as a number, or fail().
  double toNumber(std::string_view word) const;
  /// The next word of this line as a number, or fail().
  float number() { return static_cast<float>(toNumber(word())); }
  /// Throws BadInput with the line's number.
  [[noreturn]] void fail(const std::string& cause) const;

 private:
  std::string_view unread_;
  std::string_view line_;
  size_t lineNumber_ = 0;
  bool lineIsEnded_ = true;
};

}  // namespace midge::host

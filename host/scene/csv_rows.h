#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser;

namespace midge::host {

/// Splits text into rows of trimmed cells, a few at a time. The text stays the caller's.
class CsvRows {
 public:
  using Row = std::vector<std::string>;

  CsvRows(std::string_view text, char separator);
  CsvRows(const CsvRows&) = delete;
  CsvRows& operator=(const CsvRows&) = delete;
  ~CsvRows();

  /// The next row that is not blank; null at the end. It lasts until the next call. Throws BadInput.
  const Row* next();
  /// Of the row last given, or at fault: from 1 and with blank rows counted, as in a spreadsheet.
  size_t rowNumber() const { return rowNumber_; }

 private:
  static void onCell(void* cell, size_t size, void* self);
  static void onRowEnd(int ending, void* self);
  void parseMore();

  std::unique_ptr<csv_parser> parser_;
  std::string_view unread_;
  std::deque<std::pair<size_t, Row>> ready_;
  Row open_;
  Row given_;
  size_t rowsEnded_ = 0;
  size_t rowNumber_ = 0;
  int lastEnding_ = 0;
  bool isFinished_ = false;
  const char* fault_ = nullptr;  ///< It waits until the rows before it have been given.
};

}  // namespace midge::host

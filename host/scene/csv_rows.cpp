#include "scene/csv_rows.h"

#include <csv.h>

#include <algorithm>
#include <functional>
#include <tuple>

#include "import/file_error.h"
#include "import/text.h"

namespace midge::host {

CsvRows::CsvRows(std::string_view text, char separator) : parser_(std::make_unique<csv_parser>()), unread_(text) {
  // Unless it is strict, a stray quote takes the rows after it into its cell.
  csv_init(parser_.get(), CSV_REPALL_NL | CSV_STRICT | CSV_STRICT_FINI);
  csv_set_delim(parser_.get(), separator);
  csv_set_blk_size(parser_.get(), 1 << 20);
}

CsvRows::~CsvRows() { csv_free(parser_.get()); }

const CsvRows::Row* CsvRows::next() {
  while (ready_.empty() && !isFinished_ && fault_ == nullptr) parseMore();
  if (!ready_.empty()) {
    std::tie(rowNumber_, given_) = std::move(ready_.front());
    ready_.pop_front();
    return &given_;
  }
  if (fault_ == nullptr) return nullptr;
  rowNumber_ = rowsEnded_ + 1;
  throw BadInput(fault_);
}

void CsvRows::parseMore() {
  constexpr size_t kMaxColumns = 16'384;
  const std::string_view block = unread_.substr(0, 1024);
  unread_.remove_prefix(block.size());
  isFinished_ = block.empty();
  if (isFinished_ && csv_fini(parser_.get(), onCell, onRowEnd, this) != 0) {
    fault_ = "a quote is never closed";
  } else if (!isFinished_ &&
             csv_parse(parser_.get(), block.data(), block.size(), onCell, onRowEnd, this) != block.size()) {
    fault_ = "a quote is out of place; a cell with one in it must be in quotes, with that one doubled";
  } else if (open_.size() > kMaxColumns) {
    fault_ = "it is over the limit of 16384 cells";
  }
}

void CsvRows::onCell(void* cell, size_t size, void* self) {
  static_cast<CsvRows*>(self)->open_.emplace_back(trimmed({static_cast<const char*>(cell), size}));
}

void CsvRows::onRowEnd(int ending, void* self) {
  CsvRows& rows = *static_cast<CsvRows*>(self);
  Row& row = rows.open_;
  const bool finishesCrLf = ending == '\n' && rows.lastEnding_ == '\r' && row.empty();
  rows.lastEnding_ = ending;
  if (!finishesCrLf) ++rows.rowsEnded_;
  if (!std::all_of(row.begin(), row.end(), std::mem_fn(&std::string::empty)))
    rows.ready_.emplace_back(rows.rowsEnded_, row);
  row.clear();
}

}  // namespace midge::host

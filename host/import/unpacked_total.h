#pragma once

#include "import/limits.h"

namespace midge::host {

/// Holds all the compressed parts of a file together against the limit, since any number of them may share their bytes.
class UnpackedTotal {
 public:
  explicit UnpackedTotal(uint64_t fileBytes) : fileBytes_(fileBytes) {}

  void addSideFile(uint64_t bytes) { fileBytes_ += bytes; }

  /// Call it with what a part claims, before unpacking it. Throws BadInput.
  void add(uint64_t bytes) {
    limits::checkUnpacked(bytes, fileBytes_);  // Alone first, so that the sum cannot wrap.
    limits::checkUnpacked(total_ += bytes, fileBytes_);
  }

 private:
  uint64_t fileBytes_;
  uint64_t total_ = 0;
};

}  // namespace midge::host

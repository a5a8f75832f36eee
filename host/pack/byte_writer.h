#pragma once

#include <cstdint>
#include <cstring>
#include <string>

#include "import/limits.h"

namespace midge::host {

/// A growing block of records that refer to each other by offset.
class ByteWriter {
 public:
  uint32_t size() const { return static_cast<uint32_t>(bytes_.size()); }
  const std::string& bytes() const { return bytes_; }

  /// Adds zeros up to a multiple of `alignment`, then `count` more, and gives where those start.
  uint32_t reserve(size_t count, size_t alignment = 1) {
    const size_t start = (bytes_.size() + alignment - 1) / alignment * alignment;
    limits::check(start + count, INT32_MAX, "bytes of output");
    bytes_.resize(start + count);
    return static_cast<uint32_t>(start);
  }
  template <class T>
  void set(size_t offset, const T& value) {
    std::memcpy(&bytes_[offset], &value, sizeof value);
  }
  template <class T>
  void add(const T& value) {
    set(reserve(sizeof value, alignof(T)), value);
  }
  void addByte(size_t value) { add(static_cast<uint8_t>(value)); }

 private:
  std::string bytes_;
};

}  // namespace midge::host

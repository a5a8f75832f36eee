#include "midge/base/tuned.h"

#include "midge/raster/runs.h"

#include "midge/raster/fill.h"
#include "midge/raster/walker.h"

namespace midge::detail {
namespace {

/// Steps along a row of the depth buffer. Long spans are mostly empty or wholly hidden, so it tries blocks first.
struct DepthScan {
  static constexpr int kBlock = 8;
  uint16_t* depth;
  uint32_t value;
  uint32_t step;

  MIDGE_INLINE void advance(int pixels) {
    depth = opaque(depth + pixels);
    value += step * pixels;
  }

#if MIDGE_LANES == 1
  MIDGE_INLINE bool skipBlock() {
    const uint32_t nearest = (value + wrapping(greater<int32_t>(asSigned(step), 0)) * (kBlock - 1)) >> 16;
    if (!areAbove<kBlock>(depth, nearest)) return false;
    advance(kBlock);
    return true;
  }
  /// The block must start at a multiple of 4 bytes.
  MIDGE_INLINE bool takeBlock() {
    using AlignedPair __attribute__((may_alias)) = uint32_t;
    auto* pairs = reinterpret_cast<AlignedPair*>(depth);
    // Read and written side by side, pairs move two at a time.
    const auto eitherOf = [pairs](int i) MIDGE_INLINE_LAMBDA { return opaque(pairs[i] | pairs[i + 1]); };
    if ((eitherOf(0) | eitherOf(2)) != 0) return false;
    unrolled<kBlock / 4>([&](int i) MIDGE_INLINE_LAMBDA {
      const uint32_t first = takeTwoDepths(value, step);
      const uint32_t second = takeTwoDepths(value, step);
      pairs[2 * i] = first;
      pairs[2 * i + 1] = second;
    });
    depth = opaque(depth + kBlock);
    return true;
  }
#else
  MIDGE_INLINE Lanes nearAt(int i) const { return (value + (laneIndices() + wrapping(i * kLanes)) * step) >> 16; }
  template <class Test>
  MIDGE_INLINE bool anyInBlock(Test test) const {
    SignedLanes any{};
    unrolled<kBlock / kLanes>(
        [&](int i) MIDGE_INLINE_LAMBDA { any |= test(asSigned(nearAt(i)), asSigned(loadPixels(depth + i * kLanes))); });
    return anyOf(any);
  }
  MIDGE_INLINE bool skipBlock() {
    if (anyInBlock([](SignedLanes near, SignedLanes old) MIDGE_INLINE_LAMBDA { return near >= old; })) return false;
    advance(kBlock);
    return true;
  }
  MIDGE_INLINE bool takeBlock() {
    if (anyInBlock([](SignedLanes near, SignedLanes old) MIDGE_INLINE_LAMBDA { return near <= old; })) return false;
    unrolled<kBlock / kLanes>([&](int i) MIDGE_INLINE_LAMBDA { storePixels(depth + i * kLanes, nearAt(i)); });
    advance(kBlock);
    return true;
  }
#endif

  /// Stops at the first pixel that is not hidden.
  MIDGE_INLINE void skipHidden(const uint16_t* end) {
    if (value >> 16 >= *depth) return;
    for (const uint16_t* last = opaque(end - kBlock); depth <= last && skipBlock();) {
    }
    while (depth != end && value >> 16 < *depth) advance(1);
  }
  /// Writes depths up to the first pixel that is not nearer than what is there.
  MIDGE_INLINE void takeVisible(const uint16_t* end) {
    const auto takePixel = [this]() MIDGE_INLINE_LAMBDA {
      const uint32_t near = opaque(value >> 16);
      if (near <= *depth) return false;
      *depth = static_cast<uint16_t>(near);
      advance(1);
      return true;
    };
    if (reinterpret_cast<uintptr_t>(depth) % sizeof(TwoPixels) != 0 && !takePixel()) return;
    for (const uint16_t* last = opaque(end - kBlock); depth <= last && takeBlock();) {
    }
    if constexpr (kLanes == 1) takeEmptyPairs(depth, end, value, step, [](uint16_t* /*pair*/) {});
    while (depth != end && takePixel()) {
    }
  }
};

}  // namespace

void drawRuns(const Target& target, const WideTriangle& triangle, const ValuePlane& depth, const RunShader& shader) {
  trace(target, triangle);
  const Row* const stop = &target.row(lesser<int32_t>(triangle.bottom, target.bottom));
  int32_t y = triangle.top;
  for (const Row* at = &target.row(y); at != stop; ++at, ++y) {
    const Row& row = *at;
    if (row.from() >= row.to()) continue;
    const uint16_t* const end = row.depths + row.to();
    for (DepthScan scan{row.depths + row.from(), depth.at(row.from(), y), depth.perColumn}; scan.depth < end;) {
      scan.skipHidden(end);
      if (scan.depth == end) break;
      const auto from = static_cast<int32_t>(scan.depth - row.depths);
      scan.takeVisible(end);
      const auto to = static_cast<int32_t>(scan.depth - row.depths);
      if (MIDGE_LIKELY(to != from)) {
        shader.shade(row, y, from, to);
        continue;
      }
      uint16_t& color = row.colors()[from];
      const uint16_t old = color;
      shader.shade(row, y, from, from + 1);
      if (!winsTie<uint32_t>(color, old, target.swapShift)) color = old;
      scan.advance(1);
    }
  }
}

}  // namespace midge::detail

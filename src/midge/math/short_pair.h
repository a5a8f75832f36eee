// Two 16-bit numbers, as the CPU multiplies them best. The results are the same on every CPU.
#pragma once

#include "midge/math/fixed.h"

#if defined(__ARM_FEATURE_SIMD32)
#include <arm_acle.h>
#endif

namespace midge::detail {

class ShortPair {
 public:
  ShortPair() = default;
#if defined(__ARM_FEATURE_SIMD32)
  /// Each is cut to 16 bits.
  MIDGE_INLINE ShortPair(int32_t first, int32_t second)
      : both_(asSigned(static_cast<uint16_t>(first) | wrapping(second) << 16)) {}
  MIDGE_INLINE explicit ShortPair(const int16_t* pair) { __builtin_memcpy(&both_, pair, sizeof both_); }
  MIDGE_INLINE int32_t first() const { return static_cast<int16_t>(both_); }
  MIDGE_INLINE int32_t second() const { return both_ >> 16; }
  MIDGE_INLINE friend int32_t dot(ShortPair a, ShortPair b) { return __smuad(a.both_, b.both_); }

 private:
  int16x2_t both_;
#else
  MIDGE_INLINE ShortPair(int32_t first, int32_t second)
      : first_(static_cast<int16_t>(first)), second_(static_cast<int16_t>(second)) {}
  MIDGE_INLINE explicit ShortPair(const int16_t* pair) : first_(pair[0]), second_(pair[1]) {}
  MIDGE_INLINE int32_t first() const { return first_; }
  MIDGE_INLINE int32_t second() const { return second_; }
  MIDGE_INLINE friend int32_t dot(ShortPair a, ShortPair b) { return a.first_ * b.first_ + a.second_ * b.second_; }

 private:
  int32_t first_;
  int32_t second_;
#endif
};

}  // namespace midge::detail

// Two 16-bit numbers, as the CPU multiplies them best. The results are the same on every CPU.
#pragma once

#include "midge/math/fixed.h"
#include "midge/math/turn_table.h"

#if defined(__ARM_FEATURE_SIMD32)
#include <arm_acle.h>
#endif

namespace midge::detail {

class ShortPair {
 public:
  ShortPair() = default;
#if defined(__ARM_FEATURE_SIMD32)
  /// Each must fit 16 bits.
  MIDGE_INLINE ShortPair(int32_t first, int32_t second) {
    __asm__("pkhbt %0, %1, %2, lsl #16" : "=r"(both_) : "r"(first), "r"(second));  // GCC has no intrinsic for it.
  }
  MIDGE_INLINE explicit ShortPair(const int16_t* pair) { __builtin_memcpy(&both_, pair, sizeof both_); }
  MIDGE_INLINE explicit ShortPair(const SinCosQ14& pair) {
    __builtin_memcpy(&both_, &pair, sizeof both_);
    both_ = opaque(both_);  // Otherwise each half is read by itself.
  }
  MIDGE_INLINE int32_t first() const { return static_cast<int16_t>(both_); }
  MIDGE_INLINE int32_t second() const { return both_ >> 16; }
  MIDGE_INLINE friend int32_t dot(ShortPair a, ShortPair b) { return __smuad(a.both_, b.both_); }

 private:
  int16x2_t both_;
#else
  MIDGE_INLINE ShortPair(int32_t first, int32_t second) : first_(first), second_(second) {}
  MIDGE_INLINE explicit ShortPair(const int16_t* pair) : first_(pair[0]), second_(pair[1]) {}
  MIDGE_INLINE explicit ShortPair(const SinCosQ14& pair) : first_(pair.sine), second_(pair.cosine) {}
  MIDGE_INLINE int32_t first() const { return first_; }
  MIDGE_INLINE int32_t second() const { return second_; }
  MIDGE_INLINE friend int32_t dot(ShortPair a, ShortPair b) { return a.first_ * b.first_ + a.second_ * b.second_; }

 private:
  int32_t first_;
  int32_t second_;
#endif
};

}  // namespace midge::detail

#pragma once

#include "midge/render/projection.h"

namespace midge::detail {

struct ClipVertex {
  ClipPoint point;
  WideVertex vertex;  ///< Its attributes. The position and depth are left for the caller to project.
};

/// In a file that is compiled for size, an assignment would call memcpy, which on chips often goes byte by byte.
template <class Vertex>
MIDGE_INLINE void copyWords(Vertex& to, const Vertex& from) {
  using Word = uint32_t __attribute__((may_alias));
  static_assert(alignof(Vertex) % sizeof(Word) == 0);
  constexpr int kCount = sizeof(Vertex) / sizeof(Word);
  uint32_t words[kCount];  // Reading them all first lets the CPU move them in pairs.
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { words[i] = reinterpret_cast<const Word*>(&from)[i]; });
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { reinterpret_cast<Word*>(&to)[i] = words[i]; });
}

/// How far along an edge a clip plane cuts it. It is always measured from the inner end, so that both triangles on an
/// edge cut it at the same point.
class ClipShare {
 public:
  MIDGE_INLINE ClipShare(int32_t innerDistance, int32_t outerDistance)
      : q31(static_cast<int32_t>((uint64_t{wrapping(innerDistance)} << 31) /
                                 (wrapping(innerDistance) - wrapping(outerDistance)))) {}

  MIDGE_INLINE int32_t of(int32_t inner, int32_t outer) const {
    return inner + static_cast<int32_t>((wideProduct(outer - inner, q31) + (1 << 30)) >> 31);
  }
  MIDGE_INLINE ClipPoint of(const ClipPoint& inner, const ClipPoint& outer) const {
    return {of(inner.x, outer.x), of(inner.y, outer.y), of(inner.w, outer.w)};
  }

  const int32_t q31;
};

/// Cuts triangles to the clip planes.
class Clipper {
 public:
  /// The three corners go in here, and the polygon comes out here.
  ClipVertex* polygon() { return polygon_; }

  /// Cuts by the planes in `outcodes`, and returns how many corners are left.
  int clip(const Projection& projection, uint32_t outcodes);

 private:
  static constexpr int kMaxCorners = 3 + Projection::kPlanes;
  ClipVertex polygon_[kMaxCorners];
  ClipVertex before_[kMaxCorners];
};

}  // namespace midge::detail

#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/render/clipper.h"

#include "midge/raster/polygon_cut.h"

namespace midge::detail {
namespace {

MIDGE_NOINLINE void cut(const ClipVertex& inner, const ClipVertex& outer, int32_t innerDistance, int32_t outerDistance,
                        ClipVertex& out) {
  const ClipShare share(innerDistance, outerDistance);
  const auto mixBytes = [shareQ31 = share.q31](uint8_t a, uint8_t b) MIDGE_INLINE_LAMBDA {
    return static_cast<uint8_t>(a + (((b - a) * (shareQ31 >> 15) + 0x8000) >> 16));
  };
  const WideVertex& a = inner.vertex;
  const WideVertex& b = outer.vertex;
  out.point = share.of(inner.point, outer.point);
  out.vertex.u = share.of(a.u, b.u);
  out.vertex.v = share.of(a.v, b.v);
  out.vertex.color = {mixBytes(a.color.r, b.color.r), mixBytes(a.color.g, b.color.g), mixBytes(a.color.b, b.color.b)};
  out.vertex.level = mixBytes(a.level, b.level);
}

}  // namespace

int Clipper::clip(const Projection& projection, uint32_t outcodes) {
  int count = 3;
  for (int plane = 0; plane < Projection::kPlanes && count >= 3; ++plane) {
    if ((outcodes >> plane & 1U) == 0) continue;
    int32_t distances[kMaxCorners];
    int32_t anyOutside = 0;
    for (int i = 0; i < count; ++i) anyOutside |= distances[i] = projection.distance(plane, polygon_[i].point);
    if (anyOutside >= 0) continue;

    for (int i = 0; i < count; ++i) copyWords(before_[i], polygon_[i]);
    count = cutByPlane(
        distances, count, [this](int from, int to) MIDGE_INLINE_LAMBDA { copyWords(polygon_[to], before_[from]); },
        [&](int inner, int outer, int to) MIDGE_INLINE_LAMBDA {
          cut(before_[inner], before_[outer], distances[inner], distances[outer], polygon_[to]);
        });
  }
  return count;
}

}  // namespace midge::detail

#include "midge/base/tuned.h"

#include "midge/flat/plane_painter.h"
#include "midge/render/gatherer.h"

namespace midge::detail {
namespace {

constexpr int kPlanes = 6;

struct Corner {
  Vector3 point;
  Vector2 weights;
};

Vector3 inSubpixels(const View& view, const Vector3& clip) {
  const float scale = view.perspective ? 32768 : 32768 / view.flatW;
  return {clip.x * scale, clip.y * scale, clip.z};
}

}  // namespace

PlaneClipper::PlaneClipper(const View& view)
    : limits_{lesser<float>(view.edges[0] * 32768 + 16, INT16_MAX),
              lesser<float>(view.edges[1] * 32768 + 16, INT16_MAX)},
      near_(view.nearW),
      far_(view.farW),
      perspective_(view.perspective) {}

Vector3 PlaneClipper::pointOf(const View& view, const Vector3& world) {
  return inSubpixels(view, view.relativeToClip(world - view.eye));
}

Vector3 PlaneClipper::directionOf(const View& view, const Vector3& world) {
  return inSubpixels(view, {dot(view.rows[0], world), dot(view.rows[1], world), dot(view.rows[2], world)});
}

MIDGE_INLINE float PlaneClipper::inside(int plane, const Vector3& point) const {
  if (plane < 2) return plane == 0 ? point.z - near_ : far_ - point.z;
  const float side = plane < 4 ? point.x : point.y;
  const float limit = limits_[plane / 4];
  return (perspective_ ? limit * point.z : limit) + ((plane & 1) != 0 ? side : -side);
}

bool PlaneClipper::cut(const Vector3& a, const Vector3& b, const Vector3& c, CutPolygon& polygon) const {
  polygon.count = 0;
  Corner buffers[2][CutPolygon::kMaxCorners] = {{{a, {0, 0}}, {b, {1, 0}}, {c, {0, 1}}}};
  Corner* corners = buffers[0];
  uint32_t outside = 0;
  for (int i = 0; i < 3; ++i) {
    const Vector3& point = corners[i].point;
    if (greater(exponentAbove(point.x), greater(exponentAbove(point.y), exponentAbove(point.z))) > 100) return false;
    unrolled<kPlanes>([&](int plane) MIDGE_INLINE_LAMBDA { outside |= inside(plane, point) < 0 ? 1U : 0U; });
  }
  polygon.isWhole = outside == 0;

  int count = 3;
  for (int plane = 0; !polygon.isWhole && plane < kPlanes && count >= 3; ++plane) {
    Corner* const kept = buffers[~plane & 1];
    int keptCount = 0;
    for (int i = 0, previous = count - 1; i < count && keptCount < CutPolygon::kMaxCorners; previous = i++) {
      const float here = inside(plane, corners[i].point);
      const float before = inside(plane, corners[previous].point);
      if ((here < 0) != (before < 0)) {
        // Measured from the inner end, so that both triangles on an edge cut it at the same point.
        const Corner& inner = corners[here < 0 ? previous : i];
        const Corner& outer = corners[here < 0 ? i : previous];
        const float share = here < 0 ? before / (before - here) : here / (here - before);
        kept[keptCount++] = {inner.point + (outer.point - inner.point) * share,
                             inner.weights + (outer.weights - inner.weights) * share};
      }
      if (here >= 0 && keptCount < CutPolygon::kMaxCorners) kept[keptCount++] = corners[i];
    }
    corners = kept;
    count = keptCount;
  }

  for (int i = 0; count >= 3 && i < count; ++i) {
    const Corner& corner = corners[i];
    const float distance = polygon.distances[i] = __builtin_fabsf(within(corner.point.z, near_, far_));
    const float scale = perspective_ ? 1 / distance : 1;
    const auto snapped = [&](int axis) {
      const float at = within(corner.point[axis] * scale, -limits_[axis], limits_[axis]);
      return static_cast<int16_t>(static_cast<int32_t>(at + 32768.5F) - 32768);
    };
    const auto weight = [](float share) { return toQ30(share) >> 6; };
    polygon.corners[polygon.count++] = {
        snapped(0), snapped(1), 1 << 24, weight(corner.weights.x), weight(corner.weights.y), {}, 0};
  }
  return true;
}

void CutPolygon::setDepths(const DepthRange& range) {
  for (int i = 0; i < count; ++i) corners[i].depthQ14 = depthQ14At(range, distances[i]);
}

int32_t depthQ14At(const DepthRange& range, float distance) {
  constexpr int32_t kNearest = kDepthRange << 14;
  if (!range.perspective) {
    const float fall = (distance - range.orthographicNear) * range.orthographicScale;
    return kNearest - static_cast<int32_t>(within<float>(fall, 0, kDepthRange) * (1 << 14));
  }
  return static_cast<int32_t>(lesser(range.orthographicNear / distance, 1.0F) * kNearest);
}

void Extent::add(const CutPolygon& polygon) {
  Extent own;
  for (int i = 0; i < polygon.count; ++i) {
    const int32_t x = firstPixel(polygon.corners[i].x);
    const int32_t y = firstPixel(polygon.corners[i].y);
    own.add(Extent{x, x, y, y, bitsOf(polygon.distances[i]), bitsOf(polygon.distances[i])});
  }
  if (!own.isEmpty()) add(own);
}

void Extent::list(Gatherer& gatherer, uint32_t order, uint8_t traits) const {
  if (const Extent shown = cutTo(gatherer.window()); !shown.isEmpty())
    gatherer.add(Part{0, shown.pixels(), nearBits >> 15, farBits >> 15, order, traits});
}

}  // namespace midge::detail

#include "midge/base/tuned.h"

#include "midge/flat/plane_painter.h"
#include "midge/raster/polygon_cut.h"
#include "midge/render/gatherer.h"

namespace midge::detail {
namespace {

constexpr int kPlanes = 6;
/// Sixteenths of a pixel round the frame, which spare small things at its edges from being cut.
constexpr float kMargin = 32 * 16;

/// x, y, distance and the two weights.
struct Corner {
  float values[5];

  Vector3 point() const { return {values[0], values[1], values[2]}; }
};

MIDGE_INLINE int16_t snapped(float subpixels) {
  return static_cast<int16_t>(static_cast<int32_t>(subpixels + 32768.5F) - 32768);
}

Vector3 inSubpixels(const View& view, const Vector3& clip) {
  const float scale = view.perspective ? 32768 : 32768 / view.flatW;
  return {clip.x * scale, clip.y * scale, clip.z};
}

}  // namespace

PlaneClipper::PlaneClipper(const View& view)
    : limits_{lesser<float>(view.edges[0] * 32768 + kMargin, INT16_MAX),
              lesser<float>(view.edges[1] * 32768 + kMargin, INT16_MAX)},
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

bool PlaneClipper::project(const Vector3& point, PlaneCorner& corner) const {
  if (!(point.z > near_ && point.z < far_)) return false;
  const float scale = perspective_ ? 1 / point.z : 1;
  const float x = point.x * scale;
  const float y = point.y * scale;
  // The bits of floats without a sign are in their order, with NaN last.
  if (bitsOf(__builtin_fabsf(x)) > bitsOf(limits_[0]) || bitsOf(__builtin_fabsf(y)) > bitsOf(limits_[1])) return false;
  corner.at = {snapped(x), snapped(y)};
  corner.distance = point.z;
  return true;
}

bool PlaneClipper::cut(const Vector3& a, const Vector3& b, const Vector3& c, CutPolygon& polygon) const {
  PlaneCorner* corners = polygon.corners;
  if (!project(a, corners[0]) || !project(b, corners[1]) || !project(c, corners[2])) return cutSlowly(a, b, c, polygon);
  polygon.takeWhole();
  return true;
}

MIDGE_NOINLINE bool PlaneClipper::cutSlowly(const Vector3& a, const Vector3& b, const Vector3& c,
                                            CutPolygon& polygon) const {
  polygon.count = 0;
  polygon.isWhole = false;
  Corner buffers[2][CutPolygon::kMaxCorners];
  Corner* corners = buffers[0];
  corners[0] = {{a.x, a.y, a.z, 0, 0}};
  corners[1] = {{b.x, b.y, b.z, 1, 0}};
  corners[2] = {{c.x, c.y, c.z, 0, 1}};
  for (int i = 0; i < 9; ++i) {
    if (exponentAbove(corners[i / 3].values[i % 3]) > 100) return false;
  }

  int count = 3;
  for (int plane = 0; plane < kPlanes && count >= 3; ++plane) {
    float distances[CutPolygon::kMaxCorners];
    uint32_t signs = 0;
    for (int i = 0; i < count; ++i) signs |= bitsOf(distances[i] = inside(plane, corners[i].point()));
    if (asSigned(signs) >= 0) continue;
    Corner* const kept = buffers[corners == buffers[0] ? 1 : 0];
    count = cutByPlane(
        distances, count, [&](int from, int to) MIDGE_INLINE_LAMBDA { kept[to] = corners[from]; },
        [&](int inner, int outer, int to) MIDGE_INLINE_LAMBDA {
          const float share = distances[inner] / (distances[inner] - distances[outer]);
          const float* const from = corners[inner].values;
          for (int k = 0; k < 5; ++k) kept[to].values[k] = from[k] + (corners[outer].values[k] - from[k]) * share;
        });
    corners = kept;
  }

  for (int i = 0; count >= 3 && i < count; ++i) {
    const float* values = corners[i].values;
    const float distance = __builtin_fabsf(within(values[2], near_, far_));
    const float scale = perspective_ ? 1 / distance : 1;
    const auto along = [&](int axis) { return snapped(within(values[axis] * scale, -limits_[axis], limits_[axis])); };
    polygon.corners[polygon.count++] = {{along(0), along(1)}, distance, {toQ30(values[3]) >> 6, toQ30(values[4]) >> 6}};
  }
  return true;
}

bool FanTriangle::set(const Target& target, const CutPolygon& polygon, int last, const DepthRange& range,
                      const Varyings& values) {
  const PlaneCorner& a = polygon.corners[0];
  const auto area = doubleArea<int64_t>(a.at, polygon.corners[last - 1].at, polygon.corners[last].at);
  const int second = area > 0 ? 2 : 1;
  const PlaneCorner* const corners[3] = {&a, &polygon.corners[last - 2 + second], &polygon.corners[last + 1 - second]};
  const ScreenPoint at[3] = {a.at, corners[1]->at, corners[2]->at};
  const int32_t top = greater(firstPixel(lesser(at[0].y, lesser(at[1].y, at[2].y))), target.top);
  const int32_t bottom = firstPixel(greater(at[0].y, greater(at[1].y, at[2].y)));
  if (top >= bottom || top >= target.bottom || area == 0) return false;
  isSmall = polygon.isWhole && detail::isSmall(at) && lesser(at[0].x, lesser(at[1].x, at[2].x)) >= target.left * 16 &&
            greater(at[0].x, greater(at[1].x, at[2].x)) <= target.right * 16;
  PolygonHead& head = isSmall ? static_cast<PolygonHead&>(small) : wide;
  head.top = static_cast<int16_t>(top);
  head.bottom = static_cast<int16_t>(bottom);
  for (int i = 0; i < 3; ++i) {
    const int32_t depthQ14 = range.depthQ14At(corners[i]->distance);
    if (isSmall) {
      small.corners[i] = {at[i].x, at[i].y, static_cast<uint16_t>(depthQ14 >> 14), 0, 0};
    } else {
      wide.corners[i] = {at[i].x, at[i].y, depthQ14, corners[i]->weights[0], corners[i]->weights[1], {}, 0};
    }
  }
  varyings = {{values.corners[0], values.corners[second], values.corners[3 - second]}, values.depthBias};
  return true;
}

void Extent::add(const CutPolygon& polygon) {
  Extent own;
  for (int i = 0; i < polygon.count; ++i) {
    const PlaneCorner& corner = polygon.corners[i];
    const int32_t x = firstPixel(corner.at.x);
    const int32_t y = firstPixel(corner.at.y);
    own.add(Extent{x, x, y, y, bitsOf(corner.distance), bitsOf(corner.distance)});
  }
  if (!own.isEmpty()) add(own);
}

void Extent::list(Gatherer& gatherer, uint32_t order, uint8_t traits) const {
  if (const Extent shown = cutTo(gatherer.window()); !shown.isEmpty())
    gatherer.add(Part{0, shown.pixels(), nearBits >> 15, farBits >> 15, order, traits});
}

}  // namespace midge::detail

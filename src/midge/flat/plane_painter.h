// Flat triangles of any size and slant, from floats. Shapes and billboards come here when nothing cheaper will do.
#pragma once

#include "midge/flat/ink.h"
#include "midge/raster/varyings.h"
#include "midge/render/fog_table.h"

namespace midge::detail {

/// A corner that is within the clip planes.
struct PlaneCorner {
  ScreenPoint at;
  float distance;
  int32_t weights[2];  ///< Those of the second and third corners of the triangle that it was cut from.
};

/// What is left of a triangle.
struct CutPolygon {
  static constexpr int kMaxCorners = 9;

  int count;
  bool isWhole;
  PlaneCorner corners[kMaxCorners];

  /// Makes it the triangle of its first three corners, which have all but their weights.
  MIDGE_INLINE void takeWhole() {
    count = 3;
    isWhole = true;
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      corners[i].weights[0] = i == 1 ? kWholeWeight : 0;
      corners[i].weights[1] = i == 2 ? kWholeWeight : 0;
    });
  }
};

/// Its points have x and y in sixteenths of a pixel and the distance in z. In perspective, x and y are times z.
class PlaneClipper {
 public:
  /// For the screen: it cuts to the guard band.
  PlaneClipper() = default;
  /// It cuts close to the frame, so that the nearest distance left is about the nearest that shows.
  explicit PlaneClipper(const View& view);

  static Vector3 pointOf(const View& view, const Vector3& world);
  static Vector3 directionOf(const View& view, const Vector3& world);

  /// False if a number is too large or not finite.
  bool cut(const Vector3& a, const Vector3& b, const Vector3& c, CutPolygon& polygon) const;
  /// The same for a triangle that is not known to be whole.
  bool cutSlowly(const Vector3& a, const Vector3& b, const Vector3& c, CutPolygon& polygon) const;
  /// How far from the middle it leaves x or y.
  int32_t limit(int axis) const { return static_cast<int32_t>(limits_[axis]); }

 private:
  /// Sets all but the weights. False if the point is not well inside.
  bool project(const Vector3& point, PlaneCorner& corner) const;
  float inside(int plane, const Vector3& point) const;

  float limits_[2] = {INT16_MAX, INT16_MAX};
  float near_ = 0;
  float far_ = 2;
  bool perspective_ = false;
};

/// The pixels and distances that some things reach.
struct Extent {
  int32_t left = INT16_MAX;
  int32_t right = INT16_MIN;
  int32_t top = INT16_MAX;
  int32_t bottom = INT16_MIN;
  uint32_t nearBits = UINT32_MAX;  ///< Of a float, like the next.
  uint32_t farBits = 0;

  bool isEmpty() const { return left >= right || top >= bottom; }
  MIDGE_INLINE void add(const Extent& other) {
    *this = {lesser(left, other.left),      greater(right, other.right),      lesser(top, other.top),
             greater(bottom, other.bottom), lesser(nearBits, other.nearBits), greater(farBits, other.farBits)};
  }
  MIDGE_INLINE Extent cutTo(const PixelRect& window) const {
    return {greater<int32_t>(left, window.left),
            lesser<int32_t>(right, window.right),
            greater<int32_t>(top, window.top),
            lesser<int32_t>(bottom, window.bottom),
            nearBits,
            farBits};
  }
  /// Unless it covers no pixel centre.
  void add(const CutPolygon& polygon);
  PixelRect pixels() const { return pixelRect(left, right, top, bottom); }
  /// Lists it as part 0, if it reaches the gatherer's window.
  void list(Gatherer& gatherer, uint32_t order, uint8_t traits) const;
};

/// For a depth without the bias, and a fog that may be null.
MIDGE_INLINE Haze hazeAt(const FogTable* fog, int32_t depth) {
  return fog != nullptr ? Haze{fog->amountAt(wrapping(depth + kDepthBias)), fog->pixel} : Haze();
}

/// A corner's values for the shaders below: red, green, blue, alpha, u and v, each with 2^30 as a little over full.
struct CornerValues {
  int32_t values[6];

  CornerValues() = default;
  MIDGE_INLINE CornerValues(Color color, uint32_t alpha, uint32_t u, uint32_t v)
      : values{color.r * (249 << 14),       color.g * (253 << 14), color.b * (249 << 14),
               asSigned(toQ8(alpha) << 22), asSigned(u << 14),     asSigned(v << 14)} {}
};

/// A pixel's u or v, which may have strayed, held to a range of 16 bits and made ready for a TexelReader.
MIDGE_INLINE uint32_t heldTo(uint32_t value, int32_t low, int32_t high) {
  return wrapping(within(asSigned(value) >> 14, low, high)) << 16;
}

/// Traces the triangle of a polygon's corners 0, `last` - 1 and `last`, as traceQuad does.
MIDGE_INLINE bool traceFan(const Target& target, const CutPolygon& polygon, int last, SmallQuad& quad) {
  quad.corners[0] = quad.corners[3] = polygon.corners[0].at;
  quad.corners[1] = polygon.corners[last - 1].at;
  quad.corners[2] = polygon.corners[last].at;
  return traceQuad(target, quad);
}

/// What a pass over a shape does.
enum class Coat : uint8_t {
  kPlain,
  kMark,
  kOnce,   ///< Paints where it can take a mark.
  kDepth,  ///< Writes the depth of pixels that hide what is behind them.
};

/// Everything that may vary across a triangle, or with its depth.
struct Mix {
  const Target* target;
  const FogTable* fog = nullptr;
  Blend blend = Blend::kAlpha;
  Coat coat = Coat::kPlain;
  bool dithers = false;
  bool hasTexture = false;
  TexelReader reader{};
};

/// One of the triangles of a polygon, in the cheapest form that it has.
struct FanTriangle {
  bool isSmall;
  SmallTriangle small;
  Varyings varyings;  ///< For `small`.
  WideTriangle wide;

  /// From corners 0, `last` - 1 and `last`. False if it has no rows in the target.
  bool set(const Target& target, const CutPolygon& polygon, int last, const DepthRange& range, const Varyings& values);
};

/// Draws one of them with perspective, given the values at the corners of the triangle that the polygon was cut from.
template <class Shader>
MIDGE_INLINE void drawFan(const Target& target, const CutPolygon& polygon, int last, const DepthRange& range,
                          const Varyings& varyings, const Shader& shader) {
  FanTriangle triangle;
  if (!triangle.set(target, polygon, last, range, varyings)) return;
  triangle.isSmall ? drawVarying(target, triangle.small, triangle.varyings, shader)
                   : drawVarying(target, triangle.wide, varyings, shader);
}

// These draw the spans that were last traced, in front of everything. The planes are depth, then as in CornerValues.
void mixSpans(const Mix& mix, const PolygonHead& polygon, const ValuePlane (&planes)[7]);
/// Opaque, and with colours alone.
void shadeSpans(const Mix& mix, const PolygonHead& polygon, const ValuePlane (&planes)[7]);

/// Where no surface is nearer.
void mixBehind(const Mix& mix, const CutPolygon& polygon, int last, const DepthRange& range, const Varyings& varyings);

}  // namespace midge::detail

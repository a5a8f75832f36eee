// Flat triangles of any size and slant, from floats. Shapes and billboards come here when nothing cheaper will do.
#pragma once

#include "midge/effects/fog_table.h"
#include "midge/flat/ink.h"
#include "midge/raster/varyings.h"

namespace midge::detail {

/// What is left of a triangle. Each corner's `u` and `v` are the weights of the triangle's second and third.
struct CutPolygon {
  static constexpr int kMaxCorners = 9;

  int count = 0;
  bool isWhole = true;
  WideVertex corners[kMaxCorners];
  float distances[kMaxCorners];

  void setDepths(const DepthRange& range);
};

/// Its points have x and y in sixteenths of a pixel and the distance in z. In perspective, x and y are times z.
class PlaneClipper {
 public:
  /// For the screen: it cuts to the guard band.
  PlaneClipper() = default;
  /// It cuts to the frame, so that the nearest distance left is one that shows.
  explicit PlaneClipper(const View& view);

  static Vector3 pointOf(const View& view, const Vector3& world);
  static Vector3 directionOf(const View& view, const Vector3& world);

  /// False if a number is too large or not finite.
  bool cut(const Vector3& a, const Vector3& b, const Vector3& c, CutPolygon& polygon) const;

 private:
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

/// The depth at a distance within the range, without the bias.
int32_t depthQ14At(const DepthRange& range, float distance);

/// A corner's values for the shaders below: red, green, blue, alpha, u and v, each with 2^30 as a little over full.
struct CornerValues {
  int32_t values[6];

  CornerValues() = default;
  MIDGE_INLINE CornerValues(Color color, uint32_t alpha, uint32_t u, uint32_t v)
      : values{color.r * (249 << 14),       color.g * (253 << 14), color.b * (249 << 14),
               asSigned(toQ8(alpha) << 22), asSigned(u << 14),     asSigned(v << 14)} {}
};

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
  int32_t lowUV[2] = {0, 0};  ///< With `highUV`, what u and v are held to, in 16 bits.
  int32_t highUV[2] = {UINT16_MAX, UINT16_MAX};

  void setTexture(const Texture* texture) {
    hasTexture = texture != nullptr;
    if (hasTexture) reader = TexelReader(*texture);
  }
};

/// Calls `visit(triangle, isTurned)` for each of a polygon's triangles that has rows in the target. If it is turned,
/// its last two corners have changed places.
template <class Visit>
MIDGE_INLINE void eachTriangle(const Target& target, const CutPolygon& polygon, const Visit& visit) {
  for (int i = 2; i < polygon.count; ++i) {
    const WideVertex& a = polygon.corners[0];
    const WideVertex& b = polygon.corners[i - 1];
    const WideVertex& c = polygon.corners[i];
    const int32_t top = greater(firstPixel(lesser(a.y, lesser(b.y, c.y))), target.top);
    const int32_t bottom = firstPixel(greater(a.y, greater(b.y, c.y)));
    const auto area = doubleArea<int64_t>(a, b, c);
    if (top >= bottom || top >= target.bottom || area == 0) continue;
    const bool isTurned = area > 0;
    visit(WideTriangle{{0, 0, static_cast<int16_t>(top), static_cast<int16_t>(bottom)},
                       {a, isTurned ? c : b, isTurned ? b : c}},
          isTurned);
  }
}

// Each draws a polygon, given the values at the corners of the triangle that it was cut from.
/// In front of everything.
void mixInFront(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings);
/// The same, but opaque, with colours alone and no dither.
void shadeInFront(const Target& target, const CutPolygon& polygon, const Varyings& varyings);
/// Behind nearer surfaces, and hiding nothing.
void mixBehind(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings);
/// As an opaque surface.
void mixOpaque(const Mix& mix, const CutPolygon& polygon, const Varyings& varyings);

}  // namespace midge::detail

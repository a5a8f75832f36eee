// Polygons on the screen, and the rows that they are drawn into.
//
// Coordinates are sixteenths of a pixel from the middle of the frame, y down. Pixel (column, row) is sampled at
// (16 column + 8, 16 row + 8); a sample on a top or left edge belongs to the triangle.
#pragma once

#include <cstddef>
#include <cstdint>

#include "midge/math/color.h"
#include "midge/math/fixed.h"

#if defined(__ARM_FEATURE_SIMD32)
#include <arm_acle.h>
#endif

namespace midge::detail {

/// The first row or column whose samples are at or past a coordinate.
MIDGE_INLINE constexpr int32_t firstPixel(int32_t subpixels) { return (subpixels + 7) >> 4; }

// Depth is linear on the screen and grows towards the eye; zero is the background. The bias and the room above the
// range keep interpolation errors from wrapping round.
constexpr int32_t kDepthBias = 768;
constexpr int32_t kDepthRange = 64000;

struct alignas(4) ScreenVertex {
  int16_t x;
  int16_t y;
  uint16_t depth;  ///< Without the bias.
  uint8_t level;   ///< How squarely the light meets it, from 0 to 255.
  uint8_t index;   ///< Where its other attributes are found.
};

/// What every polygon starts with. Its corners turn counter-clockwise on the screen, so edges that run down are left.
struct PolygonHead {
  uint16_t next;   ///< For the list that holds it.
  uint16_t pixel;  ///< Its colour, if it has only one.
  int16_t top;     ///< The first row left to draw, never above the target, and one past the last.
  int16_t bottom;
};

/// A small polygon reaches fewer rows and columns than this, which keeps its set-up in 32 bits, and is not past either
/// side of the frame.
constexpr int32_t kSmallSpan = 128;

struct SmallTriangle : PolygonHead {
  ScreenVertex corners[3];
};

struct alignas(4) ScreenPoint {
  int16_t x;
  int16_t y;
};

/// Convex, planar and of one colour. A triangle repeats its first corner.
struct SmallQuad : PolygonHead {
  ScreenPoint corners[4];
  uint16_t depths[4];
};

struct WideVertex {
  int16_t x;
  int16_t y;
  int32_t depthQ14;  ///< Without the bias.
  int32_t u;         ///< Like v, in 256ths of the mesh's UV unit.
  int32_t v;
  Color color;
  uint8_t level;
};

/// Any triangle, with every attribute in full.
struct WideTriangle : PolygonHead {
  WideVertex corners[3];
};

struct WidePoint {
  int32_t x;
  int32_t y;
};

/// Any convex quad, which may reach a little past the guard band.
struct WideQuad : PolygonHead {
  WidePoint corners[4];
};

/// One row of the target.
struct Row {
  // Where the polygon in hand starts and ends.
  uint32_t leftQ16;
  uint32_t rightQ16;
  uint16_t* depths;   ///< Column 0.
  ptrdiff_t toColor;  ///< Bytes from a depth to its colour, so that one pointer serves both.

  MIDGE_INLINE int32_t from() const { return asSigned(leftQ16) >> 16; }
  MIDGE_INLINE int32_t to() const { return asSigned(rightQ16) >> 16; }
  MIDGE_INLINE uint16_t* colors() const {
    return reinterpret_cast<uint16_t*>(reinterpret_cast<char*>(depths) + toColor);
  }
};

/// The rows that can be drawn into.
struct Target {
  Row* rows;
  int32_t top;  ///< Rows and columns; `bottom` and `right` are one past the last.
  int32_t bottom;
  int32_t left;
  int32_t right;
  uint32_t swapShift;  ///< 8 if colours are stored high byte first, otherwise 0.
  bool perspective;

  MIDGE_INLINE Row& row(int32_t y) const { return rows[y - top]; }
};

/// Swaps the two bytes of a pixel if `swapShift` is 8. The upper half of the result is junk.
template <class Value>
MIDGE_INLINE Value ordered(Value pixel, uint32_t swapShift) {
  return (pixel | pixel << 16) >> swapShift;
}

/// Twice the area; positive if a, b, c turn clockwise on the screen.
template <class Product, class Vertex>
MIDGE_INLINE Product doubleArea(const Vertex& a, const Vertex& b, const Vertex& c) {
  return static_cast<Product>(b.x - a.x) * (c.y - a.y) - static_cast<Product>(c.x - a.x) * (b.y - a.y);
}

/// A vertex's x and y, as the CPU handles them best. Differences between them must fit 16 bits.
class PointPair {
 public:
  PointPair() = default;
#if defined(__ARM_FEATURE_SIMD32)
  MIDGE_INLINE explicit PointPair(const ScreenVertex& vertex) { __builtin_memcpy(&xy_, &vertex, sizeof xy_); }
  MIDGE_INLINE static int32_t doubleArea(PointPair a, PointPair b, PointPair c) {
    return __smusdx(__ssub16(b.xy_, a.xy_), __ssub16(c.xy_, a.xy_));
  }

 private:
  int16x2_t xy_;
#else
  MIDGE_INLINE explicit PointPair(const ScreenVertex& vertex) : x(vertex.x), y(vertex.y) {}
  MIDGE_INLINE static int32_t doubleArea(PointPair a, PointPair b, PointPair c) {
    return detail::doubleArea<int32_t>(a, b, c);
  }

  int32_t x;
  int32_t y;
#endif
};

}  // namespace midge::detail

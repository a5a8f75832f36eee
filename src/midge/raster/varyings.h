// Triangles with any number of values, for a FragmentShader.
//
// Value 0 is depth. The others are given at the corners; two corners' values must differ by less than 2^31, and a
// pixel's may lie a little outside them.
#pragma once

#include "midge/raster/spans.h"
#include "midge/raster/walker.h"

namespace midge::detail {

constexpr int kMaxVaryings = 20;

/// The values at the corners of the face that a polygon is, or was cut from.
struct Varyings {
  const int32_t* corners[3];
  int32_t depthBias = 0;  ///< In steps that each tell two surfaces in one plane apart.
};

/// Moves a depth plane towards the eye, as far as the range allows. `nearest` and `farthest` are the corners' depths.
ValuePlane biased(const ValuePlane& depth, int32_t nearest, int32_t farthest, int32_t steps);

/// About how many sixteenths of a pixel a triangle reaches; it is below a power of two only if that is.
MIDGE_INLINE int32_t spanOf(const ScreenVertex (&v)[3]) {
  return magnitude(v[1].x - v[0].x) | magnitude(v[2].x - v[0].x) | magnitude(v[1].y - v[0].y) |
         magnitude(v[2].y - v[0].y);
}

/// Whether affine mapping would move a value by more than about half a pixel.
MIDGE_INLINE bool needsPerspective(const ScreenVertex (&v)[3]) {
  const auto size = [](int32_t value) MIDGE_INLINE_LAMBDA { return value ^ value >> 31; };
  const int32_t span = size(v[1].x - v[0].x) | size(v[2].x - v[0].x) | size(v[1].y - v[0].y) | size(v[2].y - v[0].y);
  const int32_t rise = size(v[1].depth - v[0].depth) | size(v[2].depth - v[0].depth);
  return span * rise > v[0].depth * 32;
}

/// Traces a small triangle and fits its depth and `count` values, linearly on the screen.
void fitVaryings(const Target& target, const SmallTriangle& triangle, const Varyings& varyings, int count,
                 ValuePlane* planes);

/// Part of a span, short enough that its values are linear.
struct Piece {
  const Row* row;
  int32_t y;
  int32_t from;
  int32_t to;
  uint32_t swapShift;
  uint32_t values[1 + kMaxVaryings];
  uint32_t steps[1 + kMaxVaryings];
  int32_t rowSteps[2];  ///< What values 1 and 2 gain to the row below, if asked for.
};

struct PieceShader {
  void (*draw)(const void* shader, const Piece& piece);
  const void* shader;
  int count;  ///< Of values, without depth.
  DepthUse depthUse;
  bool needsRowSteps = false;
  int32_t longest = 128;  ///< A power of two.
};

/// The weight of a whole corner.
constexpr int32_t kWholeWeight = 1 << 24;

/// Draws any triangle, with perspective. Each corner has in `u` and `v` the weights of the face's second and third.
void drawPieces(const Target& target, const WideTriangle& triangle, const Varyings& varyings,
                const PieceShader& shader);

WideTriangle asWide(const SmallTriangle& triangle);
MIDGE_INLINE const WideTriangle& asWide(const WideTriangle& triangle) { return triangle; }

inline void drawPieces(const Target& target, const SmallTriangle& triangle, const Varyings& varyings,
                       const PieceShader& shader) {
  drawPieces(target, asWide(triangle), varyings, shader);
}

template <class Shader>
MIDGE_INLINE void drawPiece(const Shader& shader, const Piece& piece) {
  uint32_t values[Shader::kValues];
  uint32_t steps[Shader::kValues];
  unrolled<Shader::kValues>([&](int i) MIDGE_INLINE_LAMBDA {
    values[i] = piece.values[i];
    steps[i] = piece.steps[i];
  });
  drawFragments(shader, piece.swapShift, *piece.row, piece.y, piece.from, piece.to, values, steps);
}

template <class Shader>
MIDGE_INLINE PieceShader piecesOf(const Shader& shader) {
  static_assert(Shader::kValues <= 1 + kMaxVaryings);
  const auto draw = [](const void* own, const Piece& piece) {
    drawPiece(Shader(*static_cast<const Shader*>(own)), piece);
  };
  return {draw, &shader, Shader::kValues - 1, Shader::kDepthUse};
}

template <class Shader>
MIDGE_INLINE void drawVarying(const Target& target, const WideTriangle& triangle, const Varyings& varyings,
                              const Shader& shader) {
  drawPieces(target, triangle, varyings, piecesOf(shader));
}

template <class Shader>
MIDGE_INLINE void drawVarying(const Target& target, const SmallTriangle& triangle, const Varyings& varyings,
                              const Shader& shader) {
  if (MIDGE_UNLIKELY(target.perspective && needsPerspective(triangle.corners)))
    return drawPieces(target, triangle, varyings, piecesOf(shader));
  ValuePlane planes[Shader::kValues];
  fitVaryings(target, triangle, varyings, Shader::kValues - 1, planes);
  drawSpans(target, triangle, shader, planes);
}

}  // namespace midge::detail

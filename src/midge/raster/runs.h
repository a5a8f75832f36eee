// Drawing a wide triangle: depth is settled first, for every shader alike, and only the runs that show are shaded.
#pragma once

#include "midge/raster/spans.h"

namespace midge::detail {

/// Colours runs of a triangle's pixels. How a span is cut into runs must not change them.
class RunShader {
 public:
  /// `row` is row `y` of the target, and holds the triangle's whole span.
  virtual void shade(const Row& row, int32_t y, int32_t from, int32_t to) const = 0;

 protected:
  ~RunShader() = default;
};

/// Traces a triangle, writes its depth where it is nearest, and has those pixels shaded.
void drawRuns(const Target& target, const WideTriangle& triangle, const ValuePlane& depth, const RunShader& shader);

/// Writes `count` pixels with no test. Value 0, which is depth, is not used.
template <class Shader>
#if MIDGE_LANES == 1
MIDGE_NOINLINE void shadeRun(const Shader& from, uint16_t* color, int32_t count, const Cursor<Shader::kValues>& start) {
  const Shader shader = from;
  Cursor<Shader::kValues> at;
  at.values[0] = 0;
  unrolled<Shader::kValues - 1>([&](int i)
                                    MIDGE_INLINE_LAMBDA { at.set(i + 1, start.values[i + 1], start.steps[i + 1]); });
  const uint16_t* const end = color + count;
  const auto pixel = [&]() MIDGE_INLINE_LAMBDA {
    *color++ = static_cast<uint16_t>(shader.shade(at.values));
    color = opaque(color);
    unrolled<Shader::kValues - 1>(
        [&](int i) MIDGE_INLINE_LAMBDA { at.values[i + 1] = opaque(at.values[i + 1] + at.steps[i + 1]); });
  };
  for (const uint16_t* const fours = opaque(color + (count & 3)); color != fours;) pixel();
  while (color != end) unrolled<4>([&](int /*i*/) MIDGE_INLINE_LAMBDA { pixel(); });
}
#else
MIDGE_INLINE void shadeRun(const Shader shader, uint16_t* color, int32_t count, Cursor<Shader::kValues> at) {
  for (; count > 0; count -= kLanes, color += kLanes, at.advance()) {
    storePixels(color, asSigned(laneIndices()) < count ? shader.shade(at.values) : loadPixels(color));
  }
}
#endif

/// For a shader whose values are all linear on the screen.
template <class Shader>
struct AffineRuns final : RunShader {
  Shader shader;
  ValuePlane planes[Shader::kValues];

  void shade(const Row& row, int32_t y, int32_t from, int32_t to) const override {
    Cursor<Shader::kValues> at{};
    unrolled<Shader::kValues - 1>(
        [&](int i) MIDGE_INLINE_LAMBDA { at.set(i + 1, planes[i + 1].at(from, y), planes[i + 1].perColumn); });
    shadeRun(shader, row.colors() + from, to - from, at);
  }
};

/// Texture coordinates, in which 2^32 is one repeat, as ratios of values that are linear on the screen.
struct PerspectiveMap {
  ValuePlane timesQ[2];
  ValuePlane q;  ///< Proportional to 1 / distance, at most 2^30, and at least as large as the two above.
  uint32_t origin[2];
  uint32_t scale[2];  ///< For a ratio in Q26.

  struct Ratios {
    int32_t uv[2];
  };
  MIDGE_INLINE Ratios ratiosAt(int32_t x, int32_t y) const {
    uint32_t u = timesQ[0].at(x, y);
    uint32_t v = timesQ[1].at(x, y);
    int32_t divisor = asSigned(q.at(x, y));
    if (divisor < 1 << 28) {
      divisor = greater<int32_t>(divisor, 1);
      do {
        u *= 4;
        v *= 4;
        divisor *= 4;
      } while (divisor < 1 << 28);
    }
    const int32_t inverse = opaque(asSigned(UINT32_MAX / wrapping(divisor >> 13) << 13));
    return {{highProduct(asSigned(u), inverse), highProduct(asSigned(v), inverse)}};
  }
  /// How many pixels of a span may lie between two divisions: n of them stray by at most n² × slope / 4q pixels.
  MIDGE_INLINE int32_t pieceLength(const Row& row, int32_t y) const {
    const int32_t slope = asSigned(q.perColumn);
    const uint32_t steepness = slope < 0 ? 0 - wrapping(slope) : wrapping(slope);
    const uint32_t allowed = q.at(slope < 0 ? row.to() - 1 : row.from(), y) / 16;
    if (steepness > allowed / 4) return 8;
    if (steepness > allowed / 16) return 16;
    if (steepness > allowed / 64) return 32;
    return steepness > allowed / 256 ? 64 : 128;
  }
};

/// For a shader whose values 1 and 2 are texture coordinates. It divides at multiples of a length that keeps the
/// texture within a pixel, or at every eighth pixel. With kTests it tests depth itself.
template <class Shader, bool kTests = false>
struct PerspectiveRuns final : RunShader {
  const Target* target;
  Shader shader;
  ValuePlane planes[Shader::kValues];  ///< But for 1 and 2.
  PerspectiveMap map;

  void shade(const Row& row, int32_t y, int32_t from, int32_t to) const override {
    const int32_t length = map.pieceLength(row, y);
    const int32_t last = row.to() - 1;  // q may be zero just past it.
    int32_t start = greater(from & -length, row.from());
    PerspectiveMap::Ratios here = map.ratiosAt(start, y);
    do {
      const int32_t next = (from | (length - 1)) + 1;
      const int32_t stop = lesser(next, last);
      const PerspectiveMap::Ratios there = map.ratiosAt(stop, y);
      const int32_t distance = greater<int32_t>(stop - start, 1);
      Cursor<Shader::kValues> at;
      unrolled<Shader::kValues>([&](int i) MIDGE_INLINE_LAMBDA {
        if (i == 1 || i == 2) {
          const int32_t step = (there.uv[i - 1] - here.uv[i - 1]) / distance;
          at.set(i, map.origin[i - 1] + wrapping(here.uv[i - 1] + step * (from - start)) * map.scale[i - 1],
                 wrapping(step) * map.scale[i - 1]);
        } else if (i != 0 || kTests) {
          at.set(i, planes[i].at(from, y), planes[i].perColumn);
        } else if constexpr (kLanes > 1) {
          at.set(i, 0, 0);
        }
      });
      if constexpr (kTests) {
        drawSpan(shader, *target, row.toColor, row.depths + from, row.depths + lesser(next, to), at);
      } else {
        shadeRun(shader, row.colors() + from, lesser(next, to) - from, at);
      }
      here = there;
      from = start = next;
    } while (from < to);
  }
};

}  // namespace midge::detail

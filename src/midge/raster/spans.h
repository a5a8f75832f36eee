// Drawing the spans that `trace` found, with a depth test at each pixel.
//
// A shader has kValues interpolated values, of which the first is depth, and turns them into a pixel with `shade`.
// `covers` says whether there is a pixel at all.
//
// A FragmentShader instead has `bool fragment(const uint32_t* values, int32_t x, int32_t y, uint32_t& pixel)`, which
// gives RGB565 in the CPU's byte order, or false for none.
#pragma once

#include <type_traits>

#include "midge/math/lanes.h"
#include "midge/raster/fill.h"
#include "midge/raster/planes.h"

namespace midge::detail {

/// At equal depth the higher RGB565 value wins, so the picture does not depend on the order of drawing.
template <class Value>
MIDGE_INLINE auto winsTie(Value pixel, Value old, uint32_t swapShift) {
  return asSigned(ordered(pixel & 0xFFFFU, swapShift) & 0xFFFFU) > asSigned(ordered(old, swapShift) & 0xFFFFU);
}

MIDGE_INLINE uint16_t* colorAt(uint16_t* depth, ptrdiff_t toColor) {
  return reinterpret_cast<uint16_t*>(reinterpret_cast<char*>(depth) + toColor);
}

/// A shader's values at kLanes neighbouring pixels.
template <int kCount>
struct Cursor {
  Lanes values[kCount];
  uint32_t steps[kCount];

  MIDGE_INLINE void set(int i, uint32_t value, uint32_t perColumn) {
    values[i] = value + laneIndices() * perColumn;
    steps[i] = perColumn * kLanes;
  }
  MIDGE_INLINE void advance() {
    unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { values[i] += steps[i]; });
  }
};

#if MIDGE_LANES == 1
/// Tests and draws the pixel before `next`.
template <class Shader>
MIDGE_INLINE void drawPixel(const Shader& shader, const Target& target, ptrdiff_t nextToColor, uint16_t* next,
                            uint32_t old, Cursor<Shader::kValues>& at) {
  const uint32_t near = at.values[0] >> 16;
  if (MIDGE_LIKELY(near > old)) {
    if (shader.covers(at.values)) {
      next[-1] = static_cast<uint16_t>(near);
      *colorAt(next, nextToColor) = static_cast<uint16_t>(shader.shade(at.values));
    }
  } else if (MIDGE_RARELY(near == old)) {
    // Starting again from the values keeps this rare path from claiming registers in the usual one.
    uint32_t values[Shader::kValues] = {at.values[0]};
    unrolled<Shader::kValues - 1>([&](int i) MIDGE_INLINE_LAMBDA { values[i + 1] = pinned(at.values[i + 1]); });
    const uint32_t pixel = pinned(shader.shade(values));
    uint16_t* color = colorAt(pinned(next), nextToColor);
    if (shader.covers(values) && winsTie<uint32_t>(pixel, *color, target.swapShift))
      *color = static_cast<uint16_t>(pixel);
  }
  at.advance();
}

/// The one span loop: tests and draws from `depth` up to `end`.
template <class Shader>
MIDGE_INLINE void drawSpan(const Shader& shader, const Target& target, ptrdiff_t toColor, uint16_t* depth,
                           const uint16_t* end, Cursor<Shader::kValues> at) {
  if constexpr (Shader::kValues == 1 && kUnalignedPairs) {
    // With one colour the test is most of the cost, so two pixels that are still empty are taken at once.
    // Where a pair has to be aligned, that costs more than it saves.
    takeEmptyPairs(depth, end, at.values[0], at.steps[0], [&](uint16_t* pair) MIDGE_INLINE_LAMBDA {
      *reinterpret_cast<TwoPixels*>(colorAt(pair, toColor)) = shader.shade(at.values);
    });
    if (depth == end) return;
  }
  const ptrdiff_t nextToColor = opaque(toColor - 2);
  do {
    const uint32_t old = *depth++;
    depth = opaque(depth);
    drawPixel(shader, target, nextToColor, depth, old, at);
  } while (depth != end);
}
#else
/// The same, kLanes pixels at a time. It may write back up to kLanes pixels past `end`, unchanged, and takes an empty
/// span too.
template <class Shader>
MIDGE_INLINE void drawSpan(const Shader& shader, const Target& target, ptrdiff_t toColor, uint16_t* depth,
                           const uint16_t* end, Cursor<Shader::kValues> at) {
  do {
    const Lanes near = at.values[0] >> 16;
    const Lanes old = loadPixels(depth);
    const SignedLanes inSpan = asSigned(laneIndices()) < static_cast<int32_t>(end - depth);
    SignedLanes wins = inSpan & ~(asSigned(old) > asSigned(near));

    wins &= shader.covers(at.values);
    const Lanes pixel = shader.shade(at.values);
    const Lanes oldPixel = loadPixels(colorAt(depth, toColor));
    const SignedLanes ties = wins & (near == old);
    if (MIDGE_UNLIKELY(anyOf(ties))) wins &= ~ties | winsTie(pixel, oldPixel, target.swapShift);
    storePixels(depth, wins ? near : old);
    storePixels(colorAt(depth, toColor), wins ? pixel : oldPixel);
    depth += kLanes;
    at.advance();
  } while (depth < end);
}
#endif

enum class DepthUse : uint8_t {
  kWrite,  ///< Opaque.
  kTest,   ///< Translucent: `pixel` arrives as what is beneath.
  kNone,   ///< The same, in front of everything. Depths are not read.
};

struct FragmentShader {
  static constexpr DepthUse kDepthUse = DepthUse::kWrite;
};

/// The span loop for a FragmentShader, which takes one pixel at a time on every CPU.
template <class Shader>
MIDGE_INLINE void drawFragments(const Shader& shader, uint32_t swapShift, const Row& row, int32_t y, int32_t x,
                                int32_t to, uint32_t (&values)[Shader::kValues],
                                const uint32_t (&steps)[Shader::kValues]) {
  uint16_t* const depths = row.depths;
  uint16_t* const colors = row.colors();
  do {
    const uint32_t near = values[0] >> 16;
    if (Shader::kDepthUse == DepthUse::kNone || near >= depths[x]) {
      constexpr bool kWrites = Shader::kDepthUse == DepthUse::kWrite;
      uint32_t pixel = kWrites ? 0 : ordered<uint32_t>(colors[x], swapShift) & 0xFFFFU;
      if (shader.fragment(values, x, y, pixel)) {
        pixel = ordered(pixel, swapShift);
        if (!kWrites || MIDGE_LIKELY(near != depths[x]) || winsTie<uint32_t>(pixel, colors[x], swapShift))
          colors[x] = static_cast<uint16_t>(pixel);
        if (kWrites) depths[x] = static_cast<uint16_t>(near);
      }
    }
    unrolled<Shader::kValues>([&](int i) MIDGE_INLINE_LAMBDA { values[i] += steps[i]; });
  } while (++x != to);
}

/// Draws a small polygon, whose values are all linear on the screen.
template <class Shader>
MIDGE_INLINE void drawSpans(const Target& target, const PolygonHead& polygon, const Shader shader,
                            const ValuePlane (&planes)[Shader::kValues]) {
  constexpr int kCount = Shader::kValues;
#if defined(__arm__) || defined(__XTENSA__)
  constexpr bool kManyRegisters = false;
#else
  constexpr bool kManyRegisters = true;
#endif
  // With many values, multiplying by the row costs less than keeping running sums that do not fit in registers.
  constexpr bool kByFragments = std::is_base_of_v<FragmentShader, Shader>;
  constexpr bool kKeepsSums = !kByFragments && (kCount == 1 || kManyRegisters);
  int32_t y = polygon.top;
  const Row* row = &target.row(y);
  const Row* const end = &target.row(lesser<int32_t>(polygon.bottom, target.bottom));
  uint32_t sums[kCount];
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { sums[i] = planes[i].at(0, y); });
  do {
    const int32_t from = row->from();
    const int32_t to = row->to();
    const auto valueOf = [&](int i) MIDGE_INLINE_LAMBDA {
      return kKeepsSums ? sums[i] + planes[i].perColumn * wrapping(from) : planes[i].at(from, y);
    };
    if constexpr (kByFragments) {
      if (MIDGE_LIKELY(from < to)) {
        uint32_t values[kCount];
        uint32_t steps[kCount];
        unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA {
          values[i] = valueOf(i);
          steps[i] = planes[i].perColumn;
        });
        drawFragments(shader, target.swapShift, *row, y, from, to, values, steps);
      }
    } else if (MIDGE_LIKELY(from < to) || (kLanes > 1 && kCount == 1)) {
      Cursor<kCount> at;
      unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { at.set(i, valueOf(i), planes[i].perColumn); });
      drawSpan(shader, target, row->toColor, row->depths + from, row->depths + to, at);
    }
    if constexpr (kKeepsSums) {
      unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { sums[i] += planes[i].perRow; });
    } else {
      y = opaque(y + 1);
    }
    ++row;
  } while (row != end);
}

}  // namespace midge::detail

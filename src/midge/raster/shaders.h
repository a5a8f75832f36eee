// What each pixel of a span becomes. spans.h says what a shader is.
#pragma once

#include "midge/math/blend.h"
#include "midge/math/lanes.h"
#include "midge/mesh/texture.h"
#include "midge/raster/triangle.h"

namespace midge::detail {

struct Solid {
  template <class Value>
  MIDGE_INLINE static auto covers(const Value* /*values*/) {
    return Value{} == 0;
  }
};

struct FlatShader : Solid {
  static constexpr int kValues = 1;
  uint32_t pixel;  ///< In both halves.

  template <class Value>
  MIDGE_INLINE Value shade(const Value* /*values*/) const {
    return Value{} + pixel;
  }
};

constexpr uint32_t kRampSize = 64;

/// Value 1 is a light level in its top byte.
struct RampShader : Solid {
  static constexpr int kValues = 2;
  const uint16_t* ramp;

  template <class Value>
  MIDGE_INLINE Value shade(const Value* values) const {
    return eachLane(values[1] >> 26, [this](uint32_t i) MIDGE_INLINE_LAMBDA -> uint32_t { return ramp[i]; });
  }
};

/// Values 1 to 3 are red, green and blue, with as many of their top bits as RGB565 takes.
struct ColorShader : Solid {
  static constexpr int kValues = 4;
  uint32_t swapShift;

  template <class Value>
  MIDGE_INLINE Value shade(const Value* values) const {
    return ordered(values[1] >> 27 << 11 | values[2] >> 26 << 5 | values[3] >> 27, swapShift);
  }
};

/// Finds the texel at coordinates in which 2^32 is one repeat.
struct TexelGrid {
  uint32_t columnShift;
  uint32_t rowShift;
  uint32_t width;

  /// Along a side of one texel the coordinate must be held at zero, as no shift can drop all of its bits.
  MIDGE_INLINE static TexelGrid of(uint32_t width, uint32_t height) {
    const auto shiftFor = [](uint32_t side) { return wrapping(33 - bitWidth(side)) & 31U; };
    return {shiftFor(width), shiftFor(height), width};
  }

  template <class Value>
  MIDGE_INLINE Value index(Value u, Value v) const {
    return (v >> rowShift) * width + (u >> columnShift);
  }
};

template <int kBits>
struct Sampler {
  const void* texels;
  const uint16_t* palette;
  TexelGrid grid;

  template <class Value>
  MIDGE_INLINE Value at(Value u, Value v) const {
    return eachLane(grid.index(u, v), [this](uint32_t i) MIDGE_INLINE_LAMBDA -> uint32_t {
      if constexpr (kBits == 16) return static_cast<const uint16_t*>(texels)[i];
      return palette[paletteEntry(texels, i, kBits == 4)];
    });
  }
};

/// A pixel times `thirtySeconds` / 32, in the target's byte order.
template <class Value>
MIDGE_INLINE Value dimmed(Value pixel, Value thirtySeconds, uint32_t swapShift) {
  return dimmedTwice(pixel | pixel << 16, thirtySeconds) >> swapShift;
}

/// Texels as they are: for a palette that is lit already.
template <int kBits>
struct TexelShader : Solid {
  static constexpr int kValues = 3;
  Sampler<kBits> sampler;

  template <class Value>
  MIDGE_INLINE Value shade(const Value* values) const {
    return sampler.at(values[1], values[2]);
  }
};

/// Value 3 is white light, in which 2^31 is full.
template <int kBits>
struct DimmedTexelShader : Solid {
  static constexpr int kValues = 4;
  Sampler<kBits> sampler;
  uint32_t swapShift;

  template <class Value>
  MIDGE_INLINE Value shade(const Value* values) const {
    return dimmed(sampler.at(values[1], values[2]), values[3] >> 26, swapShift);
  }
};

/// Values 3 to 5 are red, green and blue light, in which 2^28 is full.
template <int kBits>
struct TintedTexelShader {
  static constexpr int kValues = 6;
  Sampler<kBits> sampler;
  uint32_t swapShift;
  uint32_t hole;  ///< Above 0xFFFF for none.

  template <class Value>
  MIDGE_INLINE auto covers(const Value* values) const {
    return sampler.at(values[1], values[2]) != hole;
  }
  template <class Value>
  MIDGE_INLINE Value shade(const Value* values) const {
    const Value texel = sampler.at(values[1], values[2]);
    const auto lit = [](Value channel, Value light, uint32_t full)
                         MIDGE_INLINE_LAMBDA { return atMost((channel * (light >> 20) + 128U) >> 8, full); };
    return ordered(lit(texel >> 11, values[3], 31) << 11 | lit(texel >> 5 & 63U, values[4], 63) << 5 |
                       lit(texel & 31U, values[5], 31),
                   swapShift);
  }
};

}  // namespace midge::detail

#include "midge/base/tuned.h"

#include "midge/baked/run_light.h"

#include "midge/raster/fill.h"

namespace midge::detail {
namespace {

/// Both halves of `pair` times a light of at most one.
template <bool kSwaps>
MIDGE_INLINE uint32_t dimmedPair(uint32_t pair, const uint32_t (&light)[3], uint32_t dither) {
  const uint32_t red = (pair >> 11 & 0x001F'001FU) * light[0] + dither;
  uint32_t out = opaque(red & 0xF800'F800U);
  const uint32_t blue = (pair & 0x001F'001FU) * light[2] + dither;
  out = opaque(out | opaque(blue & 0xF800'F800U) >> 11);
  // Green's rounding takes the threshold at half the size.
  const uint32_t green = (pair >> 5 & 0x003F'003FU) * (light[1] >> PairLight::kGreenShift) + (dither >> 1);
  out |= opaque(green & 0xFC00'FC00U) >> 5;
  return kSwaps ? (out << 8 & 0xFF00'FF00U) | (out >> 8 & 0x00FF'00FFU) : out;
}

}  // namespace

template <bool kSwaps>
void dimPixels(uint16_t* colors, int32_t from, int32_t to, const PairLight& light, uint32_t dither) {
  uint32_t values[3] = {light.values[0], light.values[1], light.values[2]};
  const uint32_t steps[3] = {light.steps[0], light.steps[1], light.steps[2]};
  const auto advance = [&]() MIDGE_INLINE_LAMBDA {
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { values[i] = opaque(values[i] + steps[i]); });
  };
  uint16_t* at = colors + from;
  if ((from & 1) != 0) {
    *at = static_cast<uint16_t>(dimmedPair<kSwaps>(*at, values, dither >> 16));
    ++at;
    advance();
  }
  const uint16_t* const last = opaque(colors + to - 1);
  while (at < last) {
    if constexpr (kUnalignedPairs) {
      *reinterpret_cast<TwoPixels*>(at) = dimmedPair<kSwaps>(*reinterpret_cast<TwoPixels*>(at), values, dither);
    } else {
      const uint32_t pair = dimmedPair<kSwaps>(at[0] | uint32_t{at[1]} << 16, values, dither);
      at[0] = static_cast<uint16_t>(pair);
      at[1] = static_cast<uint16_t>(pair >> 16);
    }
    at += 2;
    advance();
  }
  if (at == last) *at = static_cast<uint16_t>(dimmedPair<kSwaps>(*at, values, dither));
}

template void dimPixels<false>(uint16_t*, int32_t, int32_t, const PairLight&, uint32_t);
template void dimPixels<true>(uint16_t*, int32_t, int32_t, const PairLight&, uint32_t);

void brightenPixels(uint16_t* colors, int32_t from, int32_t to, PairLight light, uint32_t dither, uint32_t swapShift) {
  for (int32_t x = from; x < to; ++x) {
    const uint32_t pixel = colors[x];
    const uint32_t threshold = (x & 1) != 0 ? dither >> 16 : dither & 0xFFFFU;
    const uint32_t red = atMost(((pixel >> 11) * light.values[0] + threshold) >> 11, 31);
    const uint32_t green =
        atMost(((pixel >> 5 & 63U) * (light.values[1] >> PairLight::kGreenShift) + (threshold >> 1)) >> 10, 63);
    const uint32_t blue = atMost(((pixel & 31U) * light.values[2] + threshold) >> 11, 31);
    colors[x] = static_cast<uint16_t>(ordered(red << 11 | green << 5 | blue, swapShift));
    if ((x & 1) != 0) unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { light.values[i] += light.steps[i]; });
  }
}

}  // namespace midge::detail

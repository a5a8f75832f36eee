// Multiplies a run of finished texels by baked light, two pixels at a time.
#pragma once

#include "midge/baked/light_sampler.h"
#include "midge/raster/triangle.h"

namespace midge::detail {

/// The light of a pair of pixels, and what each pair adds to it. One is 2^11 for red and blue, so that its product with
/// a channel just fills half a word. Green has a bit more, which leaves 2^10: too coarse for steps, so it keeps them
/// all.
struct PairLight {
  static constexpr int32_t kDrops[3] = {BakedLight::kFullBits - 11, 0, BakedLight::kFullBits - 11};
  static constexpr int32_t kGreenShift = BakedLight::kFullBits - 10;

  uint32_t values[3];
  uint32_t steps[3];
};

/// Multiplies the pixels from `from` up to `to` by a light of at most one, which is that of the first one's pair.
/// `dither` has a threshold in 2^-11 in each half.
template <bool kSwaps>
void dimPixels(uint16_t* colors, int32_t from, int32_t to, const PairLight& light, uint32_t dither);
/// The same for light of more than one, which can saturate a channel.
void brightenPixels(uint16_t* colors, int32_t from, int32_t to, PairLight light, uint32_t dither, uint32_t swapShift);

/// The part of a row that is being shaded.
struct LitRun {
  uint16_t* colors;
  int32_t from;
  uint32_t dither;
  uint32_t swapShift;

  MIDGE_INLINE LitRun(const Row& row, int32_t y, int32_t first, uint32_t swap)
      : colors(row.colors()), from(first), dither(kDithers[y & 3]), swapShift(swap) {}

  /// Lights what is left of it up to `end`, between the light at `start` and that at `stop`.
  MIDGE_INLINE void light(const BakedLight& left, int32_t start, const BakedLight& right, int32_t stop, int32_t end) {
    const int32_t pairs = greater<int32_t>((stop >> 1) - (start >> 1), 1);
    PairLight pair;
    int32_t any = 0;
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      const int32_t first = left.rgb[i] >> PairLight::kDrops[i];
      const int32_t step = ((right.rgb[i] >> PairLight::kDrops[i]) - first) / pairs;
      pair.values[i] = wrapping(first + step * ((from >> 1) - (start >> 1)));
      pair.steps[i] = wrapping(step);
      any |= left.rgb[i] | right.rgb[i];
    });
    if (MIDGE_UNLIKELY(any >> BakedLight::kFullBits != 0)) {
      brightenPixels(colors, from, end, pair, dither, swapShift);
    } else if (swapShift != 0) {
      dimPixels<true>(colors, from, end, pair, dither);
    } else {
      dimPixels<false>(colors, from, end, pair, dither);
    }
    from = end;
  }

 private:
  /// An ordered dither two pixels wide, whose rows and columns all have one mean, so that it makes no stripes.
  static constexpr uint32_t kDithers[4] = {0x001E'0002 << 6, 0x000A'0016 << 6, 0x0012'000E << 6, 0x0006'001A << 6};
};

}  // namespace midge::detail

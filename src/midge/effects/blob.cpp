#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/effects/blob.h"

#include <initializer_list>

#include "midge/effects/fine_color.h"
#include "midge/math/blend.h"
#include "midge/raster/planes.h"

namespace midge::detail {
namespace {

/// Along u, v and h. A long caster's blob is at most four times as long as wide.
struct Radii {
  int32_t of[3];

  Radii(const Blob& blob, const BlobLook& look) {
    for (int i = 0; i < 2; ++i) of[i] = (greater(blob.halves[i], blob.halves[1 - i] >> 2) >> 8) * look.sizeQ8;
    of[2] = (of[0] + of[1]) >> 1;
  }
};

/// One of a pixel's coordinates in a blob.
struct Coordinate {
  uint32_t atColumn0;  ///< In the row in hand.
  uint32_t perColumn;
  uint32_t perDepth;
  uint32_t perRow;

  MIDGE_INLINE int32_t q8(int32_t x, uint32_t depth, int32_t inverse) const {
    return highProduct(asSigned(atColumn0 + perColumn * wrapping(x) + perDepth * depth), inverse);
  }
};

/// Paints a blob row by row. Darkness is worked out at every fourth pixel, and at the others only where the surface
/// between two such knots is not plain.
struct Decal {
  static constexpr int32_t kCell = 4;
  static constexpr int32_t kCaster = -1;  ///< In place of a darkness, like the next.
  static constexpr int32_t kElsewhere = -2;

  Coordinate u;
  Coordinate v;
  Coordinate h;
  uint32_t leastDepth;  ///< With `depthRange`, the stored depths that it can cover.
  uint32_t depthRange;
  uint32_t perspective;
  int32_t boxQ8[2];  ///< The caster's halves.
  int32_t soleQ8;    ///< What is no higher is not the caster.
  int32_t fades[2];  ///< Above and below the foot: what is lost of `opacityQ8` for each h², in Q16.
  int32_t opacityQ8;
  int32_t dropQ8;
  int32_t tolerance;  ///< In depth, for telling that pixels are of one surface.
  int32_t left;       ///< Its columns in the whole frame.
  int32_t right;
  int32_t validLeft;  ///< Those whose depths may be read.
  int32_t validRight;

  const uint16_t* depths;
  /// Where the ground passes through the caster's box in this row, if it does.
  enum class Ground : uint8_t { kUnknown, kBelow, kLine } ground;
  int32_t groundQ8;
  int32_t groundPerColumnQ8;

  MIDGE_INLINE uint32_t depthAt(int32_t x) const { return x >= validLeft && x < validRight ? depths[x] : 0; }
  MIDGE_INLINE int32_t inverseOf(uint32_t depth) const {
    return perspective != 0 ? INT32_MAX / asSigned(depth - kDepthBias) : 0x1'0000;
  }
  MIDGE_INLINE bool isOverBox(int32_t uQ8, int32_t vQ8) const {
    return wrapping(uQ8 + boxQ8[0]) <= wrapping(2 * boxQ8[0]) && wrapping(vQ8 + boxQ8[1]) <= wrapping(2 * boxQ8[1]);
  }

  /// Ground that rises into the box lies on the line between what shows of it on either side, and the caster does not.
  MIDGE_NOINLINE void findGround() {
    ground = Ground::kBelow;
    int32_t ends[2] = {left, right - 1};
    bool rises = false;
    for (int side = 0; side < 2; ++side) {
      for (int32_t& x = ends[side];; x += side == 0 ? kCell : -kCell) {
        if (ends[0] >= ends[1]) return;
        const uint32_t depth = depthAt(x);
        if (depth - leastDepth > depthRange) continue;
        const int32_t inverse = inverseOf(depth);
        const int32_t hQ8 = h.q8(x, depth, inverse);
        if (hQ8 > BlobLook::kRiseQ8 || (hQ8 > soleQ8 && isOverBox(u.q8(x, depth, inverse), v.q8(x, depth, inverse))))
          continue;
        rises = rises || hQ8 > soleQ8;
        break;
      }
    }
    if (!rises) return;
    ground = Ground::kLine;
    groundPerColumnQ8 = (depths[ends[1]] - depths[ends[0]]) * 256 / (ends[1] - ends[0]);
    groundQ8 = asSigned(depths[ends[0]] * 256U - wrapping(groundPerColumnQ8) * wrapping(ends[0]));
  }

  /// Of 256.
  MIDGE_INLINE int32_t darknessAt(int32_t x, uint32_t depth) {
    return depth - leastDepth > depthRange ? kElsewhere : darknessWithin(x, depth);
  }
  MIDGE_NOINLINE int32_t darknessWithin(int32_t x, uint32_t depth) {
    const int32_t inverse = inverseOf(depth);
    const int32_t hQ8 = h.q8(x, depth, inverse);
    if (wrapping(hQ8 + dropQ8) >= wrapping(BlobLook::kRiseQ8 + dropQ8)) return kElsewhere;
    const int32_t uQ8 = u.q8(x, depth, inverse);
    const int32_t vQ8 = v.q8(x, depth, inverse);
    if (hQ8 > soleQ8 && isOverBox(uQ8, vQ8)) {
      if (ground == Ground::kUnknown) findGround();
      if (ground == Ground::kBelow) return kCaster;
      const int32_t expected = asSigned(wrapping(groundQ8) + wrapping(groundPerColumnQ8) * wrapping(x)) >> 8;
      if (magnitude(asSigned(depth) - expected) > 2 * tolerance) return kCaster;
    }
    const int32_t insideQ8 = 256 - asSigned(wrapping(uQ8 * uQ8) + wrapping(vQ8 * vQ8)) / 256;
    if (wrapping(insideQ8) > 256) return 0;
    const int32_t strengthQ8 = opacityQ8 - ((hQ8 * hQ8 >> 4) * fades[hQ8 < 0 ? 1 : 0] >> 16);
    return (insideQ8 * insideQ8 * (768 - 2 * insideQ8) >> 16) * strengthQ8 >> 8;
  }

  template <bool kSwapped>
  MIDGE_INLINE static void darken(uint16_t& color, uint32_t keptThirtySeconds, uint32_t rounding) {
    const uint32_t fields = (spread(reordered<kSwapped>(color)) * keptThirtySeconds + rounding) >> 5 & kSpreadFields;
    color = reordered<kSwapped>((fields | fields >> 16) & 0xFFFFU);
  }

  template <bool kSwapped>
  MIDGE_NOINLINE void paintCell(uint16_t* colors, int32_t x, int32_t here, int32_t there,
                                const uint32_t (&roundings)[kCell]) {
    if ((here | there) >= 0 && x + kCell < validRight) {
      const uint16_t* d = depths + x;
      const auto isNear = [this](int32_t bend)
                              MIDGE_INLINE_LAMBDA { return wrapping(bend + tolerance) <= wrapping(2 * tolerance); };
      if (isNear(d[0] + d[4] - 2 * d[2]) && isNear(d[1] + d[3] - 2 * d[2])) {
        unrolled<kCell>([&](int i) MIDGE_INLINE_LAMBDA {
          darken<kSwapped>(colors[x + i], wrapping(1024 + 16 - here * kCell - (there - here) * i) >> 5, roundings[i]);
        });
        return;
      }
    }
    for (int32_t i = 0; i < kCell; ++i) {
      const int32_t darkness = i == 0 ? here : darknessAt(x + i, depthAt(x + i));
      if (darkness > 0) darken<kSwapped>(colors[x + i], wrapping(256 + 4 - darkness) >> 3, roundings[i]);
    }
  }

  template <bool kSwapped>
  MIDGE_NOINLINE void paintRow(const Row& row, int32_t y) {
    depths = row.depths;
    ground = Ground::kUnknown;
    static constexpr auto kRoundings = [] {
      struct {
        uint32_t rows[4][kCell];
      } table{};
      for (int i = 0; i < 4 * kCell; ++i) table.rows[i / kCell][i % kCell] = ditherAt(i, i / kCell) * kSpreadOnes;
      return table;
    }();
    // A blob of a few cells could fall between its knots.
    const bool isTiny = right - left < 3 * kCell;
    const int32_t end = lesser(right, validRight);
    int32_t x = greater(left, validLeft) & -kCell;
    for (int32_t here = darknessAt(x, depthAt(x)); x < end; x += kCell) {
      const int32_t there = darknessAt(x + kCell, x + kCell < validRight ? depths[x + kCell] : 0);
      if (here > 0 || there > 0 || isTiny) paintCell<kSwapped>(row.colors(), x, here, there, kRoundings.rows[y & 3]);
      here = there;
    }
  }
};

}  // namespace

MIDGE_COLD BlobLook::BlobLook(const View& view, const BlobShadows& settings)
    : opacityQ8(static_cast<int32_t>(settings.opacity * 256)),
      sizeQ8(static_cast<int32_t>(settings.size * 256)),
      dropQ8(static_cast<int32_t>(settings.reach * 256)) {
  const int32_t most = greater(greater(view.rowExponents[0], view.rowExponents[1]), view.rowExponents[2]);
  rowGain = -2 - most;
  const Matrix3 axes = axesOf(view);
  for (int i = 0; i < 3; ++i) {
    offsets[i] = Factor(view.offsets[i]);
    for (int axis = 0; axis < 3; ++axis) {
      axesQ30[i][axis] = toQ30((i == 0 ? axes.x : i == 1 ? axes.y : axes.z)[axis]);
      rows[i][axis] = view.rowsQ30[i][axis] >> lesser<int32_t>(most - view.rowExponents[i], 31);
    }
  }
}

bool Blob::place(const BlobLook& look, const View& view) {
  // As many bits as leave room for the largest size and reach.
  int32_t bits = greater(bitWidth(wrapping(magnitude(foot[0]) | magnitude(foot[1]) | magnitude(foot[2])) | 1),
                         bitWidth(wrapping(halves[0] | halves[1]) | 1) + 6);
  const Factor given(perWorld);
  if (!view.perspective)
    bits = greater(bits, greater(exponentAbove(view.flatW), look.offsets[2].bits()) + given.bits());
  const int32_t gain = greater<int32_t>(29 - bits, -31);
  const auto rescale = [gain](int32_t& value)
                           MIDGE_INLINE_LAMBDA { value = gain < 0 ? value >> -gain : shiftLeft(value, gain); };
  height = lesser(height, greater(halves[0], halves[1]));
  for (int32_t* value : {&foot[0], &foot[1], &foot[2], &halves[0], &halves[1], &height}) rescale(*value);
  perWorld = floatFromBits(bitsOf(perWorld) + (wrapping(gain) << 23));
  if ((halves[0] | halves[1]) < 1 << 12) return false;

  const Radii radii(*this, look);
  const int32_t radius = greater(radii.of[0], radii.of[1]);
  const int32_t halfHeight = (radii.of[2] >> 9) * (look.dropQ8 + BlobLook::kRiseQ8);
  const int32_t middle = foot[1] - (radii.of[2] >> 9) * (look.dropQ8 - BlobLook::kRiseQ8);
  const auto centerAlong = [&](const int32_t(&row)[3]) MIDGE_INLINE_LAMBDA {
    return highProduct(row[0], foot[0]) + highProduct(row[1], middle) + highProduct(row[2], foot[2]);
  };
  const auto halfAlong = [&](const int32_t(&row)[3]) MIDGE_INLINE_LAMBDA {
    // At least the length of the row's level part, and at most 9% more.
    const int32_t level =
        greater(magnitude(row[0]), magnitude(row[2])) + (lesser(magnitude(row[0]), magnitude(row[2])) >> 4) * 7;
    return highProduct(level, radius) + highProduct(magnitude(row[1]), halfHeight);
  };
  const Factor unit(perWorld);
  const auto inClip = [&](const Scaled& length) {
    Scaled product;
    product.mantissa = highProduct(length.mantissa, unit.mantissa) * 2;
    product.exponent = length.exponent + unit.exponent + 31;
    return product.times2To(look.rowGain);
  };
  ClipBox box;
  box.center[2] = centerAlong(look.rows[2]) + (look.offsets[2] * unit).times2To(look.rowGain);
  box.half[2] = halfAlong(look.rows[2]);
  const ClipRange range{inClip(view.scaledNear), inClip(view.scaledFar),
                        view.perspective ? 0 : greater<int32_t>(inClip(view.scaledFlat), 1)};

  // A box is tight only in the middle of the view, so the view is sheared to put it there.
  int32_t shifts[2] = {};
  for (int i = 0; i < 2; ++i) {
    const int32_t* w = look.rows[2];
    if (view.perspective && box.center[2] >= 2048)
      shifts[i] = within<int32_t>(centerAlong(look.rows[i]) / (box.center[2] >> 11), -512, 512);
    const int32_t row[3] = {look.rows[i][0] - (w[0] >> 11) * shifts[i], look.rows[i][1] - (w[1] >> 11) * shifts[i],
                            look.rows[i][2] - (w[2] >> 11) * shifts[i]};
    box.center[i] = centerAlong(row);
    box.half[i] = halfAlong(row);
  }
  const auto moved = [&shifts](const PixelRect& rect, int32_t sign) MIDGE_INLINE_LAMBDA -> PixelRect {
    return {static_cast<int16_t>(rect.left + sign * shifts[0]), static_cast<int16_t>(rect.right + sign * shifts[0]),
            static_cast<int16_t>(rect.top + sign * shifts[1]), static_cast<int16_t>(rect.bottom + sign * shifts[1])};
  };
  if (!coveredPixels(box, range, moved(view.frame, -1), pixels)) return false;
  pixels = moved(pixels, 1);
  const int32_t inverse = asSigned(UINT32_MAX / wrapping(unit.mantissa >> 15) << 13);  // 2^60 over the mantissa
  const int32_t exponent = 28 + unit.exponent + look.rowGain;
  nearKey = static_cast<uint16_t>(distanceKey(highProduct(box.nearest(), inverse), exponent));
  farKey = static_cast<uint16_t>(distanceKey(highProduct(box.farthest(), inverse), exponent));
  return true;
}

BlobPainter::BlobPainter(Canvas& canvas, const BlobLook& look)
    : target_(canvas.target()), look_(look), depths_(canvas.depthRange), window_(canvas.cleared()) {
  window_.bottom = static_cast<int16_t>(lesser<int32_t>(window_.bottom, target_.bottom));
  const View& view = canvas.submissions->view;
  const float over = view.perspective ? depths_.orthographicNear * kDepthRange : 0x1p15F;
  perPixel_ = Factor(over / view.pixelsPerUnit);
  if (view.perspective) {
    ahead_ = Factor(over);
  } else {
    ahead_ = Factor(over * (depths_.orthographicNear - view.offsets[2] + kDepthRange / depths_.orthographicScale));
    aheadPerDepth_ = Factor(-over / depths_.orthographicScale);
  }
}

void BlobPainter::paint(const Blob& blob) const {
  const int32_t top = greater(blob.pixels.top, window_.top);
  const int32_t bottom = lesser(blob.pixels.bottom, window_.bottom);
  if (top >= bottom || blob.pixels.left >= window_.right || blob.pixels.right <= window_.left) return;

  const Radii radii(blob, look_);
  const int32_t drop = bitWidth(wrapping(radii.of[0] | radii.of[1])) - 12;
  const Factor unit(blob.perWorld);
  const Factor perPixel = perPixel_ * unit;
  const Factor ahead = ahead_ * unit;
  const Factor aheadPerDepth = aheadPerDepth_ * unit;
  int32_t inverses[3];
  for (int i = 0; i < 3; ++i) inverses[i] = (1 << 24) / (radii.of[i] >> drop);
  // The coordinate is a position's dot product with (x, y, z), over 2^(29 + drop), in Q9.
  const auto along = [&](int32_t x, int32_t y, int32_t z) MIDGE_INLINE_LAMBDA -> Coordinate {
    const auto dotted = [&](const int32_t(&with)[3]) MIDGE_INLINE_LAMBDA {
      return wideProduct(x, with[0]) + wideProduct(y, with[1]) + wideProduct(z, with[2]);
    };
    const auto seen = [&](int axis)
                          MIDGE_INLINE_LAMBDA { return static_cast<int32_t>(dotted(look_.axesQ30[axis]) >> 32); };
    const uint32_t perColumn = perPixel.times(seen(0), -27 - drop);
    const uint32_t perRow = perPixel.times(seen(1), -27 - drop);
    uint32_t origin = ahead.times(seen(2), -27 - drop) + wrapping(asSigned(perColumn + perRow) >> 1);
    uint32_t perDepth;
    if (target_.perspective) {
      perDepth = 0 - static_cast<uint32_t>(dotted(blob.foot) >> (29 + drop));
    } else {
      perDepth = aheadPerDepth.times(seen(2), -27 - drop);
      origin -= static_cast<uint32_t>(dotted(blob.foot) >> (14 + drop));
    }
    return {origin - perDepth * kDepthBias + perRow * wrapping(top), perColumn, perDepth, perRow};
  };

  Decal decal;
  decal.u = along(blob.cosineQ14 * inverses[0], 0, -blob.sineQ14 * inverses[0]);
  decal.v = along(blob.sineQ14 * inverses[1], 0, blob.cosineQ14 * inverses[1]);
  decal.h = along(0, inverses[2] << 14, 0);
  const int32_t far = asSigned(depths_.limitAt(blob.farKey + 1U)) - kDepthBias;
  decal.leastDepth = kDepthBias + wrapping(greater<int32_t>(far - (far >> 6) - 4, 1));
  decal.depthRange = depths_.limitAt(blob.nearKey) - decal.leastDepth;
  decal.perspective = target_.perspective ? 1 : 0;
  decal.tolerance = asSigned(decal.depthRange >> 6) + 2;
  // Coarse depths move a surface by about this.
  const int32_t blurQ8 = 4 + 1024 / asSigned(decal.depthRange + 1);
  for (int i = 0; i < 2; ++i) decal.boxQ8[i] = ((blob.halves[i] >> drop) * inverses[i] >> 16) + blurQ8;
  decal.soleQ8 = lesser<int32_t>((blob.height >> drop) * inverses[2] >> 18, 2 + blurQ8);
  decal.opacityQ8 = look_.opacityQ8;
  decal.dropQ8 = look_.dropQ8;
  decal.fades[0] = (look_.opacityQ8 << 20) / (BlobLook::kRiseQ8 * BlobLook::kRiseQ8);
  decal.fades[1] = (look_.opacityQ8 << 20) / (look_.dropQ8 * look_.dropQ8);
  decal.left = blob.pixels.left;
  decal.right = blob.pixels.right;
  decal.validLeft = window_.left;
  decal.validRight = window_.right;
  for (int32_t y = top; y < bottom; ++y) {
    target_.swapShift != 0 ? decal.paintRow<true>(target_.row(y), y) : decal.paintRow<false>(target_.row(y), y);
    for (Coordinate* coordinate : {&decal.u, &decal.v, &decal.h}) coordinate->atColumn0 += coordinate->perRow;
  }
}

}  // namespace midge::detail

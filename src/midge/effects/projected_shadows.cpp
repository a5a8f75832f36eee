#include "midge/base/tuned.h"

#include "midge/effects/fine_color.h"
#include "midge/effects/shadow_mask.h"
#include "midge/effects/shadows.h"
#include "midge/raster/spans.h"

namespace midge::detail {
namespace {

/// The stored depth that a plane has at each pixel, and how far a surface on it may stray from that.
struct PlaneDepth {
  int32_t originQ4;
  int32_t perColumnQ16;
  int32_t perRowQ16;
  int32_t slack;
  int32_t slackPerDepthQ12;
  bool isSeen;
};

/// What one worker keeps for one plane.
struct Sheet {
  bool hasDepth = false;
  PlaneDepth depth;
  ShadowMask mask;  ///< Last, as its bits follow it.
};

struct Receiver {
  Receiver* next = nullptr;
  LightPath path;
  // As in the path.
  Vector3 travelPer;
  float travelAtZero;
  Vector3 perTravel;
  float level;
  float radiusGain;  ///< How much longer than itself a sphere's shadow is.
  uint32_t keptQ8[3];
  uint32_t sheetBytes;

  /// The workers' sheets follow it.
  Sheet& sheet(int worker) {
    return *reinterpret_cast<Sheet*>(reinterpret_cast<char*>(this + 1) + worker * sheetBytes);
  }

  MIDGE_COLD PlaneDepth depthIn(const View& view, const DepthRange& range) const {
    const float scale =
        view.perspective ? -range.orthographicNear * kDepthRange / travelAtZero : range.orthographicScale / travelPer.z;
    const float perPixel = scale * (view.perspective ? 1 : view.flatW) * (1.0F / 2048);
    const float perColumn = travelPer.x * perPixel;
    const float perRow = travelPer.y * perPixel;
    const float origin =
        kDepthBias + (perColumn + perRow) * 0.5F +
        (view.perspective ? travelPer.z * scale
                          : kDepthRange + range.orthographicNear * range.orthographicScale + travelAtZero * scale);
    const float steepness = magnitude(perColumn) + magnitude(perRow);
    // Steeper, it is seen edge on: the whole range of depths falls within two pixels.
    if (!(steepness < 0x1p15F && magnitude(origin) < 0x1p26F)) return {};
    // Vertices are rounded to a sixteenth of a pixel, which tilts a face's depths.
    const float slack = 3 + steepness * 0.2F + (view.perspective ? 0 : magnitude(level * scale));
    const float share = view.perspective ? level / travelAtZero : 0;
    return {static_cast<int32_t>(origin * 16),
            static_cast<int32_t>(perColumn * 0x1p16F),
            static_cast<int32_t>(perRow * 0x1p16F),
            static_cast<int32_t>(lesser(slack, 0x1p16F)),
            static_cast<int32_t>(lesser(share, 1.0F) * 0x1p12F),
            true};
  }

  MIDGE_INLINE uint32_t darkened(uint32_t pixel) const {
    return ((pixel >> 11) * keptQ8[0] + 128) >> 8 << 11 | ((pixel >> 5 & 63U) * keptQ8[1] + 128) >> 8 << 5 |
           ((pixel & 31U) * keptQ8[2] + 128) >> 8;
  }

  /// Darkens those of 32 pixels from column `x` on that have their bit set and lie on the plane, and returns their
  /// bits.
  MIDGE_NOINLINE uint32_t shade(const PlaneDepth& plane, const Row& row, int32_t x, int32_t y, uint32_t bits,
                                uint32_t swapShift) const {
    const int64_t startQ8 =
        int64_t{plane.originQ4} * 16 + ((wideProduct(plane.perColumnQ16, x) + wideProduct(plane.perRowQ16, y)) >> 8);
    if (magnitude(startQ8) > 1 << 29) return 0;
    const int32_t stepQ8 = plane.perColumnQ16 >> 8;
    const int32_t nearest = (static_cast<int32_t>(startQ8) + greater<int32_t>(stepQ8, 0) * 31) >> 8;
    const int32_t slack =
        plane.slack + (within<int32_t>(nearest - kDepthBias, 0, kDepthRange) * plane.slackPerDepthQ12 >> 12);
    const int32_t leastQ8 = static_cast<int32_t>(startQ8) - slack * 256;
    const uint32_t range = 2 * wrapping(slack);
    const ptrdiff_t toColor = row.toColor;
    uint32_t before = UINT32_MAX;
    uint16_t after = 0;
    for (uint32_t left = bits; left != 0;) {
      const int32_t first = __builtin_ctz(left);
      uint32_t bit = 1U << first;
      const uint32_t past = (left + bit) & ~left;
      left &= left + bit;
      uint16_t* depth = row.depths + x + first;
      for (int32_t at = leastQ8 + stepQ8 * first; bit != past; bit <<= 1, at += stepQ8, ++depth) {
        if (wrapping(*depth - (at >> 8)) > range || MIDGE_UNLIKELY(*depth == 0)) {
          bits ^= bit;
          continue;
        }
        uint16_t& color = *colorAt(depth, toColor);
        if (MIDGE_UNLIKELY(color != before)) {
          before = color;
          after = reordered(darkened(reordered(before, swapShift)), swapShift);
        }
        color = after;
      }
    }
    return bits;
  }
};

struct TraceRows {
  Row rows[ShadowMask::kRows];
};

struct ShadowPass final : BandPass, Observer {
  bool see(Submissions& submissions, const Subject& subject) override {
    const MeshInstance& instance = subject.instance;
    // A blob shadow takes the place of this one.
    if (!instance.castsShadows() || !instance.mesh()->castsShadows() || instance.blobShadow()) return false;
    if (subject.isInView) return true;
    const Vector3 center = submissions.view.relativeToClip(subject.center - submissions.view.eye);
    for (const Receiver* plane = first; plane != nullptr; plane = plane->next) {
      const float travel = dot(plane->travelPer, center) + plane->travelAtZero;
      const float radius = subject.radius * plane->radiusGain;
      if (travel > -radius && submissions.view.maySee(center + plane->perTravel * travel, radius)) return true;
    }
    return false;
  }

  void run(Canvas& canvas) const override {
    const Target& target = canvas.target();
    const PixelRect drawn = canvas.cleared();
    const int32_t from = drawn.left - target.left;
    const int32_t last = drawn.right - 1 - target.left;
    for (int32_t y = target.top; y < lesser<int32_t>(drawn.bottom, target.bottom); ++y) {
      const Receiver* planes[ShadowPlane::kMaxPerFrame];
      const Sheet* sheets[ShadowPlane::kMaxPerFrame];
      const uint32_t* masks[ShadowPlane::kMaxPerFrame];
      int seen = 0;
      for (Receiver* plane = first; plane != nullptr; plane = plane->next) {
        Sheet& sheet = plane->sheet(canvas.worker);
        if (!sheet.hasDepth) sheet.depth = plane->depthIn(canvas.submissions->view, canvas.depthRange);
        sheet.hasDepth = true;
        if (!sheet.depth.isSeen) continue;
        // The next band starts with this one's margin again.
        if (!sheet.mask.has(y))
          sheet.mask.fill(canvas, plane->path, greater(y - canvas.submissions->marginRows, target.top),
                          scratch[canvas.worker].rows);
        planes[seen] = plane;
        sheets[seen] = &sheet;
        masks[seen++] = sheet.mask.row(y);
      }
      for (int32_t word = from >> 5; word <= last >> 5; ++word) {
        uint32_t open =
            (word == from >> 5 ? ~0U << (from & 31) : ~0U) & (word == last >> 5 ? ~0U >> (~last & 31) : ~0U);
        // Where planes meet, a pixel is darkened by only one of them.
        for (int i = 0; i < seen; ++i) {
          if (const uint32_t bits = masks[i][word] & open; bits != 0)
            open ^=
                planes[i]->shade(sheets[i]->depth, target.row(y), target.left + word * 32, y, bits, target.swapShift);
        }
      }
    }
  }

  Receiver* first = nullptr;
  TraceRows* scratch = nullptr;
  int planesDrawn = 0;
};

MIDGE_COLD void aim(Receiver& plane, const View& view, const Vector3& normal, float eyeHeight, const Vector3& toLight,
                    float thickness) {
  const float gain = plane.radiusGain = 1 / dot(normal, toLight);
  const Matrix3 rows{view.rows[0], view.rows[1], view.rows[2]};
  plane.travelPer = rows.cofactors().transposedTimes(normal) * (gain / rows.determinant());
  plane.travelAtZero = eyeHeight * gain - dot(plane.travelPer, {view.offsets[0], view.offsets[1], view.offsets[2]});
  plane.perTravel = rows.transposedTimes(-toLight);
  plane.level = (thickness + (view.perspective ? eyeHeight * (1.0F / 512) : 0.25F / view.pixelsPerUnit)) * gain;
  for (int i = 0; i < 3; ++i) {
    plane.path.travelPer[i] = Factor(plane.travelPer[i]);
    plane.path.perTravel[i] = Factor(plane.perTravel[i]);
  }
  plane.path.travelAtZero = Factor(plane.travelAtZero);
  plane.path.level = Factor(plane.level);
  plane.path.levelPerW = Factor(view.perspective ? gain * (1.0F / 2048) : 0);
}

MIDGE_COLD Status add(Submissions& submissions, const FrameStats& stats, const ShadowPlane& settings) {
  const View& view = submissions.view;
  Vector3 normal = normalize(settings.normal);
  float eyeHeight = dot(normal, view.eye - settings.point);
  if (!(dot(normal, normal) > 0.5F) || !isWithin(eyeHeight, -1e18F, 1e18F) || !isWithin(settings.thickness, 0, 1e18F) ||
      !isWithin(settings.strength, 0, 1))
    return {Error::kBadShadows};
  if (stats.objectsSubmitted != 0) return {Error::kShadowsAfterObjects};

  if (submissions.isFirstUse(Submissions::kShadowPass)) {
    auto* made = submissions.addPass<ShadowPass>(BandPass::kShadows);
    submissions.singles[Submissions::kShadowPass] = made;
    auto* scratch = submissions.makeForWorkers<TraceRows>();
    if (made != nullptr) made->scratch = scratch;
  }
  auto* pass = submissions.single<ShadowPass>(Submissions::kShadowPass);
  if (pass != nullptr && ++pass->planesDrawn > ShadowPlane::kMaxPerFrame) return {Error::kTooManyShadowPlanes};

  if (view.perspective ? eyeHeight < 0 : dot(normal, view.ahead) > 0) {
    normal = -normal;
    eyeHeight = -eyeHeight;
  }
  const auto& sun = submissions.toLight();
  const Vector3 toLight =
      normalize({static_cast<float>(sun[0]), static_cast<float>(sun[1]), static_cast<float>(sun[2])});
  const float cosine = dot(normal, toLight);
  // The side that shows gets next to none of the light, so there is nothing to take away.
  if (cosine < 1.0F / 128) return {};

  const size_t sheetBytes = sizeof(Sheet) + ShadowMask::extraBytes(view.frame);
  auto* plane = submissions.make<Receiver>(sheetBytes * submissions.workers());
  if (plane == nullptr) return {};
  plane->sheetBytes = static_cast<uint32_t>(sheetBytes);
  for (int i = 0; i < submissions.workers(); ++i) new (&plane->sheet(i)) Sheet;
  aim(*plane, view, normal, eyeHeight, toLight, settings.thickness);
  for (int i = 0; i < 3; ++i) {
    const float direct = static_cast<float>(submissions.light.diffuse[i]) * cosine;
    const float all = direct + static_cast<float>(submissions.light.ambient[i]);
    plane->keptQ8[i] = 256 - wrapping(all > 0 ? roundedHalf(direct / all * settings.strength * 512) : 0);
  }
  Receiver** end = &pass->first;
  while (*end != nullptr) end = &(*end)->next;
  *end = plane;
  submissions.observer = pass;
  return {};
}

}  // namespace
}  // namespace midge::detail

void midge::Renderer::draw(const ShadowPlane& plane) {
  extend([&](detail::Submissions& submissions, FrameStats& stats) { return detail::add(submissions, stats, plane); });
}

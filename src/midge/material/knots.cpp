// Lighting a triangle at knots along its rows, and interpolating between them.
#include "midge/base/tuned.h"

#include <utility>

#include "midge/material/surface.h"

namespace midge::detail {
namespace {

/// A triangle's values are its UVs, the light's values and its vertex colour, as far as it has them.
class KnotDrawer {
 public:
  static constexpr int kMostValues = 2 + KnotLight::kMaxValues + 3;

  KnotDrawer(Surface& surface, const KnotLight& light)
      : surface_(surface),
        light_(light),
        inner_(surface.pieceShader()),
        uvCount_(surface.look.texture != nullptr ? 2 : 0) {}

  void fillCorner(const NamedFace& face, int corner, int32_t* values) const {
    if (uvCount_ != 0) surface_.uvOf(face, corner, values);
    light_.atCorner(surface_, face, corner, values + uvCount_);
    const Color color = surface_.colorOf(face.vertices[corner]);
    int32_t* own = values + uvCount_ + light_.count;
    own[0] = color.r << 20;
    own[1] = color.g << 20;
    own[2] = color.b << 20;
  }

  PieceShader shader() const {
    PieceShader outer = inner_;
    outer.draw = [](const void* self, const Piece& piece) { static_cast<const KnotDrawer*>(self)->draw(piece); };
    outer.shader = this;
    outer.count = uvCount_ + light_.count + (surface_.look.hasColors ? 3 : 0);
    outer.longest = light_.longest;
    return outer;
  }

 private:
  struct Knot {
    int32_t x;
    KnotLight::Knot light;
    int32_t values[SurfaceValues::kCount];
  };

  void find(const Piece& piece, int32_t x, Knot& knot) const {
    const auto valueAt = [&](int i) MIDGE_INLINE_LAMBDA {
      return asSigned(piece.values[1 + uvCount_ + i] + piece.steps[1 + uvCount_ + i] * wrapping(x - piece.from));
    };
    knot.x = x;
    for (int i = 0; i < light_.count; ++i) knot.light.values[i] = valueAt(i);
    light_.shine(surface_, knot.light.values, knot.light.shine);
    const auto channel = [&](int i) MIDGE_INLINE_LAMBDA { return (valueAt(light_.count + i) + (1 << 19)) >> 20; };
    surface_.toValues(knot.light.shine,
                      surface_.look.hasColors ? Color::rgb(channel(0), channel(1), channel(2)) : Color(), knot.values);
  }

  /// Draws from one knot up to `end`, which is the other's column or the one after.
  void drawBetween(const Piece& piece, const Knot& from, const Knot& to, int32_t end) const {
    Piece part;
    part.row = piece.row;
    part.y = piece.y;
    part.from = from.x;
    part.to = end;
    part.swapShift = piece.swapShift;
    for (int i = 0; i <= uvCount_; ++i) {
      part.values[i] = piece.values[i] + piece.steps[i] * wrapping(from.x - piece.from);
      part.steps[i] = piece.steps[i];
    }
    for (int i = uvCount_; i < inner_.count; ++i) {
      part.values[1 + i] = wrapping(from.values[i]);
      part.steps[1 + i] = wrapping((to.values[i] - from.values[i]) / greater<int32_t>(to.x - from.x, 1));
    }
    if (inner_.needsRowSteps) __builtin_memcpy(part.rowSteps, piece.rowSteps, sizeof part.rowSteps);
    inner_.draw(inner_.shader, part);
  }

  // No knot is shared with the next piece, since whether that is drawn depends on what was drawn before.
  void draw(const Piece& piece) const {
    Knot knots[3];
    Knot* from = &knots[0];
    Knot* next = &knots[1];
    Knot& last = knots[2];
    find(piece, piece.from, *from);
    const int32_t length = piece.to - 1 - piece.from;
    if (length == 0) return drawBetween(piece, *from, *from, piece.to);
    find(piece, piece.to - 1, last);
    const int32_t parts =
        light_.partsBetween != nullptr ? lesser(light_.partsBetween(surface_, from->light, last.light), length) : 1;
    for (int32_t i = 1; i < parts; ++i, std::swap(from, next)) {
      find(piece, piece.from + length * i / parts, *next);
      drawBetween(piece, *from, *next, next->x);
    }
    drawBetween(piece, *from, last, piece.to);
  }

  Surface& surface_;
  const KnotLight& light_;
  const PieceShader inner_;
  const int uvCount_;
};

constexpr int32_t kNormalGain = 12;
/// Between points without a highlight that are closer than this, there is none worth drawing.
constexpr int32_t kDarkWidthsQ8 = 3 * 256;

void normalAndPosition(Surface& surface, const NamedFace& face, int corner, int32_t* values) {
  const ViewVector normal = surface.normal(face, corner);
  const ViewVector position = surface.position(face.vertices[corner]);
  for (int i = 0; i < 3; ++i) {
    values[i] = shiftLeft(normal.xyz[i], kNormalGain);
    values[3 + i] = position.xyz[i];
  }
}

MIDGE_INLINE ViewVector normalAt(const int32_t* v) {
  return {{v[0] >> kNormalGain, v[1] >> kNormalGain, v[2] >> kNormalGain}};
}

MIDGE_INLINE ViewVector positionAt(const int32_t* v) {
  // Past the corners a position can leave the range that lamps allow for.
  const auto held = [v](int i) MIDGE_INLINE_LAMBDA { return within<int32_t>(v[3 + i], -(1 << 29), (1 << 29) - 1); };
  return {{held(0), held(1), held(2)}};
}

MIDGE_INLINE ViewVector halfGap(const ViewVector& a, const ViewVector& b) {
  const auto along = [&](int i) MIDGE_INLINE_LAMBDA { return magnitude(a.xyz[i] - b.xyz[i]) >> 1; };
  return {{along(0), along(1), along(2)}};
}

MIDGE_INLINE int32_t largestOf(const int32_t (&v)[3]) { return greater(greater(v[0], v[1]), v[2]); }

void shineLamps(const Surface& surface, const int32_t* values, Shine& out) {
  surface.lighting->shine(surface.lamps, unitQ14(normalAt(values)), positionAt(values), surface.space.exponent(),
                          surface.material->shininess(), out);
}

int32_t partsForLamps(const Surface& surface, const KnotLight::Knot& from, const KnotLight::Knot& to) {
  return surface.lighting->partsAcross(positionAt(from.values), positionAt(to.values), surface.lampDetail,
                                       surface.space.exponent());
}

/// How many widths of a highlight lie between two knots' values, in Q8. One falls to 60% over a width of
/// 1 / sqrt(shininess), and is gone after three and a half.
int32_t widthsBetween(const Surface& surface, const int32_t* from, const int32_t* to) {
  // How far the reflected ray turns: twice as far as the normal, and as far as the way to the eye.
  const ViewVector position = positionAt(from);
  const int32_t turnQ8 =
      (largestOf(halfGap(normalAt(from), normalAt(to)).xyz) >> 4) +
      lesser<int32_t>(largestOf(halfGap(position, positionAt(to)).xyz) / ((magnitude(position.xyz[2]) >> 10) + 1),
                      1024);
  const int32_t shininess = surface.material->shininess();
  const int32_t guess = 1 << (bitWidth(wrapping(shininess)) / 2);
  return turnQ8 * ((guess + shininess / guess + 1) / 2);
}

bool hidesNoHighlight(Surface& surface, const NamedFace& face) {
  int32_t corners[3][KnotLight::kMaxValues];
  for (int i = 0; i < 3; ++i) normalAndPosition(surface, face, i, corners[i]);
  int32_t widthsQ8 = 0;
  for (int i = 0, before = 2; i < 3; before = i++)
    widthsQ8 = greater(widthsQ8, widthsBetween(surface, corners[before], corners[i]));
  if (widthsQ8 < kDarkWidthsQ8) return true;
  // A face twice that size is as safe if its corners miss a highlight that is half as wide again.
  const int32_t wider = surface.material->shininess() * 4 / 9;
  if (widthsQ8 >= 2 * kDarkWidthsQ8 || wider < 8) return false;
  for (const int32_t* corner : corners) {
    Shine shine;
    surface.lighting->shine(surface.lamps, normalAt(corner), positionAt(corner), surface.space.exponent(), wider,
                            shine);
    if (largestOf(shine.highlight) != 0) return false;
  }
  return true;
}

int32_t partsForHighlights(const Surface& surface, const KnotLight::Knot& from, const KnotLight::Knot& to) {
  const int32_t widthsQ8 = widthsBetween(surface, from.values, to.values);
  const bool isDark =
      largestOf(from.shine.highlight) == 0 && largestOf(to.shine.highlight) == 0 && widthsQ8 < kDarkWidthsQ8;
  return greater<int32_t>(isDark ? 1 : (widthsQ8 * 3 >> 8) + 1, partsForLamps(surface, from, to));
}

}  // namespace

const KnotLight kLampKnots = {6, 32, normalAndPosition, shineLamps, partsForLamps};
const KnotLight kGlossyKnots = {6, 16, normalAndPosition, shineLamps, partsForHighlights, hidesNoHighlight};

void drawByKnots(Surface& surface, const KnotLight& light, const Target& target, const WideTriangle& triangle,
                 const NamedFace& face) {
  const KnotDrawer drawer(surface, light);
  int32_t values[3][KnotDrawer::kMostValues];
  for (int corner = 0; corner < 3; ++corner) drawer.fillCorner(face, corner, values[corner]);
  drawPieces(target, triangle, {{values[0], values[1], values[2]}, surface.material->depthBias()}, drawer.shader());
}

}  // namespace midge::detail

#include "midge/base/tuned.h"

#include "midge/flat/plane_map.h"
#include "midge/flat/shape_list.h"
#include "midge/render/blended_pass.h"

namespace midge {
namespace detail {
namespace {

/// Through the first three points.
ValuePlane wideDepth(const ScreenPoint (&at)[4], const int32_t (&depthsQ14)[4]) {
  WideVertex corners[3];
  for (int i = 0; i < 3; ++i) corners[i] = {at[i].x, at[i].y, depthsQ14[i], 0, 0, {}, 0};
  return WideSetup(corners).depth(corners);
}

/// Shapes in one plane would fight over depth, so a batch is drawn in the blended pass: first its colours in order,
/// and then the depths of what is opaque.
class WorldShapes final : public Drawable {
 public:
  WorldShapes(const ShapeList& list, const View& view, const Transform& place, float reach, int32_t depthBias)
      : list_(list),
        clipper_(view),
        origin_(PlaneClipper::pointOf(view, place.translation)),
        axes_{PlaneClipper::directionOf(view, place.linear.x), PlaneClipper::directionOf(view, place.linear.y)},
        map_(view, origin_, axes_[0], axes_[1], exponentAbove(reach)),
        depthBias_(depthBias) {
    list_.survey(this + 1, [&](uint32_t triangle, int32_t& top, int32_t& bottom) {
      Extent own;
      CutPolygon polygon;
      if (project(list_.cornersOf(triangle), polygon)) {
        own.add(polygon);
      } else {
        for (uint32_t half = 0; half < list_.stride(triangle); ++half) {
          isValid_ = cut(triangle + half, polygon) && isValid_;
          own.add(polygon);
        }
      }
      top = lesser(top, own.top);
      bottom = greater(bottom, own.bottom);
      extent_.add(own);
    });
    const float middle = 0.5F * (floatFromBits(extent_.nearBits) + floatFromBits(extent_.farBits));
    order_ = list_.isTranslucent() ? bitsOf(middle) : UINT32_MAX;
  }

  bool isValid() const { return isValid_; }
  bool reaches(const PixelRect& pixels) const { return !extent_.cutTo(pixels).isEmpty(); }

  void list(Gatherer& gatherer) const override { extent_.list(gatherer, order_, Part::kBlended); }

  void draw(Canvas& canvas, uint32_t /*part*/, const PixelRect& /*pixels*/) const override {
    Mix mix = list_.mixFor(canvas.target());
    mix.fog = fogOf(canvas);
    const int passes = mix.blend != Blend::kAdditive && canvas.isDepthReadLater ? 2 : 1;
    for (int pass = 0; pass < passes; ++pass) {
      list_.draw(canvas.target(), [&](uint32_t triangle, Coat coat) {
        if (pass != 0 && coat == Coat::kMark) return;
        mix.coat = pass != 0 ? Coat::kDepth : coat;
        const ShapeList::Corners corners = list_.cornersOf(triangle);
        if (mix.coat == Coat::kDepth && !isSolid(corners, mix.blend)) return;
        paint(triangle, corners, mix, canvas.depthRange);
      });
    }
  }

 private:
  MIDGE_INLINE Vector3 pointOf(const ShapeVertex& vertex) const {
    return origin_ + axes_[0] * vertex.position.x + axes_[1] * vertex.position.y;
  }
  /// A lone triangle or a quad, without weights. False if it has to be cut.
  MIDGE_NOINLINE bool project(const ShapeList::Corners& corners, CutPolygon& polygon) const {
    polygon.count = corners.isQuad ? 4 : 3;
    for (int i = 0; i < polygon.count; ++i) {
      if (!map_.project(corners.v[i]->position, polygon.corners[i])) return false;
    }
    return true;
  }
  MIDGE_NOINLINE bool cut(uint32_t triangle, CutPolygon& polygon) const {
    const ShapeList::Corners own{
        {&list_.corner(triangle, 0), &list_.corner(triangle, 1), &list_.corner(triangle, 2)}, false, false};
    if (project(own, polygon)) {
      polygon.takeWhole();
      return true;
    }
    if (!clipper_.cutSlowly(pointOf(*own.v[0]), pointOf(*own.v[1]), pointOf(*own.v[2]), polygon)) return false;
    // A corner that is kept must be where the whole triangles beside it have it.
    for (int i = 0; i < polygon.count; ++i) {
      const auto& weights = polygon.corners[i].weights;
      if ((weights[0] | weights[1]) % kWholeWeight == 0)
        map_.project(own.v[weights[1] != 0 ? 2 : weights[0] != 0 ? 1 : 0]->position, polygon.corners[i]);
    }
    return true;
  }
  MIDGE_INLINE bool isSolid(const ShapeList::Corners& corners, Blend blend) const {
    const auto alpha = [&](int i) MIDGE_INLINE_LAMBDA { return list_.alphaOf(*corners.v[i]); };
    return blend == Blend::kOpaque || (alpha(0) & alpha(1) & alpha(2) & alpha(3)) == 255;
  }

  void paint(uint32_t triangle, const ShapeList::Corners& corners, const Mix& mix, const DepthRange& range) const {
    const bool isEven = mix.coat == Coat::kMark ||
                        (mix.coat == Coat::kDepth ? !mix.hasTexture : corners.isFlat && mix.coat == Coat::kPlain);
    CutPolygon polygon;
    if (isEven && project(corners, polygon) &&
        paintEvenly(polygon.corners[0], polygon.corners + 1, corners.isQuad, *corners.v[0], mix, range))
      return;
    for (uint32_t half = triangle; half < triangle + list_.stride(triangle); ++half) {
      cut(half, polygon);
      CornerValues values[3];
      for (uint32_t i = 0; i < 3; ++i) values[i] = list_.valuesOf(list_.corner(half, i));
      for (int last = 2; last < polygon.count; ++last) {
        if (!isEven || !paintEvenly(polygon.corners[0], polygon.corners + last - 1, false, *corners.v[0], mix, range))
          mixBehind(mix, polygon, last, range, {{values[0].values, values[1].values, values[2].values}, depthBias_});
      }
    }
  }

  /// Marks, writes depths or fills with one colour. `rest` is two corners, or three of a quad. False if it is a large
  /// quad, or unevenly fogged.
  MIDGE_NOINLINE bool paintEvenly(const PlaneCorner& first, const PlaneCorner* rest, bool isQuad,
                                  const ShapeVertex& vertex, const Mix& mix, const DepthRange& range) const {
    const PlaneCorner& last = isQuad ? rest[2] : first;
    const ScreenPoint at[4] = {first.at, rest[0].at, rest[1].at, last.at};
    const bool isWide = !isSmall(at);
    if (isWide && isQuad) return false;
    SmallQuad quad;
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA { quad.corners[i] = at[i]; });
    if (!traceQuad(*mix.target, quad)) return true;
    if (mix.coat == Coat::kMark) {
      markSpans(*mix.target, quad);
      return true;
    }
    int32_t depthsQ14[4] = {range.depthQ14At(first.distance), range.depthQ14At(rest[0].distance),
                            range.depthQ14At(rest[1].distance)};
    depthsQ14[3] = isQuad ? range.depthQ14At(last.distance) : depthsQ14[0];
    const int32_t depths[4] = {depthsQ14[0] >> 14, depthsQ14[1] >> 14, depthsQ14[2] >> 14, depthsQ14[3] >> 14};
    const int32_t nearest = greater(greater(depths[0], depths[1]), greater(depths[2], depths[3]));
    const int32_t farthest = lesser(lesser(depths[0], depths[1]), lesser(depths[2], depths[3]));
    const Haze haze = mix.coat == Coat::kPlain ? hazeAt(mix.fog, nearest) : Haze();
    if (mix.coat == Coat::kPlain && hazeAt(mix.fog, farthest).amount != haze.amount) return false;
    const ValuePlane depth = biased(isWide ? wideDepth(at, depthsQ14)
                                           : SmallSetup(at[0], at[2], at[1], at[3])
                                                 .risingDepth(depths[0], depths[2] - depths[0], depths[3] - depths[1]),
                                    nearest, farthest, depthBias_);
    if (mix.coat == Coat::kDepth) {
      writeDepths(*mix.target, quad, depth);
    } else {
      fillSpansBehind(*mix.target, quad, Ink(vertex.color, list_.alphaOf(vertex), mix.blend, haze), depth);
    }
    return true;
  }

  ShapeList list_;
  PlaneClipper clipper_;
  Vector3 origin_;
  Vector3 axes_[2];
  PlaneMap map_;
  int32_t depthBias_;
  Extent extent_;
  uint32_t order_;
  bool isValid_ = true;
};

}  // namespace
}  // namespace detail

void drawShapes(Renderer& renderer, const ShapeBatch& batch, const Transform& place, const ShapeLook& look) {
  renderer.extend([&](detail::Submissions& submissions, FrameStats& stats) {
    using detail::ShapeList;
    ++stats.objectsSubmitted;
    const Status status = ShapeList::check(batch, look);
    if (status.error == Error::kBadTexture || batch.numTriangles() == 0) return status;
    const detail::View& view = submissions.view;
    const auto* shapes = submissions.addDrawable<detail::WorldShapes>(
        ShapeList::tableBytes(batch), ShapeList(batch, look, view.frame), view, place, ShapeList::reachOf(batch),
        detail::within<int32_t>(look.depthBias, -Material::kMaxDepthBias, Material::kMaxDepthBias));
    markBlended(submissions, shapes);
    if (shapes != nullptr && !shapes->isValid()) ++stats.objectsInvalid;
    if (shapes != nullptr && shapes->reaches(view.frame)) ++stats.flatsInView;
    return status;
  });
}

}  // namespace midge

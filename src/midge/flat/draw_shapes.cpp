#include "midge/base/tuned.h"

#include "midge/flat/shape_list.h"
#include "midge/render/blended_pass.h"

namespace midge {
namespace detail {
namespace {

/// Shapes in one plane would fight over depth, so a batch is drawn in the blended pass: first its colours in order,
/// and then the depths of what is opaque.
class WorldShapes final : public Drawable {
 public:
  WorldShapes(const ShapeList& list, const View& view, const Transform& place, int32_t depthBias)
      : list_(list),
        clipper_(view),
        origin_(PlaneClipper::pointOf(view, place.translation)),
        axes_{PlaneClipper::directionOf(view, place.linear.x), PlaneClipper::directionOf(view, place.linear.y)},
        depthBias_(depthBias) {
    list_.survey(this + 1, [&](uint32_t triangle, int32_t& top, int32_t& bottom) {
      Extent own;
      for (uint32_t half = 0; half < list_.stride(triangle); ++half) {
        CutPolygon polygon;
        isValid_ = cut(triangle + half, polygon) && isValid_;
        own.add(polygon);
      }
      top = lesser(top, own.top);
      bottom = greater(bottom, own.bottom);
      extent_.add(own);
    });
    const float middle = 0.5F * (floatFromBits(extent_.nearBits) + floatFromBits(extent_.farBits));
    order_ = list_.isTranslucent() ? bitsOf(middle) : UINT32_MAX;
  }

  bool isValid() const { return isValid_; }

  void list(Gatherer& gatherer) const override { extent_.list(gatherer, order_, Part::kBlended); }

  void draw(Canvas& canvas, uint32_t /*part*/, const PixelRect& /*pixels*/) const override {
    Mix mix = list_.mixFor(canvas.target());
    mix.fog = fogOf(canvas);
    for (int pass = 0; pass < (mix.blend == Blend::kAdditive ? 1 : 2); ++pass) {
      list_.draw(canvas.target(), [&](uint32_t triangle, Coat coat) {
        if (pass != 0 && coat == Coat::kMark) return;
        mix.coat = pass != 0 ? Coat::kDepth : coat;
        for (uint32_t half = 0; half < list_.stride(triangle); ++half) paint(triangle + half, mix, canvas.depthRange);
      });
    }
  }

 private:
  bool cut(uint32_t triangle, CutPolygon& polygon) const {
    const auto point = [&](uint32_t i) {
      const Vector2 position = list_.corner(triangle, i).position;
      return origin_ + axes_[0] * position.x + axes_[1] * position.y;
    };
    return clipper_.cut(point(0), point(1), point(2), polygon);
  }

  MIDGE_NOINLINE void paint(uint32_t triangle, const Mix& mix, const DepthRange& depthRange) const {
    CornerValues values[3];
    uint32_t leastAlpha = 255;
    for (uint32_t i = 0; i < 3; ++i) {
      values[i] = list_.valuesOf(list_.corner(triangle, i));
      leastAlpha = lesser(leastAlpha, list_.alphaOf(list_.corner(triangle, i)));
    }
    if (mix.coat == Coat::kDepth && mix.blend != Blend::kOpaque && leastAlpha != 255) return;
    CutPolygon polygon;
    cut(triangle, polygon);
    polygon.setDepths(depthRange);
    mixBehind(mix, polygon, {{values[0].values, values[1].values, values[2].values}, depthBias_});
  }

  ShapeList list_;
  PlaneClipper clipper_;
  Vector3 origin_;
  Vector3 axes_[2];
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
        ShapeList::tableBytes(batch), ShapeList(batch, look, view.frame), view, place,
        detail::within<int32_t>(look.depthBias, -Material::kMaxDepthBias, Material::kMaxDepthBias));
    markBlended(submissions, shapes);
    if (shapes != nullptr && !shapes->isValid()) ++stats.objectsInvalid;
    return status;
  });
}

}  // namespace midge

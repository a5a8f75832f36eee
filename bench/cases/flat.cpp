// 2D shapes, the overlay and billboards.
#include "inputs.h"

namespace bench {
namespace {

struct Mark {
  Vector2 at;
  Vector2 reach;  ///< 30 pixels, in any direction.
  Color color;
};
using AddShape = void (*)(ShapeBatch&, const Mark&);

const Mark* marks(int count) {
  auto* all = arrayOf<Mark>(count);
  for (int i = 0; i < count; ++i) all[i] = {{chance(0, 320), chance(0, 240)}, onCircle(chance(0, 1), 30), anyColor()};
  return all;
}

void line(ShapeBatch& batch, const Mark& mark) { batch.line(mark.at, mark.at + mark.reach, 3, mark.color); }
void translucentLine(ShapeBatch& batch, const Mark& mark) {
  batch.line(mark.at, mark.at + mark.reach, 3, {mark.color, 128});
}
void gradientLine(ShapeBatch& batch, const Mark& mark) {
  batch.line(mark.at, mark.at + mark.reach, 3, Fill::gradient(mark.color, Color::white()));
}
void softLine(ShapeBatch& batch, const Mark& mark) {
  batch.setSoftEdge(1);
  line(batch, mark);
}
void disc(ShapeBatch& batch, const Mark& mark) { batch.disc(mark.at, 8, mark.color); }

enum class Use : uint8_t { kBuild, kOverlay, kWorld };

template <class Build>
void timeBatch(Trial& trial, int count, Use use, const Build& build) {
  ShapeBatch batch(ShapeBatch::kMaxVertices, 2 * ShapeBatch::kMaxVertices);
  const auto rebuild = [&] {
    batch.clear();
    build(batch);
    require(batch.status());
    trial.note(batch.numTriangles());
  };
  if (use == Use::kBuild) return trial.time(count, rebuild);
  rebuild();
  Stage stage;
  stage.camera.lookAt({1, -1.5F, 4.7F}, {});
  const Transform inView{Matrix3().scaled({0.019F, -0.019F, 1}), {-3.04F, 2.28F, 0}};
  trial.frame(count, stage, [&] {
    use == Use::kWorld ? drawShapes(stage.renderer, batch, inView) : Overlay(stage.renderer).shapes(batch);
  });
}

template <AddShape kAdd, Use kUse>
void timeShapes(Trial& trial, int count) {
  const Mark* all = marks(count);
  timeBatch(trial, count, kUse, [&](ShapeBatch& batch) {
    for (int i = 0; i < count; ++i) kAdd(batch, all[i]);
  });
}

/// A chart's translucent curve, with round joins.
template <Use kUse>
void timePolyline(Trial& trial, int count) {
  auto* points = arrayOf<Vector2>(count);
  for (int i = 0; i < count; ++i)
    points[i] = {320 * shareOf(i, count), 120 + onCircle(shareOf(3 * i, count), 90).y + chance(-5, 5)};
  timeBatch(trial, count, kUse, [&](ShapeBatch& batch) {
    batch.polyline(points, count, {3, Cap::kRound, Join::kRound}, {Color::white(), 160});
  });
}

void buildPolygon(Trial& trial, int count) {
  const Vector2* corners = star(count);
  timeBatch(trial, count, Use::kBuild, [&](ShapeBatch& batch) { batch.polygon(corners, count); });
}

void panelInWorld(Trial& trial, int pixels) {
  FixedShapeBatch<128> panel;
  panel.rectangle({-2.5F, -1.7F}, {5, 3.4F}, Color{60, 120, 210}, 0.3F);
  Stage& stage = stageOfPixels(pixels);
  stage.camera.lookAt({1.5F, 0.5F, 4.7F}, {});
  trial.frame(stage.config.width * stage.config.height, stage, [&] { drawShapes(stage.renderer, panel); });
}

/// `draw(overlay, x, y, color)` makes one call of the overlay.
template <class Draw>
void timeOverlay(Trial& trial, int count, const Draw& draw) {
  const Mark* all = marks(count);
  Stage stage({}, bytesFor(count));
  trial.frame(count, stage, [&] {
    Overlay overlay(stage.renderer);
    for (int i = 0; i < count; ++i)
      draw(overlay, static_cast<int>(all[i].at.x), static_cast<int>(all[i].at.y), all[i].color);
  });
}

/// They are about 6 pixels across, and all in view.
Billboard anyBillboard() {
  return {anyPoint({2.3F, 1.7F, 1}), 0.116F, anyColor(), 200, static_cast<int16_t>(chance(0, 360))};
}

void timeParticles(Trial& trial, int count, const BillboardLook& look) {
  BillboardBatch batch(count, look);
  for (int i = 0; i < count; ++i) require(batch.add(anyBillboard()));
  Stage stage;
  stage.camera.lookAt({0.5F, 1, 4.9F}, {});
  trial.frame(count, stage, [&] { drawBillboards(stage.renderer, batch); });
}

void singleBillboards(Trial& trial, int count) {
  auto* all = arrayOf<Billboard>(count);
  for (int i = 0; i < count; ++i) all[i] = anyBillboard();
  const BillboardLook look{&softDot()};
  Stage stage({}, bytesFor(count, 64 * sizeof(void*)));
  trial.frame(count, stage, [&] {
    for (int i = 0; i < count; ++i) drawBillboard(stage.renderer, all[i], look);
  });
}

const Case kCases[] = {
    {"lines-build/line", 500, timeShapes<line, Use::kBuild>},
    {"lines/line", 500, timeShapes<line, Use::kOverlay>},
    {"lines-translucent/line", 500, timeShapes<translucentLine, Use::kOverlay>},
    {"lines-gradient/line", 500, timeShapes<gradientLine, Use::kOverlay>},
    {"lines-soft-build/line", 500, timeShapes<softLine, Use::kBuild>},
    {"lines-soft/line", 500, timeShapes<softLine, Use::kOverlay>},
    {"lines-in-world/line", 500, timeShapes<line, Use::kWorld>},
    {"lines-gradient-in-world/line", 500, timeShapes<gradientLine, Use::kWorld>},
    {"discs-build/disc", 50, timeShapes<disc, Use::kBuild>},
    {"discs/disc", 50, timeShapes<disc, Use::kOverlay>},
    {"discs-in-world/disc", 50, timeShapes<disc, Use::kWorld>},
    {"panel-in-world/pixel", 76'800, panelInWorld},
    {"polyline-build/point", 300, timePolyline<Use::kBuild>},
    {"polyline/point", 300, timePolyline<Use::kOverlay>},
    {"polygon-build/corner", 300, buildPolygon},
    {"text/ten-letters", 30,
     [](Trial& trial, int count) {
       timeOverlay(trial, count, [](Overlay& on, int x, int y, Color color) { on.text(x, y, "Lap 2: 9°C", {color}); });
     }},
    {"rectangles/rectangle", 50,
     [](Trial& trial, int count) {
       timeOverlay(trial, count, [](Overlay& on, int x, int y, Color color) {
         on.rectangle({x, y, 16, 16}, color, 128);
       });
     }},
    {"sprites/sprite", 50,
     [](Trial& trial, int count) {
       const Texture& dot = softDot();
       timeOverlay(trial, count, [&](Overlay& on, int x, int y, Color color) { on.sprite(dot, x, y, {{}, color}); });
     }},
    {"particles/particle", 1000,
     [](Trial& t, int n) {
       timeParticles(t, n, {nullptr, Blend::kOpaque});
     }},
    {"particles-additive/particle", 1000,
     [](Trial& t, int n) {
       timeParticles(t, n, {nullptr, Blend::kAdditive});
     }},
    {"particles-soft/particle", 1000,
     [](Trial& t, int n) {
       timeParticles(t, n, {&softDot(), Blend::kAlpha});
     }},
    {"particles-cut-out/particle", 1000,
     [](Trial& t, int n) {
       timeParticles(t, n, {&softDot(), Blend::kOpaque});
     }},
    {"particles-upright/particle", 1000,
     [](Trial& t, int n) {
       timeParticles(t, n, {&softDot(), Blend::kOpaque, Facing::kUpright});
     }},
    {"billboards-singly/billboard", 100, singleBillboards},
};

}  // namespace

const Topic kFlat(kCases);

}  // namespace bench

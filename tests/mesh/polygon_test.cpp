#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>
#include <set>
#include <vector>

#include "mesh/survey.h"
#include "midge/math/batch_transform.h"
#include "midge/math/trig.h"
#include "midge/mesh/triangulate.h"
#include "midge/mesh/weld.h"
#include "midge/shapes/graphics_complex.h"

namespace midge {
namespace {

using Loop = std::vector<Vector2>;

double shoelace(const Loop& loop) {
  double sum = 0;
  for (size_t i = 0; i < loop.size(); ++i) {
    const Vector2 next = loop[(i + 1) % loop.size()];
    sum += double{loop[i].x} * next.y - double{loop[i].y} * next.x;
  }
  return sum;
}

// Triangles that overlap, fold over or leave the outline add up to more than the shoelace formula's area.
void expectTiled(Loop points, const Matrix3& turn = {}, const std::vector<Loop>& holes = {}) {
  double expected = shoelace(points);
  std::vector<uint32_t> starts;
  for (const Loop& hole : holes) {
    expected -= std::copysign(shoelace(hole), expected);
    starts.push_back(points.size());
    points.insert(points.end(), hole.begin(), hole.end());
  }
  std::vector<Vector3> turned;
  for (const Vector2 p : points) turned.push_back(turn * Vector3(p.x, p.y, 0));
  const Outline flat{points.data(), uint32_t(points.size()), starts.data(), uint32_t(starts.size())};
  std::vector<uint32_t> work(triangulationWords(flat.count, flat.holeCount));
  for (const bool inSpace : {false, true}) {
    std::vector<uint32_t> t(3 * flat.triangleCount());
    ASSERT_TRUE(inSpace ? triangulate(Outline3{turned.data(), flat.count, flat.holeStarts, flat.holeCount}, t.data())
                        : triangulate(flat, t.data(), work.data()));
    double covered = 0;
    double wound = 0;
    for (size_t i = 0; i < t.size(); i += 3) {
      const double area = shoelace({points[t[i]], points[t[i + 1]], points[t[i + 2]]});
      covered += std::abs(area);
      wound += area;
    }
    ASSERT_NEAR(covered / std::abs(expected), 1, 1e-5);
    ASSERT_NEAR(wound / expected, 1, 1e-5);
  }
}

Vector2 polar(float radius, float turns) {
  const SinCos at = sinCosDegrees(360 * turns);
  return {radius * at.cosine, radius * at.sine};
}

TEST(Triangulate, TilesRandomStarsInAnyPlaneAndWinding) {
  std::mt19937 random(1);
  std::uniform_real_distribution<float> unit(0.1F, 1);
  for (int count = 4; count < 300; ++count) {
    const int corners = count % 3 == 0 ? 4 : count;
    std::vector<Vector2> star(corners);
    for (int i = 0; i < corners; ++i) star[i] = polar(unit(random), (count % 2 == 0 ? i : -i) / float(corners));
    expectTiled(star, Matrix3::fromRotation(Quaternion::fromEuler(count * 37.0F, count * 11.0F, 0)));
  }
}

TEST(Triangulate, TilesADartFromEachCorner) {
  std::vector<Vector2> dart{{0, 0}, {2, 1}, {4, 0}, {2, 3}};
  for (int i = 0; i < 4; ++i, std::rotate(dart.begin(), dart.begin() + 1, dart.end())) expectTiled(dart);
}

TEST(Triangulate, TilesSkylinesWithStraightAndRepeatedCorners) {
  std::mt19937 random(2);
  for (int run = 0; run < 300; ++run) {
    std::vector<Vector2> skyline{{12, 0}, {0, 0}};
    for (int x = 0; x < 12; ++x) {
      const auto height = static_cast<float>(1 + random() % 3);
      skyline.insert(skyline.end(), {Vector2(x, height), Vector2(x + 1, height)});
    }
    expectTiled(skyline);
  }
}

TEST(Triangulate, KeepsABridgedHoleOpen) {
  expectTiled({{0, 0}, {4, 0}, {4, 4}, {0, 4}, {0, 0}, {1, 1}, {1, 3}, {3, 3}, {3, 1}, {1, 1}});
}

TEST(Triangulate, TilesALongSpiral) {
  std::vector<Vector2> spiral(4000);
  for (size_t i = 0; i < 2000; ++i) {
    const float turns = static_cast<float>(i) / 100;
    spiral[i] = polar(turns + 1.5F, turns);
    spiral[3999 - i] = polar(turns + 1, turns);
  }
  expectTiled(spiral);
}

TEST(Triangulate, GivesEveryTriangleOfATangledPolygon) {
  std::mt19937 random(3);
  for (size_t count = 3; count < 100; ++count) {
    std::vector<Vector3> tangle(count);
    for (Vector3& p : tangle) p = {float(random() % 5), float(random() % 5), float(random() % 2)};
    std::vector<uint32_t> indices(3 * (count - 2), UINT32_MAX);
    ASSERT_TRUE(triangulate(Outline3{tangle.data(), uint32_t(count)}, indices.data()));
    EXPECT_EQ(std::set<uint32_t>(indices.begin(), indices.end()).size(), count);
  }
}

// On a grid, corners line up with bridges, and diamonds touch each other and the outline.
TEST(Triangulate, LeavesHolesOpenThatLineUpOrTouch) {
  std::mt19937 random(4);
  for (int run = 0; run < 600 && !HasFailure(); ++run) {
    SCOPED_TRACE(run);
    std::vector<Loop> holes;
    for (int cell = 0; cell < 16; ++cell) {
      const Vector2 c(cell % 4 * 4 + 2, (cell >> 2) * 4 + 2);
      const float r = run % 2 == 0 && (cell % 4 == run / 2 % 4 || cell / 4 == run / 8 % 4) ? 2 : 1;
      const auto kind = random() % 3;
      if (kind == 0) continue;
      Loop& hole = holes.emplace_back();
      if (kind == 1) hole = {{c.x + r, c.y}, {c.x, c.y + r}, {c.x - r, c.y}, {c.x, c.y - r}};
      if (kind == 2) hole = {{c.x + 1, c.y + 1}, {c.x + 1, c.y - 1}, {c.x - 1, c.y - 1}, {c.x - 1, c.y + 1}};
      std::rotate(hole.begin(), hole.begin() + random() % 4, hole.end());
    }
    std::shuffle(holes.begin(), holes.end(), random);
    Loop outline{{0, 0}, {16, 0}, {16, 16}, {0, 16}};
    if (run % 3 == 0) std::reverse(outline.begin(), outline.end());
    expectTiled(outline, {}, holes);
  }
}

TEST(Triangulate, LeavesJaggedHolesOpenAtAnyScale) {
  std::mt19937 random(5);
  std::uniform_real_distribution<float> unit(0.1F, 1);
  for (const float scale : {1e-8F, 1.0F, 1e8F}) {
    std::vector<Loop> holes(100, Loop(9));
    for (size_t h = 0; h < holes.size(); ++h) {
      const Vector2 center(h % 10 * 2, std::floor(h / 10.0F) * 2);
      for (int i = 0; i < 9; ++i) holes[h][i] = (center + polar(unit(random), i / 9.0F)) * scale;
    }
    expectTiled({Vector2(-2, -2) * scale, Vector2(60, -2) * scale, Vector2(-2, 60) * scale}, {}, holes);
  }
}

TEST(Triangulate, LeavesThousandsOfHolesOpen) {
  std::mt19937 random(6);
  std::uniform_real_distribution<float> unit(0, 0.3F);
  constexpr int kSide = 64;
  std::vector<Loop> holes(kSide * kSide, Loop(3));
  for (size_t h = 0; h < holes.size(); ++h) {
    const Vector2 center{h % kSide + unit(random), std::floor(h / float{kSide}) + unit(random)};
    const float turns = unit(random);
    for (int i = 0; i < 3; ++i) holes[h][i] = center + polar(0.3F, turns + i / 3.0F);
  }
  expectTiled({{-1, -1}, {kSide, -1}, {kSide, kSide}, {-1, kSide}}, {}, holes);
}

TEST(Triangulate, NamesWhatIsWrong) {
  Loop points{{0, 0}, {4, 0}, {0, 4}, {-3, 1}, {-2, 1}, {-2, 2}};
  uint32_t indices[18];
  const auto errorWith = [&](uint32_t start) {
    return triangulate(Outline{points.data(), 6, &start, 1}, indices).error;
  };
  EXPECT_EQ(errorWith(3), Error::kHoleOutside);
  for (const uint32_t start : {2U, 4U, 7U, UINT32_MAX}) EXPECT_EQ(errorWith(start), Error::kBadOutline);
  points[1].y = NAN;
  EXPECT_EQ(errorWith(3), Error::kNotFinite);
  EXPECT_EQ(triangulate(Outline{points.data(), kMaxPolygonCorners + 1}, indices).error, Error::kPolygonTooLarge);
}

TEST(Weld, AgreesWithComparingEveryPair) {
  std::mt19937 random(6);
  for (int run = 0; run < 120; ++run) {
    const float unit = std::ldexp(1.0F, int(random() % 200) - 100);
    const float tolerance = unit * (run % 4 == 0 ? 0 : run % 4 == 1 ? 1e-9F : 0.5F + random() % 5);
    const int spread = 2 + random() % 30;
    const float offset = run % 3 == 0 ? 0x1p23F : -9;
    const auto coordinate = [&] { return (random() % spread + offset) * unit * (random() % 9 == 0 ? -1 : 1); };
    std::vector<Vector3> points(random() % 700);
    for (Vector3& p : points) p = {coordinate(), coordinate(), coordinate()};

    std::vector<Vector3> kept;
    std::vector<uint32_t> expected;
    for (const Vector3& p : points) {
      const auto isNear = [&](const Vector3& q) {
        return std::hypot(double{p.x} - q.x, double{p.y} - q.y, double{p.z} - q.z) <= tolerance;
      };
      expected.push_back(std::find_if(kept.begin(), kept.end(), isNear) - kept.begin());
      if (expected.back() == kept.size()) kept.push_back(p);
    }
    std::vector<uint32_t> newIndex(points.size());
    const Welded welded = weldPoints(points.data(), points.size(), tolerance, points.data(), newIndex.data());
    ASSERT_TRUE(welded.status);
    points.resize(welded.count);
    ASSERT_EQ(newIndex, expected) << run;
    ASSERT_TRUE(points == kept) << run;
  }
}

TEST(Weld, NamesWhatIsWrongAndWritesNothing) {
  Vector3 points[] = {{1, 2, 3}, {1, 2, 3}, {0, INFINITY, 0}};
  uint32_t newIndex[3] = {7, 7, 7};
  EXPECT_EQ(weldPoints(points, 3, 0, points, newIndex).status.error, Error::kNotFinite);
  EXPECT_EQ(weldPoints(points, 2, -1, points, newIndex).status.error, Error::kBadTolerance);
  EXPECT_EQ(weldPoints(points, 2, NAN, points, newIndex).status.error, Error::kBadTolerance);
  EXPECT_EQ(newIndex[0], 7U);
}

TEST(BatchTransform, GivesTheScalarBitsForAnyCountAndInPlace) {
  std::mt19937 random(7);
  std::uniform_real_distribution<float> unit(-9, 9);
  const auto any = [&] { return Vector3{unit(random), unit(random), unit(random)}; };
  for (size_t count = 0; count < 70; ++count) {
    const Transform transform{{any(), any(), any()}, any()};
    std::vector<Vector3> points(count);
    std::vector<Vector3> expected(count);
    std::vector<Vector3> results(count);
    for (size_t i = 0; i < count; ++i) expected[i] = transform * (points[i] = any());
    transformPoints(transform, points.data(), results.data(), count);
    transformPoints(transform, points.data(), points.data(), count);
    EXPECT_TRUE(results == expected && points == expected) << count;
  }
}

double volumeOf(const Mesh& mesh) { return survey(mesh).volume; }

/// An L-shaped prism, whose volume is 3.
GraphicsComplex prism(const ComplexOptions& options = {}) {
  return {{{0, 0, 0},
           {2, 0, 0},
           {2, 1, 0},
           {1, 1, 0},
           {1, 2, 0},
           {0, 2, 0},
           {0, 0, 1},
           {2, 0, 1},
           {2, 1, 1},
           {1, 1, 1},
           {1, 2, 1},
           {0, 2, 1}},
          {{2, 1, 0, 5, 4, 3},
           {8, 9, 10, 11, 6, 7},
           {0, 1, 7, 6},
           {1, 2, 8, 7},
           {2, 3, 9, 8},
           {3, 4, 10, 9},
           {4, 5, 11, 10},
           {5, 0, 6, 11}},
          options};
}

TEST(GraphicsComplex, PacksEachPointOnceWithOneLook) {
  const GraphicsComplex solid = prism({Color::rgb(200, 100, 0), {0.5F, 0.2F, 30}});
  ASSERT_TRUE(solid.status());
  EXPECT_EQ(solid.numVertices(), 12U);
  EXPECT_EQ(solid.numFaces(), 20U);
  EXPECT_EQ(solid.numNonPlanar(), 0U);
  EXPECT_NEAR(volumeOf(solid), 3, 1e-3);
  EXPECT_TRUE(solid.subMeshColor(0) == Color::rgb(100, 50, 0));
  EXPECT_EQ(solid.materials()->of(0)->shininess(), 30);
  EXPECT_EQ(solid.materials()->of(0)->specularColor().g, 51);
  EXPECT_NEAR(volumeOf(solid.transformed({Matrix3().scaled({-2, 1, 1}), {1, 2, 3}})), 6, 1e-2);
}

TEST(GraphicsComplex, ExpandsToLoosePolygonsAndWeldsThemBack) {
  const GraphicsComplex solid = prism();
  std::vector<Vector3> corners(solid.polygons().numCorners());
  const Polygons loose = solid.expand(corners.data());
  EXPECT_EQ(loose.pointCount, 36U);
  const GraphicsComplex exact = GraphicsComplex::weld(loose);
  EXPECT_EQ(exact.polygons().pointCount, 12U);
  for (uint32_t i = 0; i < 36; ++i) EXPECT_TRUE(exact.polygons().point(i) == solid.polygons().point(i));

  for (size_t i = 0; i < corners.size(); ++i) corners[i].x += 1e-5F * i;
  EXPECT_EQ(GraphicsComplex::weld(loose).polygons().pointCount, 36U);
  const GraphicsComplex near = GraphicsComplex::weld(loose, 1e-3F);
  EXPECT_EQ(near.polygons().pointCount, 12U);
  EXPECT_NEAR(volumeOf(near), 3, 1e-2);
  const GraphicsComplex collapsed = GraphicsComplex::weld(loose, 10);
  EXPECT_TRUE(collapsed.status());
  EXPECT_EQ(collapsed.polygons().numPolygons(), 8U);
  EXPECT_EQ(volumeOf(collapsed), 0);
}

TEST(GraphicsComplex, FindsPolygonsThatAreNotPlanar) {
  const auto folded = [](float lift, bool requirePlanar) {
    return GraphicsComplex({{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {0, 1, lift}},
                           {{0, 1, 2, 3}, {0, 1, 4}, {0, 1, 2, 4}, {0, 2, 1, 3}, {0, 2, 1, 4}, {0, 0, 1, 1}},
                           {Color::white(), {}, true, 1e-3F, requirePlanar});
  };
  EXPECT_EQ(folded(0.001F, true).numNonPlanar(), 0U);
  const GraphicsComplex bent = folded(0.01F, false);
  EXPECT_TRUE(bent.status());
  for (uint32_t i = 0; i < 6; ++i) EXPECT_EQ(bent.isPlanar(i), i != 2 && i != 4) << i;
  EXPECT_EQ(folded(0.01F, true).status().error, Error::kNonPlanarPolygon);
  EXPECT_EQ(folded(0.01F, true).firstNonPlanar(), 2U);
  const Matrix3 turn = Matrix3::fromRotation(Quaternion::fromEuler(10, 20, 30));
  EXPECT_EQ(prism().transformed({turn, {1e5F, 2e5F, 0}}).numNonPlanar(), 0U);
}

TEST(GraphicsComplex, NamesWhatIsWrong) {
  const Vector3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, NAN}};
  EXPECT_EQ(GraphicsComplex({points[0], points[1], points[2]}, {{1, 2, 3}}).status().error, Error::kIndexOutOfRange);
  EXPECT_EQ(GraphicsComplex({points[0], points[1], points[2]}, {{0, 1}}).status().error, Error::kBadPolygons);
  EXPECT_EQ(GraphicsComplex(Polygons::loose(points, 4)).status().error, Error::kBadPolygons);
  EXPECT_EQ(GraphicsComplex(Polygons::loose(points, 4, 0)).status().error, Error::kBadPolygons);
  EXPECT_EQ(GraphicsComplex(Polygons::loose(points, 4, 4)).status().error, Error::kNotFinite);
  EXPECT_EQ(GraphicsComplex(Polygons()).status().error, Error::kEmptyMesh);
  EXPECT_EQ(GraphicsComplex::weld({{points[0], points[1], points[2]}}, -1).status().error, Error::kBadTolerance);
}

}  // namespace
}  // namespace midge

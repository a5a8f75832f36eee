#include <gtest/gtest.h>

#include "mesh/test_mesh.h"
#include "midge/mesh/mesh_builder.h"
#include "midge/shapes/primitives.h"

namespace midge::test {
namespace {

float turn(Vector2 a, Vector2 b, Vector2 c) { return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x); }

/// What packing again must keep, in a sum that ignores the faces' order.
double fingerprint(const Mesh& mesh) {
  double sum = 0;
  mesh.forEachFace([&](uint32_t, uint32_t, uint32_t, uint32_t, uint32_t a, uint32_t b, uint32_t c) {
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
      sum += std::sin(dot(mesh.attrPosition(from) * 3 + mesh.attrPosition(to), {1, 2, 5}) / mesh.radius() +
                      mesh.attrUV(from).x + 2 * mesh.attrUV(from).y + mesh.attrColor(from).b);
    }
  });
  return sum;
}

/// Samples the lightmap three times a texel each way, and returns the share that faces cover.
double expectNoOverlap(const Mesh& mesh, const LightmapLayout& layout) {
  const int width = 3 * layout.width;
  const int height = 3 * layout.height;
  std::vector<int> covered(width * height);
  mesh.forEachFace([&](uint32_t, uint32_t, uint32_t, uint32_t, uint32_t a0, uint32_t a1, uint32_t a2) {
    const auto at = [&](uint32_t a) {
      return Vector2(mesh.attrLightmapUV(a).x * width, mesh.attrLightmapUV(a).y * height);
    };
    const Vector2 a = at(a0), b = at(a1), c = at(a2);
    for (int y = std::min({a.y, b.y, c.y}); y < std::max({a.y, b.y, c.y}); ++y) {
      for (int x = std::min({a.x, b.x, c.x}); x < std::max({a.x, b.x, c.x}); ++x) {
        const Vector2 p(x + 0.371F, y + 0.613F);
        covered[y * width + x] += std::max({turn(a, b, p), turn(b, c, p), turn(c, a, p)}) < -0.02F;
      }
    }
  });
  EXPECT_LE(*std::max_element(covered.begin(), covered.end()), 1);
  return std::count(covered.begin(), covered.end(), 1) / static_cast<double>(covered.size());
}

TEST(LightmapUVs, OfEveryPrimitiveDoNotOverlapAndChangeNothingElse) {
  Mesh* const shapes[] = {new Cube(3),       new Pyramid,  new Octahedron, new Box(1, 5, 2),  new Plane(2, 3, 9, 4),
                          new Circle,        new Cylinder, new Cone,       new Sphere(1, 32), new Torus,
                          new Capsule(1, 4), new Helix,    new TrefoilKnot};
  for (Mesh* const& shape : shapes) {
    SCOPED_TRACE(&shape - shapes);
    const MeshPtr mesh(shape);
    const double before = fingerprint(*mesh);
    LightmapLayout layout;
    layout.maxSide = 128;
    EXPECT_TRUE(mesh->addLightmapUVs(layout));
    EXPECT_TRUE(mesh->has(kLightmapUVs) && layout.width <= 128 && layout.height <= 128);
    EXPECT_NEAR(fingerprint(*mesh), before, 1e-3);
    EXPECT_GT(expectNoOverlap(*mesh, layout), 0.25);
  }
}

TEST(LightmapUVs, OfTangledMeshesDoNotOverlap) {
  Random random(11);
  for (int round = 0; round < 12; ++round) {
    Mesh mesh(encodeMesh(randomMesh(random).source()));
    LightmapLayout layout;
    layout.maxSide = 128;
    ASSERT_TRUE(mesh.addLightmapUVs(layout));
    ASSERT_TRUE(Mesh().load(&mesh.header(), mesh.header().byteSize));
    expectNoOverlap(mesh, layout);
  }
}

TEST(LightmapUVs, HaveTheDensityAskedForAfterScaling) {
  Plane plane(2, 3);
  LightmapLayout layout{256, 10, {4, 1, -1}};
  ASSERT_TRUE(plane.addLightmapUVs(layout));
  EXPECT_EQ(layout.width, 81);
  EXPECT_EQ(layout.height, 31);
}

TEST(LightmapUVs, ThatCannotBeMadeAreANamedErrorAndChangeNothing) {
  Cube cube;
  for (auto [layout, error] : {std::pair(LightmapLayout{4}, Error::kChartsDoNotFit),
                               {{2000}, Error::kTooLarge},
                               {{64, NAN}, Error::kNotFinite},
                               {{64, 1, {1, 0, 1}}, Error::kBadSize}}) {
    EXPECT_EQ(cube.addLightmapUVs(layout).error, error);
  }
  EXPECT_EQ(&cube.header(), &Cube().header());
  LightmapLayout layout;
  EXPECT_EQ(Mesh().addLightmapUVs(layout).error, Error::kEmptyMesh);
}

TEST(LightmapUVs, FromABuilderAreZeroWhereNoneWereGiven) {
  MeshBuilder builder;
  builder.vertex(0, 0, 0);
  builder.lightmapUV(1, 0.25F);
  builder.vertex(1, 0, 0);
  builder.vertex(0, 1, 0);
  builder.triangle(0, 1, 2);
  const MeshPtr mesh(builder.finish());
  for (uint32_t a = 0; a < 3; ++a) EXPECT_TRUE(mesh->attrLightmapUV(a) == Vector2(1, 0.25F) * mesh->attrPosition(a).x);
}

}  // namespace
}  // namespace midge::test

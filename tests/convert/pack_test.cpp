#include "models.h"
#include "pack/adjust.h"
#include "pack/palette.h"
#include "pack/surface_fit.h"
#include "pack/triangle_tree.h"

namespace midge::host {
namespace {

using testing::HasSubstr;

constexpr Color kRed{255, 0, 0};

/// Two boxes; the second is red.
Model twoBoxes(const Bounds& white, const Bounds& red) {
  Model model = modelOf({box(white.low, white.high), box(red.low, red.high, 1)});
  model.materials.emplace_back().color = kRed;
  return model;
}

std::string refusalOf(const Model& model, const PackOptions& options = {}) {
  try {
    packModel(model, options);
  } catch (const BadInput& error) {
    return error.what();
  }
  return "accepted";
}

TEST(Packing, KeepsEveryTriangleWithinTheReportedErrorUnderAnyTransforms) {
  std::mt19937 random(7);
  const auto any = [&](float reach) { return std::uniform_real_distribution<float>(-reach, reach)(random); };
  for (int round = 0; round < 40; ++round) {
    std::vector<Transform> uses(1 + round % 4);
    for (Transform& use : uses) {
      const Vector3 scale{any(1) < 0 ? -1.5F : 1.5F, 2 + any(1), 2 + any(1)};
      use = {Matrix3::fromRotation({any(1), any(1), any(1), any(1)}).scaled(scale), Vector3{any(9), any(9), any(9)}};
      if (any(1) > 0.5F) use.linear.x += use.linear.y * 0.5F;
    }
    const Model model = modelOf({torus(6), box({2, 0, 0}, {2.5F + any(0.4F), 1, 0.3F})}, uses);
    const PackedModel packed = packModel(model);
    const Measures before = measure(model);
    const Measures after = measure(unpacked(packed));
    ASSERT_EQ(after.triangles, before.triangles);
    ASSERT_NEAR(after.volume, before.volume, before.volume / 200);
    ASSERT_EQ(after.inwardNormals, 0U);

    const std::vector<Corners> kept = trianglesOf(unpacked(packed));
    float worst = 0;
    for (const Corners& original : trianglesOf(model)) {
      float nearest = GrowingBox::kFar;
      for (const Corners& corners : kept) {
        for (const Vector3& corner : corners) nearest = std::min(nearest, length(corner - original[0]));
      }
      worst = std::max(worst, nearest);
    }
    ASSERT_LE(worst, packed.report.positionError + 2e-5F);
    ASSERT_LT(packed.report.positionError, largest(before.high - before.low) / 1000);
    const Bounds stored = headerOf(assetWords(packed.asset)).bounds;
    ASSERT_LT(length(stored.low - after.low) + length(stored.high - after.high), 1e-5F);
  }
}

TEST(Packing, CountsDegenerateTrianglesInEveryCopy) {
  Surface surface = box({0, 0, 0}, {2, 1, 1});
  surface.positions.emplace_back(1, 0, 0);
  surface.triangles.insert(surface.triangles.end(), {{0, 0, 1}, {0, 8, 1}});
  const Transform flattened{Matrix3().scaled({}), {}};
  const PackedModel packed = packModel(modelOf({surface}, {moved({}), moved({5, 0, 0}), flattened}));
  EXPECT_EQ(measure(unpacked(packed)).triangles, 24U);
  EXPECT_EQ(packed.report.degenerateTriangles, 2U + 2 + 14);
  EXPECT_THAT(refusalOf(modelOf({surface}, {flattened})), HasSubstr("every triangle is degenerate"));
}

TEST(Packing, RefusesCoordinatesPastItsLimit) {
  EXPECT_THAT(refusalOf(modelOf({box({}, {1e20F, 1, 1})})), HasSubstr("over the limit"));
}

TEST(Packing, StoresNormalsOnlyWhereTheyDifferFromTheFaces) {
  Surface square;
  square.positions = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
  square.normals.assign(4, {0, 0, 1});
  square.triangles = {{0, 1, 2}, {0, 2, 3}};
  const auto hasNormals = [&] {
    return (packModel(modelOf({square})).asset.meshes[0].header().attributes & kVertexNormals) != 0;
  };
  EXPECT_FALSE(hasNormals());
  square.normals[3] = normalize({0.1F, 0, 1});
  EXPECT_TRUE(hasNormals());
}

TEST(Packing, KeepsAThousandMaterialsApart) {
  Model model = modelOf({});
  for (uint32_t i = 0; i < 1000; ++i) {
    model.materials.emplace_back().color = Color::rgb(i % 250, i / 250, 0);
    model.shapes[0].surfaces.push_back(box(Vector3(i, 0, 0), Vector3(i + 1, 1, 1), i + 1));
  }
  const Model result = unpacked(packModel(model));
  for (uint32_t i = 0; i < 1000; i += 37) {
    EXPECT_THAT(boxAround(trianglesOf(result, model.materials[i + 1].color)).low, IsNear(i, 0, 0));
  }
  EXPECT_EQ(measure(result).triangles, 12'000U);
}

TEST(Packing, KeepsUVsExactThousandsOfRepeatsOut) {
  Surface surface = torus(8);
  for (size_t i = 0; i < surface.uvs.size(); ++i) surface.uvs[i].x += 9000;
  Model model = textured(modelOf({torus(8), surface}), noise(8, 8));
  for (Vector3& position : model.shapes[0].surfaces[1].positions) position.y += 1;
  Model near = model;
  near.shapes[0].surfaces[1].uvs = near.shapes[0].surfaces[0].uvs;
  EXPECT_LT(shareApart(pictureOf(packModel(model), boundsOf(model)), pictureOf(packModel(near), boundsOf(model))),
            0.01);
}

TEST(Packing, KeepsUnusedUVsUnlessTheyAreLengths) {
  Surface surface = torus(4);
  EXPECT_FALSE(firstSurface(unpacked(packModel(modelOf({surface})))).uvs.empty());
  for (Vector2& uv : surface.uvs) uv = uv * 50'000;
  EXPECT_TRUE(firstSurface(unpacked(packModel(modelOf({surface})))).uvs.empty());
}

TEST(Precision, ASmallPartFarFromALargeOneKeepsItsShape) {
  const Bounds small{{3000.3F, 0.001F, 0.002F}, {3000.32F, 0.014F, 0.011F}};
  const Model result = unpacked(packModel(twoBoxes({{-100, -100, -100}, {100, 100, 100}}, small)));
  const GrowingBox kept = boxAround(trianglesOf(result, kRed));
  EXPECT_LT(largest(absolute(kept.low - small.low) + absolute(kept.high - small.high)), 5e-4F);
}

TEST(Precision, AThinPlateKeepsItsThickness) {
  const Bounds plate{{0, 0.3F, 0}, {1, 0.3004F, 1}};
  Model model = twoBoxes({}, plate);
  model.shapes[0].surfaces[0] = torus(100);
  const GrowingBox kept = boxAround(trianglesOf(unpacked(packModel(model)), kRed));
  EXPECT_NEAR(kept.high.y - kept.low.y, 0.0004F, 0.00005F);
}

TEST(Precision, APartStillRestsOnAnotherThatHasACoarserLattice) {
  for (const float top : {0.337F, 1.01F, 2.71F}) {
    const PackedModel packed =
        packModel(twoBoxes({{-900, -5, -900}, {900, top, 900}}, {{1, top, 1}, {1.01F, top + 0.01F, 1.01F}}));
    ASSERT_EQ(packed.asset.meshes.size(), 2U);
    const GrowingBox resting = boxAround(trianglesOf(unpacked(packed), kRed));
    EXPECT_EQ(resting.low.y, boxAround(trianglesOf(unpacked(packed), Color::white())).high.y);
    EXPECT_NEAR(resting.high.y - resting.low.y, 0.01F, 1e-4F);
  }
}

TEST(Precision, ACloudOfSpecksMakesOnlySoManyMeshes) {
  Model model = modelOf({});
  for (int i = 0; i < 1000; ++i) {
    const Vector3 low = Vector3(i % 10, i / 10 % 10, i / 100 % 10) * 10;
    model.shapes[0].surfaces.push_back(box(low, low + Vector3(1, 1, 1) * 1e-4F));
  }
  const PackedModel packed = packModel(model);
  EXPECT_LE(packed.asset.meshes.size(), 256U);
  EXPECT_EQ(measure(unpacked(packed)).triangles, 12'000U);
}

TEST(Precision, TilesOfAnyWidthLeaveNoGap) {
  for (int i = 0; i < 20; ++i) {
    const float width = 0.3F + 0.0137F * static_cast<float>(i);
    const Measures tile = measure(unpacked(packModel(modelOf({box({0.1F, 0, 0}, {0.1F + width, 0.1F, width})}))));
    EXPECT_GE(tile.high.x - tile.low.x, width - 2e-6F);
    EXPECT_LT(tile.high.x - tile.low.x, width * 1.001F);
  }
}

TEST(Repeats, BecomePlacementsOnlyWhereTheyLookTheSame) {
  std::vector<Transform> uses(40);
  for (int i = 0; i < 40; ++i) {
    uses[i] = moved(Vector3(i % 8 * 3, 0, i >> 3 << 2), static_cast<float>(i < 30 ? i * 45 : i * 45 + 10));
  }
  const Model model = modelOf({box({0, 0, 0}, {2, 1, 0.5F})}, uses);
  const PackedModel packed = packModel(model);
  EXPECT_EQ(packed.asset.meshes.size(), 1U);
  EXPECT_EQ(packed.asset.instances.size(), 10U);
  ASSERT_EQ(packed.asset.placementSets.size(), 1U);
  EXPECT_EQ(packed.asset.placementSets[0].placements.size(), 30U);
  PackOptions merged;
  merged.layout.keepInstances = false;
  EXPECT_LT(shareApart(pictureOf(packed, boundsOf(model)), pictureOf(packModel(model, merged), boundsOf(model))), 0.04);
}

TEST(Repeats, SpreadTooWideForOneSetGoIntoSeveral) {
  std::vector<Transform> uses(200);
  for (int i = 0; i < 200; ++i) uses[i] = moved({static_cast<float>(i) * 17.371F, 0, 0});
  const PackedModel packed = packModel(modelOf({box({0, 0, 0}, {1, 1, 1})}, uses));
  EXPECT_GT(packed.asset.placementSets.size(), 1U);
  EXPECT_EQ(measure(unpacked(packed)).triangles, 2400U);
  EXPECT_LT(packed.report.positionError, 0.004F);
}

TEST(Simplifying, ReachesTheCountWithoutOpeningSeamsOrMaterialBorders) {
  Model model = textured(modelOf({torus(40), torus(40)}), noise(16, 16));
  model.materials.emplace_back().color = kRed;
  std::vector<Surface>& halves = model.shapes[0].surfaces;
  halves[0].triangles.resize(1111);
  halves[1].triangles.erase(halves[1].triangles.begin(), halves[1].triangles.begin() + 1111);
  halves[1].material = 1;
  for (const uint64_t target : {2000, 500, 100, 30}) {
    PackOptions options;
    options.triangles = target;
    const PackedModel packed = packModel(model, options);
    const std::vector<Corners> triangles = trianglesOf(unpacked(packed));
    EXPECT_LE(triangles.size(), target);
    EXPECT_GT(triangles.size(), target * 3 / 4);
    EXPECT_EQ(triangles.size() + packed.report.simplifiedAway, 3200U);
    EXPECT_TRUE(isClosed(triangles)) << target;
    EXPECT_FALSE(trianglesOf(unpacked(packed), kRed).empty());
  }
}

TEST(Simplifying, WorksWhenEveryTriangleHasUVsOfItsOwn) {
  const Surface whole = torus(30);
  Surface shattered;
  for (const auto& triangle : whole.triangles) {
    const auto first = static_cast<uint32_t>(shattered.positions.size());
    for (const uint32_t vertex : triangle) {
      shattered.uvs.push_back(whole.uvs[vertex] + Vector2(first, 0) * 1e-4F);
      shattered.positions.push_back(whole.positions[vertex]);
    }
    shattered.triangles.push_back({first, first + 1, first + 2});
  }
  PackOptions options;
  options.triangles = 400;
  const Model result = unpacked(packModel(textured(modelOf({shattered}), noise(64, 64)), options));
  EXPECT_LE(measure(result).triangles, 400U);
  EXPECT_TRUE(isClosed(trianglesOf(result)));
  EXPECT_NEAR(measure(result).volume, measure(modelOf({whole})).volume, 0.4F);
}

TEST(Simplifying, GivesNormalsThatStandForTheSurfaceAroundThem) {
  // A level sheet whose normals are rough: any one of them is 27 degrees off.
  Surface sheet = torus(60);
  std::mt19937 random(5);
  for (size_t i = 0; i < sheet.positions.size(); ++i) {
    sheet.positions[i] = {sheet.uvs[i].x, sheet.uvs[i].y,
                          0.05F * sinCosDegrees(400 * sheet.uvs[i].x * sheet.uvs[i].y).sine};
    const SinCos lean = sinCosDegrees(static_cast<float>(random() % 360));
    sheet.normals[i] = normalize({lean.sine, lean.cosine, 2});
  }
  PackOptions options;
  options.triangles = 60;
  const Model result = unpacked(packModel(modelOf({sheet}), options));
  double upright = 0;
  for (const Vector3& normal : firstSurface(result).normals) upright += normal.z;
  EXPECT_GT(upright / static_cast<double>(firstSurface(result).normals.size()), 0.96);
}

TEST(Simplifying, MeasuresDistanceToFacesEdgesAndCorners) {
  Geometry cube;
  const Surface source = box({0, 0, 0}, {1, 1, 1});
  cube.positions = source.positions;
  for (const auto& triangle : source.triangles)
    cube.indices.insert(cube.indices.end(), triangle.begin(), triangle.end());
  std::mt19937 random(3);
  std::uniform_real_distribution<float> any(-2, 3);
  for (int i = 0; i < 200; ++i) {
    Geometry point;
    const Vector3 p = point.positions.emplace_back(Vector3{any(random), any(random), any(random)});
    const Vector3 beyond = absolute(p - Vector3(0.5F, 0.5F, 0.5F)) - Vector3(0.5F, 0.5F, 0.5F);
    ASSERT_NEAR(fitToOriginal(cube, point), largest(beyond) > 0 ? length(upper(beyond, {})) : -largest(beyond), 1e-5F);
  }
}

TEST(TriangleTree, FindsWhatTryingEveryTriangleFinds) {
  std::mt19937 random(4);
  std::uniform_real_distribution<float> any(-1, 1);
  const auto anywhere = [&] { return Vector3{any(random), any(random), any(random)}; };
  Geometry all;
  std::vector<Geometry> each(200);
  for (Geometry& one : each) {
    const Vector3 corner = anywhere();
    one.positions = {corner, corner + anywhere(), corner + anywhere() * (random() % 2 == 0 ? 0.3F : 1e-3F)};
    one.indices = {0, 1, 2};
    for (const Vector3& position : one.positions) {
      all.indices.push_back(all.positions.size());
      all.positions.push_back(position);
    }
  }
  TriangleTree tree(all);
  for (int i = 0; i < 50; ++i) {
    const Vector3 point = anywhere() * 1.5F;
    float least = GrowingBox::kFar;
    for (const Geometry& one : each) least = std::min(least, TriangleTree(one).nearest(point, 0, 1).squaredDistance);
    ASSERT_NEAR(tree.nearest(point, 0, INT32_MAX).squaredDistance, least, 1e-6F);
  }
}

TEST(PaletteSearch, FindsWhatTryingEveryEntryFinds) {
  std::mt19937 random(5);
  std::vector<uint32_t> palette(100);
  for (uint32_t& entry : palette) entry = random() % (1 << 24);
  const PaletteSearch search(palette, kRgb888Bits);
  for (int i = 0; i < 300; ++i) {
    const uint32_t color = random() % (1 << 24);
    const auto gap = [color](uint32_t entry) {
      const auto along = [&](int shift) { return static_cast<double>(entry >> shift & 255) - (color >> shift & 255); };
      return std::hypot(3 * along(0), 4 * along(8), 3 * along(16));
    };
    const auto isCloser = [&](uint32_t a, uint32_t b) { return gap(a) < gap(b); };
    ASSERT_NEAR(gap(palette[search.nearest(color)]), gap(*std::min_element(palette.begin(), palette.end(), isCloser)),
                1e-9);
  }
}

TEST(Budget, IsMetAndMostlyUsed) {
  const Model model = textured(modelOf({torus(60)}), noise(256, 256));
  for (const uint64_t budget : {2000, 10'000, 50'000}) {
    PackOptions options;
    options.budget = budget;
    const PackedModel packed = packModel(model, options);
    EXPECT_LE(4 * assetWords(packed.asset).size(), budget);
    EXPECT_GT(4 * assetWords(packed.asset).size(), budget * 4 / 5);
    EXPECT_TRUE(isClosed(trianglesOf(unpacked(packed))));
  }
}

TEST(Budget, ChangesNothingThatFitsAndRefusesWhatCannot) {
  const Model model = textured(modelOf({torus(10)}), noise(32, 32));
  const std::vector<uint32_t> plain = assetWords(packModel(model).asset);
  PackOptions options;
  options.budget = 4 * plain.size();
  EXPECT_EQ(assetWords(packModel(model, options).asset), plain);
  options.budget = 100;
  EXPECT_THAT(refusalOf(model, options), HasSubstr("cannot be made to fit 100 bytes"));
}

TEST(DetailLevels, GetCoarserAndAreDrawnOnlyFromAfar) {
  const Model model = modelOf({torus(40)});
  PackOptions options;
  options.detailLevels = 3;
  const std::vector<uint32_t> words = assetWords(packModel(model, options).asset);
  Asset asset;
  ASSERT_TRUE(asset.load(words.data(), 4 * words.size()));
  ASSERT_EQ(asset.numMeshes(), 4U);
  EXPECT_EQ(summarize(asset.header()).triangles, 3200U);
  for (uint32_t i = 0; i < 3; ++i) {
    EXPECT_EQ(asset.mesh(i).coarser(), &asset.mesh(i + 1));
    EXPECT_LE(asset.mesh(i + 1).numFaces(), asset.mesh(i).numFaces() * 3 / 4);
    EXPECT_GT(asset.mesh(i).coarserError(), i == 0 ? 0 : asset.mesh(i - 1).coarserError());
  }
  const auto drawn = [&](float distance, float pixels) {
    return pictureOf([&](Renderer& renderer) {
      Camera camera;
      camera.eye = Vector3(0, 0.6F, 0.8F) * distance;
      renderer.setDetailError(pixels);
      renderer.beginFrame(camera);
      asset.draw(renderer);
    });
  };
  EXPECT_EQ(drawn(1.6F, 0.5F), drawn(1.6F, 0));
  EXPECT_NE(drawn(8, 0.5F), drawn(8, 0));
  EXPECT_LT(shareApart(drawn(8, 0.5F), drawn(8, 0)), 0.15);
}

TEST(Adjusting, TurnsThenFitsThenCentres) {
  Model model = modelOf({box({1, 1, 1}, {2, 3, 5})});
  Adjustments adjustments;
  adjustments.turn = {-90, 0, 0};
  adjustments.fit = 2;
  adjustments.center = true;
  adjust(model, adjustments);
  EXPECT_THAT(measure(model).low, IsNear(-0.25F, -1, -0.5F));
  EXPECT_THAT(measure(model).high, IsNear(0.25F, 1, 0.5F));
}

}  // namespace
}  // namespace midge::host

// Drawing baked light.
#include <gtest/gtest.h>
#include <midge/thread_runner.h>

#include <array>
#include <cmath>
#include <deque>

#include "render/stage.h"

namespace midge::test {
namespace {

/// Light that varies gently, from dim to brighter than full, in any format.
class WavyLight {
 public:
  WavyLight(Mesh& mesh, LightFormat format, bool byVertex, int sharpness = 1) : format_(format) {
    for (uint32_t i = 0; i < palette_.size(); ++i) palette_[i] = i | (i * 3 / 4 + 20) << 8 | (255 - i) / 2 << 16;
    if (byVertex) {
      // The painters of materials saturate a colour at each corner, not at each pixel.
      middle_ = 56;
      for (uint32_t chunk = 0; chunk < mesh.numChunks(); ++chunk) {
        firsts_.push_back(values_.size() / bytesOf(format));
        for (uint32_t i = 0; i < mesh.getChunk(chunk).vertexCount; ++i)
          add(dot(mesh.attrPosition(chunk * kMaxChunkVertices + i), {1, 2, 1}) / mesh.radius());
      }
      map = Lightmap::ofVertices(values_.data(), values_.size() / bytesOf(format), format, palette_.data());
      return;
    }
    LightmapLayout layout;
    layout.maxSide = 128;
    EXPECT_TRUE(mesh.addLightmapUVs(layout));
    for (int y = 0; y < layout.height; ++y) {
      for (int x = 0; x < layout.width; ++x) add((x + 0.6F * y) * sharpness / 40);
    }
    map = Lightmap::ofTexels(values_.data(), layout.width, layout.height, format, palette_.data());
  }

  /// With one as full.
  Vector3 at(const Mesh& mesh, const std::array<uint32_t, 3>& corners, const Vector3& weights) const {
    Vector3 sum;
    Vector2 uv;
    for (int i = 0; i < 3; ++i) {
      uv = uv + mesh.attrLightmapUV(corners[i]) * weights[i];
      if (map.width == 0)
        sum += value(firsts_[corners[i] / kMaxChunkVertices] + corners[i] % kMaxChunkVertices) * weights[i];
    }
    const float x = uv.x * map.width - 0.5F;
    const float y = uv.y * map.height() - 0.5F;
    for (int row = y; row <= y + 1 && row < static_cast<int>(map.height()); ++row) {
      for (int column = x; column <= x + 1 && column < map.width; ++column)
        sum += value(row * map.width + column) * ((1 - std::abs(x - column)) * (1 - std::abs(y - row)));
    }
    return sum * (1.0F / Lightmap::kFull);
  }

  Lightmap map;

 private:
  void add(float phase) {
    for (uint32_t i = 0; i < bytesOf(format_); ++i) values_.push_back(middle_ + (middle_ - 30) * std::sin(phase + i));
  }
  Vector3 value(uint32_t index) const {
    if (format_ == LightFormat::kRgb888)
      return Vector3(values_[3 * index], values_[3 * index + 1], values_[3 * index + 2]);
    const uint32_t color = format_ == LightFormat::kGrey8 ? values_[index] * 0x01'0101U : palette_[values_[index]];
    return Vector3(color & 255, color >> 8 & 255, color >> 16);
  }

  LightFormat format_;
  float middle_ = 100;
  std::array<uint32_t, 256> palette_{};
  std::vector<uint8_t> values_;
  std::vector<uint32_t> firsts_;
};

Vector3 vectorOf(Color color) { return Vector3(color.r, color.g, color.b); }

/// The share of the first instance's pixels that are more than a step and a half of red from what ray casting gives.
double shareWrong(const Stage& stage, const WavyLight& light, const Texture* texture) {
  const Shot shot = shoot(stage);
  EXPECT_TRUE(shot.status) << shot.status.message();
  const MeshInstance& instance = stage.instances[0];
  std::vector<std::array<uint32_t, 3>> faces;
  instance.mesh()->forEachFace([&](uint32_t, uint32_t, uint32_t, uint32_t, uint32_t a, uint32_t b, uint32_t c) {
    faces.push_back({a, b, c});
  });
  int seen = 0;
  int wrong = 0;
  for (int y = 0; y < stage.height; y += 3) {
    for (int x = 0; x < stage.width; x += 3) {
      RayCast cast(rayThroughPixel(stage.camera, stage.width, stage.height, x, y));
      if (!cast.against(instance)) continue;
      const RayHit& hit = cast.hit();
      Vector3 color = vectorOf(instance.color()) * light.at(*hit.mesh, faces[hit.face], hit.weights);
      if (texture != nullptr) {
        const int texel = static_cast<int>(hit.uv.y * texture->height) % texture->height * texture->width +
                          static_cast<int>(hit.uv.x * texture->width) % texture->width;
        color = color * vectorOf(Color::fromRgb565(static_cast<const uint16_t*>(sampleTexture(0).texels)[texel])) *
                (1.0F / 255);
      }
      ++seen;
      wrong += largest(absolute(lower(color, {255, 255, 255}) -
                                vectorOf(Color::fromRgb565(shot.pixels[y * stage.width + x])))) > 12.5F;
    }
  }
  EXPECT_GT(seen, 60);
  return static_cast<double>(wrong) / seen;
}

TEST(Lightmap, AgreesWithRayCastingInEveryFormatAndPainter) {
  // A depth bias changes no colour, but needs the painters of materials.
  const Material general = Material().setDepthBias(1);
  for (int kind = 0; kind < 48; ++kind) {
    SCOPED_TRACE(kind);
    const bool isBall = (kind & 1) != 0;
    const bool byVertex = (kind & 2) != 0;
    const Texture* texture = (kind & 4) != 0 ? &sampleTexture(kind / 8 % 3) : nullptr;
    Stage stage;
    stage.width = 160;
    stage.camera.eye = {0.4F, 1.2F, 2.2F};
    Mesh* mesh = isBall ? static_cast<Mesh*>(new Sphere(1, 32)) : new Plane(9, 9);
    mesh->setTexture(texture);
    const WavyLight light(*mesh, static_cast<LightFormat>(kind / 16), byVertex);
    MeshInstance& instance = stage.add(mesh);
    instance.setLightmap(&light.map);
    if (kind % 3 == 0) instance.setColor({250, 160, 90});
    if ((kind & 8) != 0) instance.setMaterial(&general);
    EXPECT_LT(shareWrong(stage, light, texture), texture != nullptr ? 0.06 : 0.02);
  }
}

TEST(Lightmap, PictureDoesNotDependOnBandsMemoryThreadsOrByteOrder) {
  const Material shiny = Material().setSpecular(20);
  ThreadRunner threads(2);
  for (uint32_t seed = 0; seed < 16; ++seed) {
    SCOPED_TRACE(seed);
    Stage stage = randomStage(seed);
    std::deque<WavyLight> lights;
    for (const MeshPtr& mesh : stage.meshes) {
      const WavyLight& light =
          lights.emplace_back(*mesh, static_cast<LightFormat>(lights.size() % 3), (seed + lights.size()) % 4 == 0, 9);
      for (MeshInstance& instance : stage.instances) {
        if (instance.mesh() == mesh.get()) instance.setLightmap(&light.map);
      }
    }
    if (!stage.instances.empty()) stage.instances[0].setMaterial(&shiny);
    const Shot plain = shoot(stage);
    ASSERT_TRUE(plain.status) << plain.status.message();
    EXPECT_EQ(countDifferent(plain.pixels, shoot(stage, {1 << 20, 1, nullptr, {false, false, false}}).pixels), 0);
    EXPECT_EQ(countDifferent(plain.pixels, shoot(stage, {48 << 10, 5, &threads, {}}).pixels), 0);
    Pixels swapped = shoot(stage, {1 << 20, 0, nullptr, {}, ByteOrder::kHighByteFirst}).pixels;
    for (uint16_t& pixel : swapped) pixel = __builtin_bswap16(pixel);
    EXPECT_EQ(countDifferent(plain.pixels, swapped), 0);
  }
}

TEST(Lightmap, AGentleSlopeIsDitheredIntoManyLevels) {
  Stage stage;
  stage.camera.eye = {0, 0, 0.6F};
  Mesh* wall = new Plane;
  LightmapLayout layout{2};
  ASSERT_TRUE(wall->addLightmapUVs(layout));
  const uint8_t texels[] = {40, 50, 50, 60};
  const Lightmap map = Lightmap::ofTexels(texels, 2, 2);
  stage.add(wall).setLightmap(&map);
  stage.instances[0].setEuler(90, 0, 0);
  const Pixels pixels = shoot(stage).pixels;
  // The whole view spans under two steps of red, so without dithering some block's mean would jump by a step.
  const auto meanRed = [&](int left, int top) {
    int sum = 0;
    for (int i = 0; i < 16; ++i) sum += pixels[(top + i / 4) * stage.width + left + i % 4] >> 11;
    return sum / 16.0;
  };
  double steepest = 0;
  for (int x = 4; x < stage.width; x += 4) steepest = std::max(steepest, std::abs(meanRed(x, 32) - meanRed(x - 4, 32)));
  EXPECT_LT(steepest, 0.3);
  EXPECT_GT(std::abs(meanRed(0, 32) - meanRed(stage.width - 4, 32)), 0.5);
}

struct Props {
  std::vector<uint8_t> memory = std::vector<uint8_t>(64 << 10);
  Renderer renderer{{96, 32}, memory.data(), memory.size()};
  Pixels pixels = Pixels(96 * 32);

  Status draw(const PlacementSet& set) {
    Camera camera;
    camera.eye = {0, 0, 4};
    renderer.beginFrame(camera);
    renderer.drawProps(set);
    return renderer.endFrame(FrameBuffer{pixels.data()});
  }
};

TEST(Lightmap, EachPlacementHasItsOwnAndKeepsItsFinestLevel) {
  Cube cube;
  LightmapLayout layout{16};
  ASSERT_TRUE(cube.addLightmapUVs(layout));
  const Pyramid coarser;
  cube.setCoarser(&coarser, 0);
  const Cube other;
  const uint32_t size = layout.width * layout.height;
  std::vector<uint8_t> texels(size, 0);
  texels.resize(2 * size, Lightmap::kFull);
  const Lightmap maps[] = {Lightmap::ofTexels(texels.data(), layout.width, layout.height), {}};
  const Mesh* props[] = {&cube, &other};
  const Placement placements[] = {{0, 0, -2}, {1, 0, 0}, {0, 0, 2}};
  const uint32_t offsets[] = {size, 0, 0};
  PlacementSet set{placements, 3, props, 2};
  set.lightmaps = maps;
  set.lightOffsets = offsets;
  Props stage;
  ASSERT_TRUE(stage.draw(set));
  const auto greenAt = [&](int x) { return stage.pixels[13 * 96 + x] >> 5 & 63; };
  EXPECT_GE(greenAt(26), 62);
  EXPECT_LE(greenAt(70), 1);
  EXPECT_NEAR(greenAt(48), 63 * (0.3 + 0.7 * 0.45), 1.5);

  props[0] = &other;
  EXPECT_EQ(stage.draw(set).error, Error::kLightmapWithoutUVs);
}

TEST(Lightmap, OneThatDoesNotFitItsMeshIsANamedError) {
  const uint8_t values[64] = {};
  for (const auto& [map, error] : {std::pair(Lightmap::ofTexels(values, 4, 4), Error::kLightmapWithoutUVs),
                                   {Lightmap::ofTexels(values, 1, 4), Error::kBadLightmap},
                                   {Lightmap::ofTexels(nullptr, 4, 4), Error::kBadLightmap},
                                   {Lightmap::ofVertices(values, 23), Error::kBadLightmap},
                                   {Lightmap::ofVertices(values, 24, LightFormat::kPalette8), Error::kBadLightmap},
                                   {Lightmap::ofVertices(values, 24), Error::kNone}}) {
    Stage stage;
    stage.camera.eye = {0, 0, 4};
    stage.add(new Cube).setLightmap(&map);
    EXPECT_EQ(shoot(stage).status.error, error);
  }
}

}  // namespace
}  // namespace midge::test

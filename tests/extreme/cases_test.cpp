// Corners that random seeds reach too rarely for the few that the tests run.
#include <gtest/gtest.h>

#include <vector>

#include "midge.h"

namespace midge::test {
namespace {

constexpr int kSide = 16;
constexpr Vector3 kTriangle[] = {{-1, -1, 0}, {1, -1, 0}, {0, 1, 0}};

struct Shift {
  float distance;

  static constexpr const char* kAttributes[] = {kPosition};
  float maxDisplacement() const { return distance; }
  float vertex(Vector3& position) const { return position.x -= distance; }
  static Color fragment(float /*x*/) { return Color::white(); }
};

struct Frame {
  Status status;
  std::vector<uint16_t> pixels = std::vector<uint16_t>(size_t{kSide} * kSide);
};

/// A unit is a pixel.
Frame draw(detail::FunctionView<void, Renderer&> submit, int bandRows = 0, size_t bytes = 50'000) {
  std::vector<uint8_t> memory(bytes);
  Renderer renderer({kSide, kSide, bandRows}, memory.data(), bytes);
  Camera camera;
  camera.viewHeight = kSide;
  renderer.beginFrame(camera);
  submit(renderer);
  Frame frame;
  frame.status = renderer.endFrame(FrameBuffer{frame.pixels.data()});
  return frame;
}

TEST(ExtremeCases, AWireframeIsTheSameInAnyBandsWhereverItLiesInAPixel) {
  constexpr Material kWire = Material().setWireframe(true);
  const Cube cube(4);
  MeshInstance instance(cube);
  instance.setMaterial(&kWire);
  const auto submit = [&](Renderer& renderer) { renderer.draw(instance); };
  for (int i = 0; i < 32; ++i) {
    instance.setPosition(0, (static_cast<float>(i) + 0.5F) / 32, 0);
    EXPECT_EQ(draw(submit, 1).pixels, draw(submit, kSide).pixels) << i;
  }
}

TEST(ExtremeCases, AFrameAsksForEnoughMemoryForAMeshThatItsShaderMovesIntoView) {
  Cube cube;
  const Texture invalid;
  cube.setTexture(&invalid);  // The shader does not use it.
  MeshInstance instance(cube);
  instance.setPosition(40, 0, 0);
  instance.setEmissive(true);
  const auto submit = [&](Renderer& renderer) { renderer.draw(instance, Shift{40}); };
  const Status refused = draw(submit, 0, Renderer::minimumMemory({kSide, kSide}, 0)).status;
  ASSERT_EQ(refused.error, Error::kRendererMemoryTooSmall);
  EXPECT_TRUE(draw(submit, 0, refused.bytesNeeded).status);
}

TEST(ExtremeCases, AShaderMovesATinyMeshAndRefusesOneAtTheEndOfAFloatsRange) {
  const Cube tiny(1e-38F);
  const Cube huge(3e38F);
  EXPECT_TRUE(draw([&](Renderer& renderer) { renderer.draw(MeshInstance(tiny), Shift{0}); }).status);
  EXPECT_EQ(draw([&](Renderer& renderer) { renderer.draw(MeshInstance(huge), Shift{1e30F}); }).status.error,
            Error::kTooLarge);
}

TEST(ExtremeCases, APropWhoseSizeCannotBeSquaredIsRefused) {
  const Cube huge(1e20F);
  const Mesh* props[] = {&huge};
  const Placement placement;
  EXPECT_EQ(draw([&](Renderer& renderer) {
              renderer.drawProps({&placement, 1, props, 1, 1e14F});
            }).status.error,
            Error::kBadPlacementSet);
}

TEST(ExtremeCases, ADynamicMeshFollowsAVertexThatLeapsFarAway) {
  StreamMesh mesh(VertexLayout().add(kPosition, 3), StreamCapacity{3});
  ASSERT_TRUE(mesh.updateVertices(0, {kTriangle}));
  const Vector3 far(0x1.FFFFFEp60F, 0, 0);
  ASSERT_TRUE(mesh.updateVertices(1, {Stream(&far, 1)}));
  EXPECT_NEAR(mesh.attrPosition(1).x / far.x, 1, 1e-3F);
}

TEST(ExtremeCases, AStreamMeshGivesItsOwnLightmapUVsAndIsNotUnwrapped) {
  const Vector2 uvs[] = {{0, 0.25F}, {1, 0.5F}, {0.75F, 1}};
  StreamMesh mesh(VertexLayout().add(kPosition, 3).nextStream().add(kUV1, 2), {kTriangle, uvs});
  LightmapLayout layout;
  EXPECT_EQ(mesh.addLightmapUVs(layout).error, Error::kNotScalable);
  for (uint32_t i = 0; i < 3; ++i) EXPECT_EQ(mesh.attrLightmapUV(i), uvs[i]);
}

TEST(ExtremeCases, OnlyTheProportionsOfALayoutsScaleCount) {
  LightmapLayout usual;
  LightmapLayout tiny{64, 0, Vector3(1, 1, 1) * 1e-42F};
  ASSERT_TRUE(Box().addLightmapUVs(usual) && Box().addLightmapUVs(tiny));
  EXPECT_EQ(std::pair(tiny.width, tiny.height), std::pair(usual.width, usual.height));
}

}  // namespace
}  // namespace midge::test

#include "streams/studio.h"

#include <midge/thread_runner.h>

#include <algorithm>

namespace midge::test {

Studio Studio::flat() {
  Studio studio;
  studio.camera.lookAt({kWidth * 0.5F, kHeight * 0.5F, 10}, {kWidth * 0.5F, kHeight * 0.5F, 0});
  studio.camera.setOrthographic(kHeight, 1, 20);
  studio.light = {{0, 0, -1}, 1, 0};
  return studio;
}

Studio Studio::random(Random& random) {
  Studio studio;
  const Vector3 way = normalize(random.within(1) + Vector3(0, 1.3F, 0));
  studio.camera.lookAt(way * (random.chance(3) ? 0.7F : 3), random.within(0.3F));
  if (random.chance(4)) studio.camera.setOrthographic(2.5F, 0.1F, 50);
  return studio;
}

Shot Studio::tryToShoot(const Submit& submit, const Settings& settings) const {
  std::vector<uint8_t> memory(settings.memory, 0xA5);
  Renderer renderer({kWidth, kHeight, settings.bandRows, settings.jobs}, memory.data(), memory.size());
  renderer.setCulling(settings.culling);
  renderer.setBackground(kSky);
  renderer.setLight(light);
  renderer.beginFrame(camera);
  submit(renderer);
  Shot shot;
  shot.pixels.resize(size_t{kWidth} * kHeight);
  shot.status = renderer.endFrame(FrameBuffer{shot.pixels.data(), 0, settings.byteOrder});
  shot.stats = renderer.stats();
  return shot;
}

Pixels Studio::shoot(const Submit& submit, const Settings& settings) const {
  const Shot shot = tryToShoot(submit, settings);
  EXPECT_TRUE(shot.status) << shot.status.message();
  return shot.pixels;
}

Pixels Studio::shoot(const Mesh& mesh) const {
  return shoot([&mesh](Renderer& renderer) { renderer.draw(MeshInstance(mesh)); });
}

Pixels Studio::shootEveryWay(const Submit& submit) const {
  static ThreadRunner threads(3);
  Pixels usual = shoot(submit);
  Settings tight{0, 1, nullptr, {}, ByteOrder::kLowByteFirst};
  tight.memory = tryToShoot(submit, {1 << 20, 1, nullptr, {}, tight.byteOrder}).stats.memoryNeeded;
  EXPECT_EQ(countApart(usual, shoot(submit, tight), 0), 0) << "in the least memory";
  Pixels swapped = shoot(submit, {1 << 20, 7, &threads, {false, false, false}, ByteOrder::kHighByteFirst});
  for (uint16_t& pixel : swapped) pixel = __builtin_bswap16(pixel);
  EXPECT_EQ(countApart(usual, swapped, 0), 0) << "on threads, swapped, with no culling";
  return usual;
}

Ray Studio::rayAt(int x, int y) const {
  return rayThroughPixel(camera, kWidth, kHeight, static_cast<float>(x), static_cast<float>(y));
}

Color colorAt(const Pixels& pixels, int x, int y) { return Color::fromRgb565(pixels.at(y * Studio::kWidth + x)); }

bool isSky(const Pixels& pixels, int x, int y) { return colorAt(pixels, x, y) == kSky; }

int countDrawn(const Pixels& pixels) { return countApart(pixels, Pixels(pixels.size(), kSky.toRgb565()), 0); }

int gapBetween(Color a, Color b) { return std::max({std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b)}); }

int countApart(const Pixels& a, const Pixels& b, int tolerance) {
  int count = 0;
  for (size_t i = 0; i < a.size(); ++i)
    count += a[i] != b[i] && gapBetween(Color::fromRgb565(a[i]), Color::fromRgb565(b[i])) > tolerance ? 1 : 0;
  return count;
}

int countAstray(const Pixels& a, const Pixels& b, int tolerance) {
  int count = 0;
  for (int y = 1; y < Studio::kHeight - 1; ++y) {
    for (int x = 1; x < Studio::kWidth - 1; ++x) {
      bool isFound = false;
      for (int i = 4; i < 13 && !isFound; ++i)
        isFound = gapBetween(colorAt(a, x, y), colorAt(b, x + i % 3 - 1, y + i / 3 % 3 - 1)) <= tolerance;
      count += isFound ? 0 : 1;
    }
  }
  return count;
}

Sheet::Sheet(uint32_t cells, Random& random) {
  for (uint32_t row = 0; row <= cells; ++row) {
    for (uint32_t column = 0; column <= cells; ++column) {
      const Vector2 uv = Vector2(static_cast<float>(column), static_cast<float>(row)) * (1 / static_cast<float>(cells));
      const Color color = random.color();
      vertices.push_back({{2 * uv.x - 1, random.between(-0.04F, 0.04F), 2 * uv.y - 1},
                          normalize(random.within(0.5F) + Vector3(0, 1, 0)),
                          uv * 3 - Vector2(1, 1),
                          {color.r, color.g, color.b, 255}});
      const uint32_t at = row * (cells + 1) + column;
      if (row != 0 && column != 0)
        indices.insert(indices.end(), {at - cells - 2, at - 1, at, at - cells - 2, at, at - cells - 1});
    }
  }
}

void Sheet::shuffleTriangles(Random& random) {
  for (int count = static_cast<int>(indices.size() / 3); count > 1; --count) {
    const int other = random.below(count);
    for (int corner = 0; corner < 3; ++corner)
      std::swap(indices[3 * (count - 1) + corner], indices[3 * other + corner]);
  }
}

const Texture& blockTexture() {
  static constexpr uint16_t kTexels[] = {0xF800, 0x07E0, 0xFFE0, 0xFFFF, 0x8410, 0xF81F, 0x07FF, 0xFC00};
  static constexpr Texture kTexture = Texture::rgb565(kTexels, 4, 2);
  return kTexture;
}

}  // namespace midge::test

// A flight over ten thousand props, at 12 bytes each. Their index keeps a frame from reading those out of view.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

constexpr int kSide = 100;
constexpr int kCount = kSide * kSide;
constexpr int kUnitsPerMetre = 64;

int main() {
  static uint32_t memory[60 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(150, 200, 240));

  const Plane ground(400, 400);
  MeshInstance meadow(ground);
  meadow.setColor(Color::rgb(140, 190, 90));

  const Cone fir(0.8F, 3, 6);
  const Octahedron rock(1.2F);
  const Mesh* props[] = {&fir, &rock};

  // `midge convert list.csv` makes these two arrays for flash.
  static Placement placements[kCount];
  static PlacementNode index[placementIndexSize(kCount)];
  uint32_t seed = 1;
  const auto random = [&](int limit) { return static_cast<int>((seed = seed * 1664525 + 1013904223) >> 16) % limit; };
  for (int i = 0; i < kCount; ++i) {
    const bool isRock = random(5) == 0;
    Placement& placement = placements[i];
    placement.prop = isRock ? 1 : 0;
    placement.yaw = random(256);
    placement.x = (i % kSide - kSide / 2) * 3 * kUnitsPerMetre + random(2 * kUnitsPerMetre);
    placement.y = isRock ? 0 : 3 * kUnitsPerMetre / 2;
    placement.z = (i / kSide - kSide / 2) * 3 * kUnitsPerMetre + random(2 * kUnitsPerMetre);
    placement.color = isRock ? Color::rgb(200, 195, 190) : Color::rgb(30 + random(90), 150, 80);
  }
  buildPlacementIndex(placements, kCount, index);
  const PlacementSet forest{placements, kCount, props, 2, 1.0F / kUnitsPerMetre, {}, index};

  Window window("Props");
  return window.run([&](const Input& input) {
    const SinCos turn = sinCosDegrees(4 * input.seconds);
    Camera camera;
    camera.eye = {80 * turn.sine, 11, 80 * turn.cosine};
    camera.target = camera.eye + Vector3(turn.cosine, -0.75F, -turn.sine);
    renderer.beginFrame(camera);
    renderer.draw(meadow);
    renderer.drawProps(forest);
    return renderer.endFrame(window);
  });
}

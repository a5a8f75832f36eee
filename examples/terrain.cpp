// Hills from noise, a way round the lakes, and a flight around both.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

constexpr int kSide = 33;
constexpr int kCells = 2 * (kSide - 1) * (kSide - 1);

int main() {
  static int16_t heights[kSide * kSide];
  const FractalNoise noise{5, 12};
  for (int i = 0; i < kSide * kSide; ++i) {
    const float height = noise(HeightMap::vertexAt(i % kSide, i / kSide).position());
    heights[i] = static_cast<int16_t>(height > -0.2F ? (height + 0.2F) * 400 : 0);
  }
  const HeightMap map{heights, kSide, kSide, 0.01F};
  const TriRegion board = map.cells();
  const auto isLake = [&](TriCell cell) {
    return cornerValues(cell, [&](TriVertex corner) { return map.height(corner); }) == Vector3();
  };

  static Color colors[kCells];
  for (const TriCell cell : board)
    colors[board.indexOf(cell)] = isLake(cell) ? Color{60, 120, 220} : Color{110, 190, 80};

  // Wading is allowed, at twenty times the cost.
  static PathNode nodes[kCells];
  PathFinder finder(board, nodes, kCells);
  const auto path =
      finder.find(TriCell::at(4, 3), TriCell::at(28, 24), [&](TriCell, TriCell to) { return isLake(to) ? 20 : 1; });
  for (const TriCell cell : path) colors[board.indexOf(cell)] = {230, 190, 120};

  TerrainOptions options;
  options.smooth = false;
  options.cellColors = colors;
  Terrain terrain;
  const Status built = path.status() ? terrain.build(map, options) : path.status();

  static uint32_t memory[48 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));
  Window window("Terrain");
  return window.run([&](const Input& input) {
    if (!built) return built;
    const Vector3 middle = map.groundAt(16, -14).point;
    const SinCos turn = sinCosDegrees(12 * input.seconds);
    Camera camera;
    camera.lookAt(middle + Vector3(26 * turn.sine, 24, 26 * turn.cosine), middle - Vector3(0, 3, 0));
    renderer.beginFrame(camera);
    for (uint32_t i = 0; i < terrain.numTiles(); ++i) renderer.draw(MeshInstance(terrain.tile(i)));
    return renderer.endFrame(window);
  });
}

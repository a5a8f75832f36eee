// A cube from the program's own arrays, in a node, beside a generated box that shows its lightmap charts.
#include <midge.h>
#include <midge/window.h>

#include <vector>

using namespace midge;

struct ShowCharts {
  static constexpr const char* kAttributes[] = {kUV1};
  static Vector2 vertex(Vector2 uv) { return uv; }
  static Vector3 fragment(Vector2 uv) { return {uv.x, uv.y, 0.4F}; }
};

int main() {
  static uint32_t memory[48 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));

  // Each side has four vertices of its own, so that its edges are hard.
  std::vector<Vector3> positions;
  std::vector<Vector3> normals;
  std::vector<Vector2> uvs;
  std::vector<uint32_t> indices;
  for (const Vector3 normal : {Vector3(1, 0, 0), {0, 0, 1}, {-1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0}}) {
    const Vector3 up = normal.y == 0 ? Vector3(0, 1, 0) : Vector3(0, 0, 1);
    for (const uint32_t corner : {0, 1, 2, 0, 2, 3}) indices.push_back(positions.size() + corner);
    for (const Vector2 uv : {Vector2(0, 0), {0, 1}, {1, 1}, {1, 0}}) {
      positions.push_back(normal * 0.5F + cross(up, normal) * (uv.x - 0.5F) + up * (0.5F - uv.y));
      normals.push_back(normal);
      uvs.push_back(uv);
    }
  }

  static constexpr uint16_t kTexels[] = {0xFFFF, 0xFC60, 0xFC60, 0xFFFF};
  static constexpr Texture kChecks = Texture::rgb565(kTexels, 2, 2);
  static constexpr Material kWalls = Material().setTexture(&kChecks);
  static constexpr Material kLids = Material().setColor({90, 200, 120});
  const StreamMesh cube(VertexLayout().add(kPosition, 3).nextStream().add(kNormal, 3).nextStream().add(kUV0, 2),
                        {positions, normals, uvs}, indices,
                        {{Topology::kTriangles, 0, 24, &kWalls}, {Topology::kTriangles, 24, 12, &kLids}});
  MeshNode node("cube", cube);
  node.setPosition({-1.3F, 0, 0});
  node.setScale(1.5F);

  const SubdividedBox box({1.5F, 1.5F, 1.5F}, 4, 4, 4);
  MeshInstance charts(box);
  charts.setPosition(1.3F, 0, 0);

  Window window("Stream cube", 320, 240);
  return window.run([&](const Input& input) {
    node.setEuler(25, 35 + 60 * input.seconds, 0);
    charts.setEuler(25, -35 - 60 * input.seconds, 0);
    renderer.beginFrame(Camera());
    drawNodes(renderer, node);
    renderer.draw(charts, ShowCharts());
    return renderer.endFrame(window);
  });
}

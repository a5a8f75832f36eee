// Shaders on a dynamic mesh: a thick line in one colour, and one whose gradient follows it as it turns.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

struct Solid {
  Color color;

  static void vertex() {}
  Color fragment() const { return color; }
};

struct Gradient {
  Color start;
  Color end;

  static constexpr const char* kAttributes[] = {kUV0};
  static float vertex(Vector2 uv) { return uv.x; }
  Color fragment(float along) const { return mix(start, end, along); }
};

Status setEnds(StreamMesh& line, Vector2 from, Vector2 to, float width) {
  const Vector2 side = normalize(Vector2(from.y - to.y, to.x - from.x)) * (width / 2);
  const Vector2 corners[][2] = {{from + side, {0, 0}}, {from - side, {0, 1}}, {to + side, {1, 0}}, {to - side, {1, 1}}};
  return line.updateVertices(0, {corners});
}

int main() {
  static uint32_t memory[32 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  Camera camera;
  camera.viewHeight = 240;  // A unit is a pixel.

  StreamMesh line(VertexLayout().add(kPosition, 2).add(kUV0, 2), StreamCapacity{4}, Topology::kTriangleStrip);
  MeshInstance left(line);
  MeshInstance right(line);
  left.setPosition(-80, 0, 0);
  right.setPosition(80, 0, 0);

  Window window("Gradient line", 320, 240);
  return window.run([&](const Input& input) {
    const SinCos turn = sinCosDegrees(50 + 40 * input.seconds);
    const Vector2 half = Vector2(turn.cosine, turn.sine) * 75;
    if (const Status status = setEnds(line, half * -1, half, 20); !status) return status;
    renderer.beginFrame(camera);
    renderer.draw(left, Solid{{0, 255, 255}});
    renderer.draw(right, Gradient{{0, 255, 255}, {255, 0, 255}});
    return renderer.endFrame(window);
  });
}

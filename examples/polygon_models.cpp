// Polygons that list their own corners, on the left, and the same polygons sharing points, on the right.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  const Vector3 a(0, 0, 0), b(1, 0, 0), c(0, 0, 1), d(1, 0, 1);
  const ComplexOptions blue{Color::rgb(90, 150, 255)};
  const ComplexOptions gold{Color::rgb(255, 190, 60)};

  // One triangle: by its corners, and as indices into a list of points.
  const GraphicsComplex looseTriangle = GraphicsComplex::weld({{a, b, c}}, 0, blue);
  const GraphicsComplex triangle({a, b, c}, {{0, 1, 2}}, gold);

  // Two that touch: as a list of polygons, as one run of corners, and with the common edge's points given once.
  const GraphicsComplex listedPair = GraphicsComplex::weld({{a, b, c}, {c, b, d}}, 0, blue);
  const Vector3 corners[] = {a, b, c, c, b, d};
  const GraphicsComplex loosePair(Polygons::loose(corners, 6), blue);
  const GraphicsComplex pair({a, b, c, d}, {{0, 1, 2}, {2, 1, 3}}, gold);

  // A complex has one look, so two colours are two complexes.
  const GraphicsComplex walls(
      {{0, 0, 0}, {1, 0, 0}, {1, 0, 1}, {0, 0, 1}, {0, 0.5F, 0}, {1, 0.5F, 0}, {1, 0.5F, 1}, {0, 0.5F, 1}},
      {{0, 4, 5, 1}, {1, 5, 6, 2}, {2, 6, 7, 3}, {3, 7, 4, 0}}, gold);
  const GraphicsComplex roof({{0, 0.5F, 0}, {1, 0.5F, 0}, {1, 0.5F, 1}, {0, 0.5F, 1}, {0.5F, 1, 0.5F}},
                             {{1, 0, 4}, {2, 1, 4}, {3, 2, 4}, {0, 3, 4}}, {Color::rgb(220, 70, 50), {0.9F, 0.5F, 8}});

  static uint32_t memory[32 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));
  Camera camera;
  camera.lookAt({0.5F, 4.2F, 3.4F}, {0, 0, 0.2F});
  const auto drawAt = [&](const Mesh& mesh, float x, float z) {
    MeshInstance instance(mesh);
    instance.setPosition(x, 0, z);
    renderer.draw(instance);
  };

  Window window("Polygon models", 320, 240);
  return window.run([&](const Input& /*input*/) {
    renderer.beginFrame(camera);
    drawAt(looseTriangle, -1.2F, -2);
    drawAt(triangle, 0.3F, -2);
    drawAt(listedPair, -1.2F, -0.7F);
    drawAt(pair, 0.3F, -0.7F);
    drawAt(loosePair, -1.2F, 0.6F);
    drawAt(walls, 0.3F, 1);
    drawAt(roof, 0.3F, 1);
    return renderer.endFrame(window);
  });
}

// The built-in shapes, each in a colour of its own, and a texture made by the program.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  static uint32_t memory[60 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));

  // Making a shape allocates, so they are made once.
  const MeshPtr shapes[] = {
      MeshPtr(new Box(1.2F, 1, 0.7F)), MeshPtr(new Pyramid(1.2F)),         MeshPtr(new Octahedron(1.6F)),
      MeshPtr(new Circle(0.75F)),      MeshPtr(new Cylinder(0.55F, 1.3F)), MeshPtr(new Sphere(0.75F, 16)),
      MeshPtr(new Cone(0.65F, 1.4F)),  MeshPtr(new Capsule(0.4F, 1.6F)),   MeshPtr(new Torus(0.58F, 0.24F)),
      MeshPtr(new Helix(0.45F, 1.2F)), MeshPtr(new TrefoilKnot(0.25F)),    MeshPtr(new Plane(1.3F, 1.3F))};

  static uint16_t texels[8 * 8];
  for (int i = 0; i < 8 * 8; ++i) texels[i] = (i + i / 8) % 2 == 0 ? 0xFFFF : 0x8410;
  const Texture checks = Texture::rgb565(texels, 8, 8);
  shapes[5]->setTexture(&checks);
  shapes[11]->setTexture(&checks);

  Camera camera;
  camera.lookAt({0, 0, 13}, {0, 0, 0});
  camera.fovY = 28;

  Window window("Primitives");
  return window.run([&](const Input& input) {
    renderer.beginFrame(camera);
    for (int i = 0; i < 12; ++i) {
      const int column = i % 4;
      const int row = i / 4;
      MeshInstance instance(*shapes[i]);  // The renderer takes a copy.
      instance.setPosition(2.0F * column - 3, 2 - 2.0F * row, 0);
      instance.setEuler(35, 30 + 50 * input.seconds, 10);
      instance.setColor(Color::rgb(255 - 60 * column, 110 + 65 * row, 60 + 65 * column));
      renderer.draw(instance);
    }
    return renderer.endFrame(window);
  });
}

// A spinning cube: the least that draws something.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  static uint32_t memory[32 * 1024 / 4];  // All that the renderer has.
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));

  const Cube cube(2);
  MeshInstance box(cube);
  box.setColor(Color::rgb(255, 160, 48));

  Window window("Cube", 320, 240);  // On a board, a display's sink takes its place.
  return window.run([&](const Input& input) {
    box.setEuler(25, 35 + 60 * input.seconds, 0);
    renderer.beginFrame(Camera());
    renderer.draw(box);
    return renderer.endFrame(window);
  });
}

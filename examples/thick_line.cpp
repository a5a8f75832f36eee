// Thick lines: a gradient that follows a line, and a translucent polyline with round joins.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  static uint32_t memory[32 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));

  static FixedShapeBatch<256> shapes;
  Window window("Thick lines", 320, 240);
  return window.run([&](const Input& input) {
    shapes.clear();
    shapes.line({40, 200}, {280, 50}, 20, Fill::gradient(Color::rgb(0, 255, 255), Color::rgb(255, 0, 255)));

    const float sway = 40 * sinCosDegrees(90 * input.seconds).sine;
    const Vector2 path[] = {{40, 60}, {120 + sway, 190}, {170, 70}, {280, 190}, {70, 120 + sway}};
    shapes.polyline(path, 5, {14, Cap::kRound, Join::kRound}, {Color::rgb(255, 210, 70), 150});

    renderer.beginFrame(Camera());
    Overlay(renderer).shapes(shapes);
    return renderer.endFrame(window);
  });
}

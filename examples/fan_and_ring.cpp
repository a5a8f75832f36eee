// A disc as a fan and a ring as a strip, from vertices of your own, merged into one draw with the ready-made shapes.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  static uint32_t memory[32 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));

  constexpr int kSegments = 32;
  constexpr Color kAmber = Color::rgb(255, 170, 50);
  constexpr Color kTeal = Color::rgb(40, 200, 190);
  ShapeVertex fan[kSegments + 2] = {{{90, 65}}};  // The middle, then the rim, which ends where it began.
  ShapeVertex strip[2 * kSegments + 2];           // Inner, outer, inner, outer...
  for (int i = 0; i <= kSegments; ++i) {
    const SinCos at = sinCosDegrees(360.0F / kSegments * static_cast<float>(i));
    const Vector2 outward{at.cosine, at.sine};
    fan[i + 1] = {Vector2(90, 65) + outward * 50, 0, 0, kAmber};
    strip[2 * i] = {Vector2(230, 65) + outward * 25, 0, 0, kTeal};
    strip[2 * i + 1] = {Vector2(230, 65) + outward * 50, 0, 0, kTeal};
  }

  static FixedShapeBatch<512> shapes;
  shapes.add(Topology::kTriangleFan, fan, kSegments + 2);
  shapes.add(Topology::kTriangleStrip, strip, 2 * kSegments + 2);
  shapes.sector({90, 175}, 50, {30, 300}, Fill::gradientAcross(Color::white(), kAmber));
  shapes.ring({230, 175}, 25, 50, Fill::gradient(kTeal, kAmber));

  Window window("Fan and ring", 320, 240);
  return window.run([&](const Input&) {
    renderer.beginFrame(Camera());
    Overlay(renderer).shapes(shapes);
    return renderer.endFrame(window);
  });
}

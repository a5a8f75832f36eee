// A flag that a shader waves, lights and frays, on a pole and a grid drawn as 3D lines.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

struct Flag {
  float seconds;

  static constexpr const char* kAttributes[] = {kPosition, kUV0};
  static float maxDisplacement() { return 0.25F; }

  Interpolated<Vector2, float> vertex(Vector3& position, Vector2 uv) const {
    const SinCos wave = sinCosDegrees(500 * uv.x + 90 * uv.y - 240 * seconds);
    position.y += 0.25F * uv.x * wave.sine;
    return {uv, 0.75F + 0.25F * wave.cosine};
  }
  static Fragment fragment(Vector2 uv, float light) {
    const float fromMiddle = uv.y < 0.5F ? 0.5F - uv.y : uv.y - 0.5F;
    if (uv.x > 0.7F + 0.8F * fromMiddle) return Fragment::discard();
    return (fromMiddle < 0.15F ? Vector3(1, 1, 1) : Vector3(0.9F, 0.15F, 0.2F)) * light;
  }
};

int main() {
  static uint32_t memory[48 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(110, 160, 220));

  const Plane cloth(2, 2, 16);
  MeshInstance flag(cloth);
  flag.setScale(1.2F, 1, 0.7F);
  flag.setEuler(90, 0, 0);
  flag.setPosition(0.2F, 2, 0);
  Camera camera;
  camera.lookAt({1.5F, 2.2F, 4.2F}, {0, 1.4F, 0});

  Window window("Shader flag", 320, 240);
  return window.run([&](const Input& input) {
    renderer.beginFrame(camera);
    renderer.draw(flag, Flag{input.seconds});
    renderer.drawLine({-1, 0, 0}, {-1, 2.8F, 0}, Color::rgb(70, 50, 40), 3);
    renderer.drawPoint({-1, 2.83F, 0}, Color::rgb(255, 220, 60), 7);
    for (int i = -6; i <= 6; ++i) {
      const auto at = static_cast<float>(i);
      renderer.drawLine({at, 0, -6}, {at, 0, 6}, Color::white());
      renderer.drawLine({-6, 0, at}, {6, 0, at}, Color::white());
    }
    return renderer.endFrame(window);
  });
}

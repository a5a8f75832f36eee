// Meshes from a profile, an outline, two paths and two formulas.
#include <midge.h>
#include <midge/window.h>

using namespace midge;

int main() {
  const Lathe goblet({{0, 0.1F},
                      {0.4F, 0.3F},
                      {0.5F, 0.8F},
                      {0.55F, 0.8F},
                      {0.5F, 0.3F},
                      {0.3F, 0.05F},
                      {0.08F, -0.1F},
                      {0.08F, -0.65F},
                      {0.45F, -0.8F}},
                     {24});

  const Vector2 letter[] = {{-0.7F, -0.8F},   {-0.4F, -0.8F},  {-0.27F, -0.4F}, {0.27F, -0.4F},
                            {0.4F, -0.8F},    {0.7F, -0.8F},   {0.17F, 0.8F},   {-0.17F, 0.8F},
                            {-0.18F, -0.15F}, {0.18F, -0.15F}, {0, 0.4F}};
  const uint32_t holeStarts[] = {8};
  const Extrusion capital({letter, 11, holeStarts, 1}, {0.4F});

  const Tube pipe({{-0.6F, -0.8F, 0}, {-0.6F, 0.2F, 0}, {0.5F, 0.2F, 0}, {0.5F, 0.7F, 0}, {0.5F, 0.7F, 0.7F}},
                  {0.16F, 12});
  const Tube shell(
      [](float t) {
        const auto [sine, cosine] = sinCosDegrees(1080 * t);
        return PathPoint(Vector3(sine, -2.2F, cosine) * (0.5F * (1 - t)) + Vector3(0, 0.6F, 0), {}, 1 - t);
      },
      60, {0.35F, 12});

  const FunctionSurface ripple([](float x, float y) { return 0.15F * sinCosDegrees(500 * (x * x + y * y)).cosine; },
                               {-0.75F, 0.75F, 28}, {-0.75F, 0.75F, 28});
  const ParametricSurface moebius(
      [](float angle, float across) {
        const SinCos around = sinCosDegrees(angle);
        const SinCos twist = sinCosDegrees(angle / 2);
        const float reach = 0.6F + across * twist.cosine;
        return Vector3(reach * around.cosine, reach * around.sine, across * twist.sine);
      },
      {0, 360, 48}, {-0.22F, 0.22F, 3});

  const Mesh* meshes[] = {&goblet, &capital, &pipe, &shell, &ripple, &moebius};
  static uint32_t memory[64 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(24, 32, 56));
  renderer.setLight({{0.4F, -0.5F, -0.8F}});

  Window window("Parametric geometry", 320, 240);
  return window.run([&](const Input& input) {
    renderer.beginFrame(Camera());
    for (int i = 0; i < 6; ++i) {
      MeshInstance object(meshes[i]);
      object.setPosition(1.9F * static_cast<float>(i % 3 - 1), i < 3 ? 1 : -1, 0);
      object.setEuler(i < 4 ? 25 : -40, 20 + 40 * input.seconds, 0);
      object.setColor(Color::rgb(255 - 30 * i, 150 + 15 * i, 70 + 35 * i));
      renderer.draw(object);
    }
    return renderer.endFrame(window);
  });
}

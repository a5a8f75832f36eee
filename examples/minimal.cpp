// A sink of your own: a torus, in 16 KiB, with the terminal standing in for a display.
#include <midge.h>

#include <cstdio>

int main() {
  static uint32_t memory[16 * 1024 / 4];
  midge::Renderer renderer({64, 48}, memory, sizeof memory);

  midge::Torus torus(1.4F, 0.55F);
  midge::MeshInstance ring(torus);
  ring.setEuler(50, 0, 20);

  // A real display takes the same bands: rows of RGB565 pixels, and where they go.
  midge::CallbackSink display([](const midge::Band& band) {
    for (int row = band.y % 2; row < band.height; row += 2) {  // A character is twice as high as it is wide.
      for (int x = 0; x < band.width; ++x) {
        const midge::Color color = midge::Color::fromRgb565(band.pixels[row * band.width + x]);
        std::putchar(" .:-=+*#%@"[color.g * 10 / 256]);
      }
      std::putchar('\n');
    }
  });

  renderer.beginFrame(midge::Camera());
  renderer.draw(ring);
  midge::Status status = renderer.endFrame(display);
  if (status) status = renderer.finish();
  if (!status) std::fprintf(stderr, "%s\n", status.message());
  return status ? 0 : 1;
}

#include <midge/window.h>

#include "island.h"

int main() {
  static uint32_t memory[64 * 1024 / 4];
  midge::Renderer renderer({480, 320}, memory, sizeof memory);
  const island::Island scene;
  midge::Window window("Island", 480, 320);
  return window.run([&](const midge::Input& input) {
    scene.submit(renderer, input.seconds);
    return renderer.endFrame(window);
  });
}

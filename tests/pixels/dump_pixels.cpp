// Writes frames of random scenes, and of the game playing itself, to standard output as RGB565, so that builds for
// different CPUs can be compared.
#include <cstdio>
#include <vector>

#include "game.h"
#include "render/stage.h"

int main() {
  for (uint32_t seed = 0; seed < 300; ++seed) {
    midge::test::Settings settings;
    settings.bandRows = static_cast<int>(seed % 9);
    if (seed % 5 == 0) settings.byteOrder = midge::ByteOrder::kHighByteFirst;
    const midge::test::Shot shot =
        shoot(seed % 3 != 0 ? midge::test::randomStage(seed) : midge::test::randomDressedStage(seed, true), settings);
    if (!shot.status) return 1;
    std::fwrite(shot.pixels.data(), sizeof shot.pixels[0], shot.pixels.size(), stdout);
  }

  std::vector<uint8_t> memory(64 * 1024);
  // Odd widths leave the vector code every length of remainder.
  for (const midge::RendererConfig& config : {midge::RendererConfig{480, 320}, {237, 135}, {1001, 563}}) {
    midge::Renderer renderer(config, memory.data(), memory.size());
    std::vector<uint16_t> frame(config.width * config.height);
    game::Game game;
    for (int view = 0; view < 8; ++view) {
      for (int step = 0; step < (view == 0 ? 1 : 36); ++step) game.advance({}, 0.25F);
      game.submit(renderer, config.width, config.height);
      const auto order = view % 2 == 0 ? midge::ByteOrder::kLowByteFirst : midge::ByteOrder::kHighByteFirst;
      const midge::Status status = renderer.endFrame(midge::FrameBuffer{frame.data(), 0, order});
      if (!status) {
        std::fprintf(stderr, "%s\n", status.message());
        return 1;
      }
      std::fwrite(frame.data(), sizeof frame[0], frame.size(), stdout);
    }
  }
}

// The overlay, shapes and particles on a chip, in 320 × 240 frames and 56 KiB. bench/flat runs it.
#include <midge.h>

#include "harness.h"

namespace {

using namespace midge;

constexpr size_t kMemory = 56 * 1024;
uint32_t checksum = 0;
size_t mostStack = 0;

/// From 0 up to `limit`.
float chance(float limit) {
  static uint32_t state = 1;
  state = state * 1664525 + 1013904223;
  return static_cast<float>(state >> 8) * 0x1p-24F * limit;
}
Color anyColor() { return Color::fromRgb565(static_cast<uint16_t>(chance(65536))); }

/// Sums the pixels without being counted.
struct Sink final : BandSink {
  bool send(const Band& band) override {
    harness::stopCounting();
    for (int i = 0; i < band.width * band.height; ++i) checksum = (checksum ^ band.pixels[i]) * 0x0100'0193U;
    harness::startCounting();
    return true;
  }
  ByteOrder byteOrder() const override { return ByteOrder::kHighByteFirst; }
};

/// It fails if the work allocates.
template <class Work>
uint32_t instructionsOf(const Work& work) {
  const size_t allocations = harness::heapUse().allocations;
  uint32_t count = 0;
  const size_t stack = harness::stackUsedBy([&] {
    harness::startCounting();
    work();
    harness::stopCounting();
    count = harness::takeCount();
  });
  mostStack = detail::greater(mostStack, stack);
  if (harness::heapUse().allocations != allocations) harness::fail("a frame's work allocated");
  return count;
}

template <class Submit>
uint32_t frameOf(Renderer& renderer, const Submit& submit) {
  return instructionsOf([&] {
    Sink sink;
    renderer.beginFrame(Camera());
    submit();
    Status status = renderer.endFrame(sink);
    if (status) status = renderer.finish();
    if (!status) harness::fail(status.message());
  });
}

/// A dot that fades outwards, with holes in its corners.
Texture makeDot() {
  static uint8_t texels[16 * 16];
  static uint16_t palette[16];
  static uint8_t alphas[16];
  for (int i = 0; i < 256; ++i) {
    const int x = i % 16 * 2 - 15;
    const int y = i / 16 * 2 - 15;
    texels[i] = static_cast<uint8_t>(detail::greater(0, 255 - x * x - y * y) / 16);
    palette[i / 16] = 0xFFFF;
    alphas[i / 16] = static_cast<uint8_t>(i / 16 * 17);
  }
  Texture dot = Texture::palette8(texels, 16, 16, palette, 16);
  dot.paletteAlphas = alphas;
  return dot;
}

/// 80 characters, a translucent bar, a meter and five icons.
void drawHud(Overlay overlay, const Texture& icon) {
  overlay.rectangle({0, 0, 320, 18}, Color(), 128);
  overlay.text(4, 2, "SCORE 012450", {Color::white(), 2});
  overlay.text(316, 5, "Lap 2/3  01:24.56", {Color::white(), 1, Align::kEnd});
  overlay.text(160, 200, "Collect all the crystals before night", {Color::rgb(255, 220, 80), 1, Align::kCenter});
  overlay.text(316, 228, "21.5 °C 60 fps", {Color::white(), 1, Align::kEnd});
  overlay.border({4, 224, 104, 12}, Color::white());
  overlay.rectangle({6, 226, 70, 8}, Color::rgb(80, 220, 80));
  for (int i = 0; i < 5; ++i) overlay.sprite(icon, 4 + 18 * i, 22, {{}, Color::rgb(255, 60, 60)});
}

/// Each is 3 pixels wide and 30 long, at any angle.
void measureLines(Renderer& renderer, uint32_t empty) {
  struct Line {
    Vector2 from;
    Vector2 to;
    Color color;
  };
  static Line lines[1000];
  for (Line& line : lines) {
    const SinCos way = sinCosDegrees(chance(360));
    line.from = {chance(320), chance(240)};
    line.to = line.from + Vector2(way.cosine, way.sine) * 30;
    line.color = anyColor();
  }
  static FixedShapeBatch<4000, 2000> batch;
  const auto build = [&](const auto& fillOf) {
    return instructionsOf([&] {
      batch.clear();
      for (const Line& line : lines) batch.line(line.from, line.to, 3, fillOf(line.color));
    });
  };
  const auto draw = [&] { return frameOf(renderer, [&] { Overlay(renderer).shapes(batch); }) - empty; };
  harness::report("linesBuilt", build([](Color color) { return Fill(color); }));
  harness::report("linesDrawn", draw());
  const Transform inView{Matrix3().scaled({0.019F, -0.019F, 1}), {-3.04F, 2.28F, 0}};
  harness::report("linesInWorld", frameOf(renderer, [&] { drawShapes(renderer, batch, inView); }) - empty);
  build([](Color color) { return Fill(color, 128); });
  harness::report("linesTranslucent", draw());
  build([](Color color) { return Fill::gradient(color, Color::white()); });
  harness::report("linesGradient", draw());
}

/// They are about 6 pixels across, and all in view.
void measureParticles(Renderer& renderer, const Texture& dot, uint32_t empty) {
  static FixedBillboardBatch<1000> batch;
  for (int i = 0; i < 1000; ++i) {
    const Vector3 position{chance(4.6F) - 2.3F, chance(3.4F) - 1.7F, chance(2) - 1};
    batch.add({position, 0.116F, anyColor(), 200, static_cast<int16_t>(chance(360))});
  }
  const auto measure = [&](const char* name, const BillboardLook& look) {
    batch.look = look;
    harness::report(name, frameOf(renderer, [&] { drawBillboards(renderer, batch); }) - empty);
  };
  measure("particlesOpaque", {nullptr, Blend::kOpaque});
  measure("particlesAdditive", {nullptr, Blend::kAdditive});
  measure("particlesSoft", {&dot, Blend::kAlpha});
  measure("particlesCutOut", {&dot, Blend::kOpaque});
  measure("particlesUpright", {&dot, Blend::kOpaque, Facing::kUpright});
}

}  // namespace

void firmwareMain() {
  Renderer renderer({320, 240}, harness::reserve(kMemory), kMemory);
  const Texture dot = makeDot();
  const uint32_t empty = frameOf(renderer, [] {});
  harness::report("emptyFrame", empty);
  harness::report("hud", frameOf(renderer, [&] { drawHud(Overlay(renderer), dot); }) - empty);
  measureLines(renderer, empty);
  measureParticles(renderer, dot, empty);
  harness::report("stackBytes", mostStack);
  harness::report("checksum", checksum);
}

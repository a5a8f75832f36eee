// A speedometer: shapes with soft edges and gradients, text, and a needle that is built once and only turned.
#include <midge.h>
#include <midge/window.h>

#include <cstdio>

using namespace midge;

namespace {

constexpr Vector2 kMiddle{160, 120};
constexpr Sweep kScale{135, 270};
constexpr int kTopSpeed = 240;
constexpr Color kInk = Color::rgb(226, 234, 248);
constexpr Color kDim = Color::rgb(120, 136, 168);
constexpr Color kCyan = Color::rgb(30, 220, 255);
constexpr Color kViolet = Color::rgb(150, 90, 255);
constexpr Color kRed = Color::rgb(255, 64, 80);
constexpr Color kTrack = Color::rgb(34, 42, 66);

float angleAt(float speed) { return kScale.start + kScale.angle * speed / kTopSpeed; }

Vector2 polar(float angle, float radius) {
  const SinCos at = sinCosDegrees(angle);
  return kMiddle + Vector2(at.cosine, at.sine) * radius;
}

/// What never moves.
void buildDial(ShapeBatch& dial) {
  dial.setTolerance(0.2F);
  dial.disc(kMiddle, 108, Fill::gradientAcross(Color::rgb(34, 44, 80), Color::rgb(8, 10, 22)));
  dial.setSoftEdge(1);
  dial.ring(kMiddle, 107, 112, Fill::gradientAcross(Color::rgb(40, 48, 72), Color::rgb(130, 146, 180)));
  dial.arc(kMiddle, 97, kScale, {7, Cap::kRound}, kTrack);
  dial.arc(kMiddle, 134, {150, 60}, {5, Cap::kRound}, kTrack);
  dial.arc(kMiddle, 134, {30, -60}, {5, Cap::kRound}, kTrack);
  for (int speed = 0; speed <= kTopSpeed; speed += 10) {
    const bool isMajor = speed % 40 == 0;
    const float angle = angleAt(static_cast<float>(speed));
    const Color color = speed >= 200 ? kRed : isMajor ? kInk : kDim;
    dial.line(polar(angle, isMajor ? 78 : 83), polar(angle, 88), isMajor ? 2 : 0.5F, color);
  }
}

/// It points along +X from the origin.
void buildNeedle(ShapeBatch& needle) {
  const Vector2 blade[] = {{-18, -4}, {0, -3}, {86, -0.4F}, {86, 0.4F}, {0, 3}, {-18, 4}, {-14, 0}};
  needle.setSoftEdge(1);
  needle.polygon(blade, 7, Fill::gradient(kRed, Color::rgb(255, 190, 90)));
  needle.disc({}, 9, Fill::gradientAcross(Color::rgb(90, 104, 140), Color::rgb(30, 36, 58)));
}

void buildReadings(ShapeBatch& readings, float speed, float heat, float charge) {
  const Sweep reached{kScale.start, angleAt(speed) - kScale.start};
  const float trail = reached.angle < 70 ? reached.angle : 70;
  readings.clear();
  readings.setTolerance(0.2F);
  readings.setSoftEdge(0);
  readings.ring(kMiddle, 10, 88, Fill::gradient({kViolet, 110}, {kCyan, 0}), {angleAt(speed), -trail});
  readings.setSoftEdge(1);
  readings.arc(kMiddle, 97, reached, {7, Cap::kRound}, Fill::gradient(kCyan, Color::rgb(255, 80, 200)));
  readings.arc(kMiddle, 134, {150, 60 * heat}, {5, Cap::kRound}, Fill::gradient(kCyan, Color::rgb(255, 190, 90)));
  readings.arc(kMiddle, 134, {30, -60 * charge}, {5, Cap::kRound}, Fill::gradient(kCyan, Color::rgb(110, 255, 150)));
}

void label(Overlay& overlay, Vector2 at, const char* format, float value, Color color, int scale = 1) {
  char text[24];
  std::snprintf(text, sizeof text, format, static_cast<int>(value));
  overlay.text(static_cast<int>(at.x), static_cast<int>(at.y), text, {color, scale, Align::kCenter, Align::kCenter});
}

}  // namespace

int main() {
  static uint32_t memory[48 * 1024 / 4];
  Renderer renderer({320, 240}, memory, sizeof memory);
  renderer.setBackground(Color::rgb(8, 8, 16));

  static FixedShapeBatch<900, 1300> dial;
  static FixedShapeBatch<160, 160> needle;
  static FixedShapeBatch<400, 600> readings;
  buildDial(dial);
  buildNeedle(needle);
  ShapeLook dithered;
  dithered.dithers = true;

  Window window("Gauge", 320, 240);
  return window.run([&](const Input& input) {
    const float speed = 125 + 105 * sinCosDegrees(20 + 40 * input.seconds).sine;
    const float heat = 0.45F + speed / 600;
    const float charge = 0.85F - speed / 900;
    buildReadings(readings, speed, heat, charge);

    renderer.beginFrame(Camera());
    Overlay overlay(renderer);
    overlay.shapes(dial, {}, dithered);
    overlay.shapes(readings, {}, dithered);
    for (int mark = 0; mark <= kTopSpeed; mark += 40) {
      const auto value = static_cast<float>(mark);
      label(overlay, polar(angleAt(value), 65), "%d", value, mark >= 200 ? kRed : kInk);
    }
    label(overlay, {160, 187}, "%d", speed, Color::white(), 3);
    overlay.text(160, 204, "km/h", {kDim, 1, Align::kCenter});
    label(overlay, {40, 204}, "%d °C", heat * 120, kInk);
    label(overlay, {280, 204}, "%d %%", charge * 100, kInk);
    overlay.shapes(needle, {kMiddle, angleAt(speed)});
    return renderer.endFrame(window);
  });
}

// A spinning cube on an ESP32 with an SPI display. It needs no other library.
#include <midge.h>
#include <midge/boards/esp_lcd_sink.h>

uint32_t memory[32 * 1024 / 4];  // All that the renderer has.
midge::Renderer renderer({320, 240}, memory, sizeof memory);
midge::EspLcdSink display({midge::PanelChip::kIli9341, 320, 240});  // Or kSt7789, or kIli9488.
midge::Cube cube(2);

void setup() {
  Serial.begin(115200);
  // Your pins: clock, data, chip select, data/command, reset, backlight.
  const midge::Status status = display.begin({18, 23, 5, 2, 4, -1});
  if (!status) Serial.println(status.message());
}

void loop() {
  midge::MeshInstance box(cube);
  box.setColor(midge::Color::rgb(255, 160, 48));
  box.setEuler(25, millis() % 6000 * 0.06F, 0);
  renderer.beginFrame(midge::Camera());
  renderer.draw(box);
  const midge::Status status = renderer.endFrame(display);
  if (!status) Serial.println(status.message());
}

// A teapot through LovyanGFX. For a board that it does not detect, put your own LGFX class in place of the #define.
#define LGFX_AUTODETECT
#include <midge.h>
#include <midge/boards/lovyan_gfx_sink.h>
#include <midge/models/teapot.h>
#include <LovyanGFX.hpp>

uint32_t memory[48 * 1024 / 4];
midge::Renderer renderer({320, 240}, memory, sizeof memory);
LGFX lcd;
midge::LovyanGfxSink display(lcd);
midge::Teapot teapot(3);

void setup() {
  Serial.begin(115200);
  lcd.init();
  lcd.setRotation(1);
  display.begin();
}

void loop() {
  midge::MeshInstance pot(teapot);
  pot.setEuler(20, millis() % 6000 * 0.06F, 0);
  renderer.beginFrame(midge::Camera());
  renderer.draw(pot);
  const midge::Status status = renderer.endFrame(display);
  if (!status) Serial.println(status.message());
}

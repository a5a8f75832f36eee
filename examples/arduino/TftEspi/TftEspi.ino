// A teapot through TFT_eSPI, whose User_Setup.h names the display and its pins.
#include <TFT_eSPI.h>
#include <midge.h>
#include <midge/boards/tft_espi_sink.h>
#include <midge/models/teapot.h>

uint32_t memory[48 * 1024 / 4];
midge::Renderer renderer({320, 240}, memory, sizeof memory);
TFT_eSPI tft;
midge::TftEspiSink display(tft);
midge::Teapot teapot(3);

void setup() {
  Serial.begin(115200);
  tft.init();
  tft.setRotation(1);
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

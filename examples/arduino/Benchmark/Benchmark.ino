// Prints the frame times of three scenes on your ESP32, on one core and on all, with drawing apart from waiting.
#include <midge.h>
#include <midge/boards/esp_lcd_sink.h>
#include <midge/boards/freertos_runner.h>
#include <midge/models/suzanne.h>
#include <midge/models/teapot.h>

constexpr int kFrames = 12;

uint32_t memory[64 * 1024 / 4];
midge::EspLcdSink display({midge::PanelChip::kIli9341, 320, 240});
midge::FreeRtosRunner cores;
midge::Suzanne suzanne(3);
midge::Teapot teapot(3);
midge::Cube cube(0.4F);
int scene = 0;

// Turns side × side copies of a mesh once round.
void measure(const char* name, const midge::Mesh& mesh, int side, midge::JobRunner* jobs) {
  midge::Renderer renderer({320, 240, 0, jobs}, memory, sizeof memory);
  midge::TimedSink timed(display, micros);
  midge::MeshInstance instance(mesh);
  midge::Status status;
  for (int frame = 0; frame < kFrames && status; ++frame) {
    renderer.beginFrame(midge::Camera());
    instance.setEuler(20, 360.0F * frame / kFrames, 0);
    for (int row = 0; row < side; ++row) {
      for (int column = 0; column < side; ++column) {
        instance.setPosition(0.3F * (2 * column + 1 - side), 0.3F * (2 * row + 1 - side), 0);
        renderer.draw(instance);
      }
    }
    status = renderer.endFrame(timed);
  }
  const midge::Status finished = renderer.finish();
  const midge::FrameTimes times = timed.takeTimes();
  if (!status || !finished) {
    Serial.println((status ? finished : status).message());
    return;
  }
  Serial.printf("%-8s %d core(s): %6.2f ms drawing, %6.2f ms waiting for the display, %5.1f frames a second\n", name,
                jobs != nullptr ? jobs->workers() : 1, times.drawing / 1e3 / kFrames, times.waiting / 1e3 / kFrames,
                1e6 * kFrames / times.total());
}

void setup() {
  Serial.begin(115200);
  // Your pins: clock, data, chip select, data/command, reset, backlight. Then the bus's megahertz.
  const midge::Status status = display.begin({18, 23, 5, 2, 4, -1, 40});
  if (!status) Serial.println(status.message());
}

void loop() {
  midge::JobRunner* const runners[] = {nullptr, &cores};
  for (midge::JobRunner* jobs : runners) {
    if (scene == 0) measure("Suzanne", suzanne, 1, jobs);
    if (scene == 1) measure("Teapot", teapot, 1, jobs);
    if (scene == 2) measure("36 cubes", cube, 6, jobs);
  }
  scene = (scene + 1) % 3;
  delay(1000);
}

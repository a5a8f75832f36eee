// A teapot on both cores of an ESP32 with an SPI display. It prints its frame times.
#include <esp_timer.h>
#include <midge.h>
#include <midge/boards/esp_lcd_sink.h>
#include <midge/boards/freertos_runner.h>
#include <midge/models/teapot.h>

#include <cstdio>

// These are too large for the main task's stack.
static uint32_t memory[64 * 1024 / 4];
static midge::FreeRtosRunner cores;

extern "C" void app_main() {
  static midge::EspLcdSink display({midge::PanelChip::kSt7789, 320, 240});
  static midge::TimedSink timed(display, esp_timer_get_time);
  static midge::Renderer renderer({320, 240, 0, &cores}, memory, sizeof memory);
  static const midge::Teapot teapot(3);

  // Your pins: clock, data, chip select, data/command, reset, backlight.
  midge::Status status = display.begin({18, 23, 5, 2, 4, -1});
  for (int frame = 1; status; frame = frame % 180 + 1) {
    midge::MeshInstance pot(teapot);
    pot.setEuler(20, 2.0F * frame, 0);
    renderer.beginFrame(midge::Camera());
    renderer.draw(pot);
    status = renderer.endFrame(timed);

    if (frame % 30 == 0) {
      const midge::FrameTimes times = timed.takeTimes();
      std::printf("%.1f ms drawing, %.1f ms waiting\n", times.drawing / 30e3, times.waiting / 30e3);
      vTaskDelay(1);  // The idle task must run to feed the watchdog.
    }
  }
  std::puts(status.message());
}

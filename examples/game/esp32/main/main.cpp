// Last Light on an ESP32 with an SPI display and five buttons, each between its pin and ground.
#include <esp_timer.h>
#include <midge/boards/esp_lcd_sink.h>

#include <cstdio>

#include "game.h"

// Your pins. The display's are clock, data, chip select, data/command, reset and backlight.
constexpr midge::SpiWiring kWiring{18, 23, 5, 2, 4, -1};
enum Button : uint8_t { kLeft = 32, kRight = 33, kAhead = 25, kBack = 26, kJump = 27 };

static bool isDown(Button button) { return gpio_get_level(static_cast<gpio_num_t>(button)) == 0; }

extern "C" void app_main() {
  for (const Button button : {kLeft, kRight, kAhead, kBack, kJump}) {
    gpio_set_direction(static_cast<gpio_num_t>(button), GPIO_MODE_INPUT);
    gpio_set_pull_mode(static_cast<gpio_num_t>(button), GPIO_PULLUP_ONLY);
  }
  static uint32_t memory[game::kRendererBytes / 4];
  static midge::Renderer renderer(game::kRendererConfig, memory, sizeof memory);
  static midge::EspLcdSink display({midge::PanelChip::kSt7789, 320, 240});
  static game::Game game;

  midge::Status status = display.begin(kWiring);
  int64_t last = esp_timer_get_time();
  for (uint32_t frame = 0; status; ++frame) {
    const int64_t now = esp_timer_get_time();
    const midge::Vector2 stick(isDown(kRight) - isDown(kLeft), isDown(kAhead) - isDown(kBack));
    game.advance({stick, isDown(kJump)}, static_cast<float>(now - last) * 1e-6F);
    last = now;
    game.submit(renderer, 320, 240);
    status = renderer.endFrame(display);
    if (frame % 16 == 0) vTaskDelay(1);  // The idle task must run to feed the watchdog.
  }
  std::puts(status.message());
}

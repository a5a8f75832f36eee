// A 3D view as a widget of LVGL 9. Set LV_USE_TFT_ESPI in lv_conf.h, or create your own LVGL display in `setup`.
#include <lvgl.h>
#include <midge.h>
#include <midge/boards/lvgl_canvas_sink.h>

constexpr int kSide = 96;
uint32_t lvglBuffer[240 * 16 / 2];
uint32_t canvasPixels[kSide * kSide / 2];
midge::LvglCanvasSink view;

uint32_t memory[12 * 1024 / 4];
midge::Renderer renderer({kSide, kSide}, memory, sizeof memory);
midge::Cube cube(2);

void setup() {
  Serial.begin(115200);
  lv_init();
  lv_tick_set_cb([]() -> uint32_t { return millis(); });
  lv_tft_espi_create(240, 320, lvglBuffer, sizeof lvglBuffer);
  lv_obj_t* canvas = lv_canvas_create(lv_screen_active());
  lv_canvas_set_buffer(canvas, canvasPixels, kSide, kSide, LV_COLOR_FORMAT_RGB565);
  view.setCanvas(canvas);
}

void loop() {
  midge::MeshInstance box(cube);
  box.setEuler(25, millis() % 6000 * 0.06F, 0);
  renderer.beginFrame(midge::Camera());
  renderer.draw(box);
  const midge::Status status = renderer.endFrame(view);
  if (!status) Serial.println(status.message());
  lv_timer_handler();
}

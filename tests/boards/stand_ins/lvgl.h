// The part of LVGL 9 that Midge and its example use: one screen, with one canvas at its top left.
#pragma once

#include <cstdint>

enum lv_color_format_t { LV_COLOR_FORMAT_RGB888 = 0x0F, LV_COLOR_FORMAT_RGB565 = 0x12 };

struct lv_image_header_t {
  uint32_t cf : 8;
  uint32_t w : 16;
  uint32_t h : 16;
  uint32_t stride : 16;
};

struct lv_draw_buf_t {
  lv_image_header_t header;
  uint8_t* data;
};

using lv_obj_t = struct LvglCanvas;
using lv_display_t = struct LvglDisplay;

void lv_init();
void lv_tick_set_cb(uint32_t (*milliseconds)());
lv_display_t* lv_tft_espi_create(uint32_t width, uint32_t height, void* buffer, uint32_t bytes);
lv_obj_t* lv_screen_active();
lv_obj_t* lv_canvas_create(lv_obj_t* parent);
/// Rows are padded to 16 bytes, as LV_DRAW_BUF_STRIDE_ALIGN may ask.
void lv_canvas_set_buffer(lv_obj_t* canvas, void* pixels, int32_t width, int32_t height, lv_color_format_t format);
lv_draw_buf_t* lv_canvas_get_draw_buf(lv_obj_t* canvas);
void lv_obj_invalidate(const lv_obj_t* object);
/// Shows the canvas, if it was invalidated.
uint32_t lv_timer_handler();

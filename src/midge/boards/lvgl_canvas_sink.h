// A canvas of LVGL 9, so that a 3D view is one widget among others.
#pragma once

#include <lvgl.h>

#include <cstring>

#include "midge/display/band_sink.h"

namespace midge {

/// The canvas needs a buffer in LV_COLOR_FORMAT_RGB565 that is at least the frame's size.
/// End frames where LVGL may be called: in its task, or with its lock held.
class LvglCanvasSink final : public BandSink {
 public:
  explicit LvglCanvasSink(lv_obj_t* canvas = nullptr) : canvas_(canvas) {}
  void setCanvas(lv_obj_t* canvas) { canvas_ = canvas; }

  bool send(const Band& band) override {
    const lv_draw_buf_t* buffer = canvas_ != nullptr ? lv_canvas_get_draw_buf(canvas_) : nullptr;
    failure_ = Error::kBadCanvas;
    if (buffer == nullptr || buffer->header.cf != LV_COLOR_FORMAT_RGB565) return false;
    failure_ = Error::kFrameOffDisplay;
    const lv_image_header_t& size = buffer->header;
    if (band.x + band.width > static_cast<int>(size.w) || band.y + band.height > static_cast<int>(size.h)) return false;

    for (int row = 0; row < band.height; ++row) {
      std::memcpy(buffer->data + (band.y + row) * size.stride + band.x * sizeof *band.pixels,
                  band.pixels + row * band.width, band.width * sizeof *band.pixels);
    }
    lv_obj_invalidate(canvas_);
    return true;
  }
  Error failure() const override { return failure_; }

 private:
  lv_obj_t* canvas_;
  Error failure_ = Error::kDisplayFailed;
};

}  // namespace midge

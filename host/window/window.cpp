// What a window does on the desktop and in the browser alike.
#include "midge/window.h"

#include <algorithm>

#include "midge/render/renderer.h"

namespace midge {

Window::Window(const char* title, int width, int height, int zoom)
    : title_(title), width_(width), height_(height), zoom_(zoom) {
  if (std::min(width, height) < 1 || std::max(width, height) > RendererConfig::kMaxSide) return;
  pixels_ = std::make_unique<uint16_t[]>(width * height);
  if (zoom < 1) zoom_ = std::max(1, std::min(1024 / width, 720 / height));
}

bool Window::send(const Band& band) {
  const bool fits = std::min({band.x, band.y, band.width, band.height}) >= 0 && band.width <= width_ - band.x &&
                    band.height <= height_ - band.y;
  if (pixels_ == nullptr || !fits) return false;
  for (int row = 0; row < band.height; ++row) {
    std::copy_n(band.pixels + row * band.width, band.width, &pixels_[(band.y + row) * width_ + band.x]);
  }
  return true;
}

Status Window::step(float seconds) {
  if (pixels_ == nullptr) return {Error::kBadFrameSize};
  input_.elapsed = seconds - input_.seconds;
  input_.seconds = seconds;
  const Status status = draw_(context_, input_);
  input_.forgetEvents();
  return status;
}

Status Window::stepThrough(float seconds) {
  constexpr float kRate = 30;
  Status status;
  for (int frame = 0; status && open_ && static_cast<float>(frame) <= seconds * kRate + 0.5F; ++frame) {
    status = step(static_cast<float>(frame) / kRate);
  }
  return status;
}

}  // namespace midge

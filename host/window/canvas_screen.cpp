// A window as a page's canvas. canvas_screen.js is the other half, and calls the functions at the end.
#include <emscripten.h>

#include "midge/math/color.h"
#include "midge/window.h"

namespace midge {

class detail::Screen {
 public:
  explicit Screen(Window& window)
      : window_(window), rgba_(std::make_unique<uint32_t[]>(window.pixels() ? window.width_ * window.height_ : 0)) {}

  Input& input() { return window_.input_; }
  const uint32_t* rgba() const { return rgba_.get(); }

  /// Null to go on; otherwise why the program has ended, which is empty if it closed its window.
  const char* draw(float seconds, bool fromStart) {
    const Status status = fromStart ? window_.stepThrough(seconds) : window_.step(seconds);
    if (!status) return status.message();
    for (int i = 0; i < window_.width_ * window_.height_; ++i) {
      const Color color = Color::fromRgb565(window_.pixels_[i]);
      rgba_[i] = 0xFF00'0000U | color.b << 16 | color.g << 8 | color.r;
    }
    return window_.open_ ? nullptr : "";
  }

 private:
  Window& window_;
  std::unique_ptr<uint32_t[]> rgba_;
};

using detail::Screen;

extern "C" {
void midgeShow(Screen* screen, const char* title, int width, int height, const uint32_t* rgba);

EMSCRIPTEN_KEEPALIVE const char* midgeDraw(Screen* screen, float seconds, bool fromStart) {
  return screen->draw(seconds, fromStart);
}
EMSCRIPTEN_KEEPALIVE void midgeKey(Screen* screen, int key, bool down) { screen->input().setKey(key, down); }
EMSCRIPTEN_KEEPALIVE void midgePointer(Screen* screen, float x, float y) { screen->input().movePointer({x, y}); }
EMSCRIPTEN_KEEPALIVE void midgeWheel(Screen* screen, float notches) { screen->input().wheel += notches; }
}

int Window::play() {
  Screen screen(*this);
  midgeShow(&screen, title_, width_, height_, screen.rgba());
  // Gives the thread back to the browser without unwinding this stack, which holds the program's variables.
  emscripten_exit_with_live_runtime();
}

}  // namespace midge

// A display for the desktop and the browser, with a keyboard and a mouse. Link `midge::window`.
//
//   Window window("Cube", 320, 240);
//   return window.run([&](const Input& input) {
//     renderer.beginFrame(camera);
//     ...
//     return renderer.endFrame(window);
//   });
#pragma once

#include <memory>

#include "midge/base/status.h"
#include "midge/display/band_sink.h"
#include "midge/input.h"

namespace midge {

namespace detail {
class Screen;  ///< SDL's window or the page's canvas.
}

/// With no display, or with MIDGE_PICTURE=FILE.png in the environment, it opens nothing: it plays MIDGE_SECONDS
/// (default 0) at exactly 30 frames a second and writes the last frame.
class Window final : public BandSink {
 public:
  /// The title must last. Each pixel is shown `zoom` times as large; zero chooses.
  explicit Window(const char* title, int width = 320, int height = 240, int zoom = 0);

  /// Calls `Status frame(const Input&)` and shows what it sent, up to 60 times a second, until the window is closed,
  /// Escape is pressed or a frame fails. Returns what `main` should: 0, or 1 after printing the cause.
  /// In a browser it never returns, and the caller's variables live on.
  template <class Frame>
  int run(Frame frame) {
    draw_ = [](void* context, const Input& input) -> Status { return (*static_cast<Frame*>(context))(input); };
    context_ = &frame;
    return play();
  }
  /// Ends `run` after this frame.
  void close() { open_ = false; }

  /// A band that does not fit the window fails the frame.
  bool send(const Band& band) override;

  int width() const { return width_; }
  int height() const { return height_; }
  /// All that has been sent, as RGB565 in rows from the top.
  const uint16_t* pixels() const { return pixels_.get(); }

 private:
  friend class detail::Screen;

  int play();
  /// Draws the frame that is due at that time, and then forgets the input's events.
  Status step(float seconds);
  /// Draws every frame up to that time, at the fixed rate.
  Status stepThrough(float seconds);

  const char* title_;
  int width_;
  int height_;
  int zoom_;
  std::unique_ptr<uint16_t[]> pixels_;  ///< Null if the size is bad.
  Input input_;
  Status (*draw_)(void*, const Input&) = nullptr;
  void* context_ = nullptr;
  bool open_ = true;
};

}  // namespace midge

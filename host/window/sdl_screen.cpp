// A window on the desktop, or a picture file where there is none.
#define SDL_MAIN_HANDLED
#include <SDL.h>
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STB_IMAGE_WRITE_STATIC
#include <stb_image_write.h>

#include <algorithm>
#include <cstdio>
#include <string>
#include <vector>

#include "midge/math/color.h"
#include "midge/window.h"

namespace midge {
namespace {

constexpr Uint64 kFrameMilliseconds = 16;
constexpr float kMaxPictureSeconds = 3600;

int keyOf(SDL_Keycode code) {
  switch (code) {
    case SDLK_LEFT:
      return kKeyLeft;
    case SDLK_RIGHT:
      return kKeyRight;
    case SDLK_UP:
      return kKeyUp;
    case SDLK_DOWN:
      return kKeyDown;
    default:
      return code;  // SDL's codes for the printing keys are their characters too.
  }
}

/// Starts SDL's video, unless there is no display for it.
bool startVideo() {
#ifdef __linux__
  // With no display to find, SDL's search for one prints errors.
  const auto isSet = [](const char* name) { return SDL_getenv(name) != nullptr && *SDL_getenv(name) != 0; };
  if (!isSet("DISPLAY") && !isSet("WAYLAND_DISPLAY") && !isSet("SDL_VIDEODRIVER")) return false;
#endif
  SDL_SetMainReady();
  if (SDL_InitSubSystem(SDL_INIT_VIDEO) != 0) return false;
  const std::string driver = SDL_GetCurrentVideoDriver();
  if (driver != "offscreen" && driver != "dummy") return true;  // What SDL falls back on.
  SDL_QuitSubSystem(SDL_INIT_VIDEO);
  return false;
}

/// "Spinning cube" gives spinning-cube.png.
std::string pictureNameOf(std::string title) {
  for (char& c : title) c = SDL_isalnum(static_cast<unsigned char>(c)) != 0 ? SDL_tolower(c) : '-';
  return title + ".png";
}

}  // namespace

/// Its functions return what went wrong, or nothing.
class detail::Screen {
 public:
  explicit Screen(Window& window) : window_(window) {}

  std::string show() {
    SDL_Window* frame = nullptr;
    SDL_Renderer* painter = nullptr;
    SDL_CreateWindowAndRenderer(window_.width_ * window_.zoom_, window_.height_ * window_.zoom_, SDL_WINDOW_RESIZABLE,
                                &frame, &painter);
    SDL_SetWindowTitle(frame, window_.title_);
    std::string problem = painter != nullptr ? loop(painter) : SDL_GetError();
    SDL_DestroyRenderer(painter);
    SDL_DestroyWindow(frame);
    SDL_QuitSubSystem(SDL_INIT_VIDEO);
    return problem;
  }

  std::string writePicture(const std::string& file) {
    const char* text = SDL_getenv("MIDGE_SECONDS");
    char* end = nullptr;
    const float seconds = text != nullptr ? std::strtof(text, &end) : 0;
    if ((end != nullptr && *end != 0) || !(seconds >= 0 && seconds <= kMaxPictureSeconds)) {
      return "MIDGE_SECONDS must be a number from 0 to 3600";
    }
    if (const Status status = window_.stepThrough(seconds); !status) return status.message();
    std::vector<Color> picture(window_.width_ * window_.height_);
    std::transform(window_.pixels(), window_.pixels() + picture.size(), picture.begin(), Color::fromRgb565);
    if (stbi_write_png(file.c_str(), window_.width_, window_.height_, 3, picture.data(), 0) == 0) {
      return "cannot write " + file;
    }
    std::printf("Wrote %s\n", file.c_str());
    return {};
  }

 private:
  std::string loop(SDL_Renderer* painter) {
    SDL_RenderSetLogicalSize(painter, window_.width_, window_.height_);  // Scales the pointer too.
    SDL_Texture* panel = SDL_CreateTexture(painter, SDL_PIXELFORMAT_RGB565, SDL_TEXTUREACCESS_STREAMING, window_.width_,
                                           window_.height_);
    if (panel == nullptr) return SDL_GetError();
    const Uint64 start = SDL_GetTicks64();
    while (window_.open_) {
      const Uint64 now = SDL_GetTicks64();
      for (SDL_Event event; SDL_PollEvent(&event) != 0;) take(event);
      if (const Status status = window_.step(static_cast<float>(now - start) / 1000); !status) return status.message();
      SDL_UpdateTexture(panel, nullptr, window_.pixels(), 2 * window_.width_);
      SDL_RenderClear(painter);
      SDL_RenderCopy(painter, panel, nullptr, nullptr);
      SDL_RenderPresent(painter);
      SDL_Delay(kFrameMilliseconds - std::min(SDL_GetTicks64() - now, kFrameMilliseconds));
    }
    return {};
  }

  void take(const SDL_Event& event) {
    Input& input = window_.input_;
    switch (event.type) {
      case SDL_QUIT:
        return window_.close();
      case SDL_KEYDOWN:
      case SDL_KEYUP:
        if (event.key.keysym.sym == SDLK_ESCAPE) window_.close();
        return input.setKey(keyOf(event.key.keysym.sym), event.type == SDL_KEYDOWN);
      case SDL_MOUSEMOTION:
        return input.movePointer(Vector2(event.motion.x, event.motion.y));
      case SDL_MOUSEBUTTONDOWN:
      case SDL_MOUSEBUTTONUP:
        if (event.button.button > SDL_BUTTON_RIGHT) return;
        return input.setKey(kMouseLeft + event.button.button - SDL_BUTTON_LEFT, event.type == SDL_MOUSEBUTTONDOWN);
      case SDL_MOUSEWHEEL:
        input.wheel += static_cast<float>(event.wheel.y);
    }
  }

  Window& window_;
};

int Window::play() {
  const char* file = SDL_getenv("MIDGE_PICTURE");
  detail::Screen screen(*this);
  const std::string problem = pixels_ == nullptr ? Status{Error::kBadFrameSize}.message()
                              : file != nullptr  ? screen.writePicture(file)
                              : startVideo()     ? screen.show()
                                                 : screen.writePicture(pictureNameOf(title_));
  if (!problem.empty()) std::fprintf(stderr, "%s: %s\n", title_, problem.c_str());
  return problem.empty() ? 0 : 1;
}

}  // namespace midge

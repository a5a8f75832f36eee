// Drawing with no display. A program with a window makes its own context, and needs neither of these.
#pragma once

#include <vector>

#include "midge/gl/object.h"

namespace midge::gl {

/// An OpenGL ES 3 context on Mesa's surfaceless EGL, current on the thread that makes it.
class HeadlessContext {
 public:
  HeadlessContext();
  HeadlessContext(const HeadlessContext&) = delete;
  HeadlessContext& operator=(const HeadlessContext&) = delete;
  ~HeadlessContext();

  /// Such as "llvmpipe (LLVM 15.0.6, 256 bits)".
  std::string driverName() const;

 private:
  void* display_;
  void* context_ = nullptr;
};

enum class Precision : uint8_t {
  kFull,       ///< RGBA8 and 24 bits of depth.
  kLikeMidge,  ///< RGB565 and 16 bits of depth.
};

/// A frame buffer with depth. It is bound when it is made.
class Target {
 public:
  Target(int width, int height, Precision precision = Precision::kFull);

  /// Makes it what is drawn into, and sets the viewport.
  void bind() const;
  /// Four bytes a pixel, from the top row down.
  std::vector<uint8_t> readRgba() const;

 private:
  Object framebuffer_{Object::Kind::kFramebuffer};
  Object color_{Object::Kind::kRenderbuffer};
  Object depth_{Object::Kind::kRenderbuffer};
  int width_;
  int height_;
};

}  // namespace midge::gl

#include "midge/gl/context.h"

#include <EGL/egl.h>
#include <EGL/eglext.h>
#include <GLES3/gl3.h>

#include <algorithm>

namespace midge::gl {

void checkErrors(const char* doing) {
  const GLenum error = glGetError();
  if (error == GL_NO_ERROR) return;
  throw Failure(Failure::Cause::kDriver, std::string("OpenGL failed while ") + doing + ": " +
                                             (error == GL_OUT_OF_MEMORY   ? "out of memory"
                                              : error == GL_INVALID_VALUE ? "a size or value is past its limit"
                                                                          : "error " + std::to_string(error)));
}

Object::Object(Kind kind) : kind_(kind) {
  if (kind == Kind::kBuffer) glGenBuffers(1, &name_);
  if (kind == Kind::kFramebuffer) glGenFramebuffers(1, &name_);
  if (kind == Kind::kProgram && glGetString(GL_VERSION) != nullptr) name_ = glCreateProgram();
  if (kind == Kind::kRenderbuffer) glGenRenderbuffers(1, &name_);
  if (kind == Kind::kTexture) glGenTextures(1, &name_);
  if (name_ == 0) throw Failure(Failure::Cause::kNoContext, "no OpenGL ES 3 context is current on this thread");
}

Object::~Object() {
  if (kind_ == Kind::kBuffer) glDeleteBuffers(1, &name_);
  if (kind_ == Kind::kFramebuffer) glDeleteFramebuffers(1, &name_);
  if (kind_ == Kind::kProgram) glDeleteProgram(name_);
  if (kind_ == Kind::kRenderbuffer) glDeleteRenderbuffers(1, &name_);
  if (kind_ == Kind::kTexture) glDeleteTextures(1, &name_);
}

HeadlessContext::HeadlessContext() : display_(eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr)) {
  const EGLint version[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_NONE};
  if (eglInitialize(display_, nullptr, nullptr) == EGL_TRUE) {
    context_ = eglCreateContext(display_, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, version);
  }
  if (context_ == EGL_NO_CONTEXT || eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, context_) == EGL_FALSE) {
    throw Failure(Failure::Cause::kNoContext, "cannot start OpenGL ES 3 on Mesa's surfaceless EGL");
  }
}

// The display is the whole process's, so it is not terminated.
HeadlessContext::~HeadlessContext() {
  if (eglGetCurrentContext() == context_) eglMakeCurrent(display_, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext(display_, context_);
}

std::string HeadlessContext::driverName() const { return reinterpret_cast<const char*>(glGetString(GL_RENDERER)); }

Target::Target(int width, int height, Precision precision) : width_(width), height_(height) {
  if (width < 1 || height < 1) throw Failure({Error::kBadFrameSize});
  bind();
  const auto attach = [&](const Object& buffer, GLenum attachment, GLenum format) {
    glBindRenderbuffer(GL_RENDERBUFFER, buffer.name());
    glRenderbufferStorage(GL_RENDERBUFFER, format, width, height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer.name());
  };
  const bool full = precision == Precision::kFull;
  attach(color_, GL_COLOR_ATTACHMENT0, full ? GL_RGBA8 : GL_RGB565);
  attach(depth_, GL_DEPTH_ATTACHMENT, full ? GL_DEPTH_COMPONENT24 : GL_DEPTH_COMPONENT16);
  checkErrors("making a frame buffer");
}

void Target::bind() const {
  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer_.name());
  glViewport(0, 0, width_, height_);
}

std::vector<uint8_t> Target::readRgba() const {
  const ptrdiff_t stride = ptrdiff_t{4} * width_;
  std::vector<uint8_t> pixels(stride * height_);
  glBindFramebuffer(GL_READ_FRAMEBUFFER, framebuffer_.name());
  glReadPixels(0, 0, width_, height_, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
  checkErrors("reading a frame");
  for (auto top = pixels.begin(), bottom = pixels.end() - stride; top < bottom; top += stride, bottom -= stride) {
    std::swap_ranges(top, top + stride, bottom);
  }
  return pixels;
}

}  // namespace midge::gl

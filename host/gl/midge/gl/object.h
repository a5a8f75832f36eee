// What all of the back end's classes share: a way to fail, and a way to own.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <utility>

#include "midge/base/status.h"

namespace midge::gl {

/// `what()` is the whole message, with the attribute's or the uniform's name or the compiler's log.
class Failure : public std::runtime_error {
 public:
  enum class Cause : uint8_t {
    kNoContext,
    kGlsl,
    kMissingAttribute,
    kBadUniform,
    kBadInput,  ///< What the CPU's renderer would refuse too.
    kUnsupported,
    kDriver,
  };

  Failure(Cause cause, const std::string& message) : std::runtime_error(message), cause_(cause) {}
  explicit Failure(const Status& status) : Failure(Cause::kBadInput, status.message()) {}
  Cause cause() const { return cause_; }

 private:
  Cause cause_;
};

/// Throws if OpenGL has recorded an error. `doing` continues "OpenGL failed while".
void checkErrors(const char* doing);

/// Owns one of OpenGL's objects.
class Object {
 public:
  enum class Kind : uint8_t { kBuffer, kFramebuffer, kProgram, kRenderbuffer, kTexture };

  explicit Object(Kind kind);
  Object(Object&& other) noexcept : kind_(other.kind_), name_(std::exchange(other.name_, 0)) {}
  ~Object();

  uint32_t name() const { return name_; }

 private:
  Kind kind_;
  uint32_t name_ = 0;
};

}  // namespace midge::gl

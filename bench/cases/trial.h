// One case of bench/survey at one size. The same source runs on the desktop and on the emulated chips.
#pragma once

#include <midge.h>

#include <new>

#include "harness.h"

namespace bench {

using namespace midge;

void require(Status status);

/// They last as long as the run, outside the heap's accounts.
template <class T>
T* arrayOf(size_t count) {
  T* items = static_cast<T*>(harness::reserve(count * sizeof(T[1])));
  for (size_t i = 0; i < count; ++i) new (items + i) T();
  return items;
}

/// The frames of a case, and what draws them.
struct Stage {
  static constexpr size_t kUsualBytes = 60 * 1024;

  explicit Stage(const RendererConfig& frame = {}, size_t bytes = kUsualBytes)
      : config(frame), renderer(frame, harness::reserve(bytes), bytes) {
    renderer.setBackground({40, 50, 70});
  }

  RendererConfig config;
  Renderer renderer;
  Camera camera;
};

/// A case prepares its input, and then calls `time` or `frame` once.
class Trial {
 public:
  using Work = detail::FunctionView<void>;

  /// With `repeats`, the work is run until a clock can resolve it.
  explicit Trial(bool repeats) : repeats_(repeats) {}

  /// The work must be repeatable.
  void time(uint32_t units, Work work);
  /// Times a whole frame, which must not allocate or be empty.
  void frame(uint32_t units, Stage& stage, Work submit);
  /// Adds a result of the work to what every CPU must agree on.
  void note(uint32_t value) { checksum_ = (checksum_ ^ value) * 0x0100'0193U + (checksum_ >> 19); }
  void note(const Mesh& mesh) {
    require(mesh.status());
    note(mesh.header().checksum);
  }

 private:
  bool repeats_;
  bool isFirstRun_ = true;
  uint32_t checksum_ = 0;
};

struct Case {
  const char* name;  ///< What it does, a slash, and the unit of its size.
  int usual;         ///< It also runs at a tenth of this size, and at ten times.
  void (*run)(Trial& trial, int size);
};

struct Topic {
  const Case* cases;
  size_t count;

  template <size_t kCount>
  constexpr Topic(const Case (&all)[kCount]) : cases(all), count(kCount) {}
};

extern const Topic kBuilding;
extern const Topic kScenes;
extern const Topic kLooks;
extern const Topic kStreams;
extern const Topic kFlat;
extern const Topic kWorld;

}  // namespace bench

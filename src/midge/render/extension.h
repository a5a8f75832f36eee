// How features join a frame. Each is reached through a pointer that its own entry point sets, so a program that does
// not use one does not link it.
//
// All of these are made among the submissions, are never destroyed, and are only read while bands are drawn. What
// changes then belongs in `Submissions::makeForWorkers`.
#pragma once

#include "midge/render/pose.h"
#include "midge/scene/placement.h"

namespace midge::detail {

class Canvas;
class Gatherer;
class PropField;
class Submissions;

/// Works on each band once its opaque surfaces are drawn. The canvas's target is then that band alone, but for
/// `Submissions::marginRows` more until the edge pass drops them.
class BandPass {
 public:
  enum Stage : uint8_t { kMargin, kShadows, kFog, kSky, kEdges, kBlended, kGlow, kOverlay };

  /// Depths may be read only after `Canvas::clearDepths`.
  virtual void run(Canvas& canvas) const = 0;

  BandPass* next = nullptr;
  Stage stage = kOverlay;

 protected:
  ~BandPass() = default;
};

/// A piece of something, which is culled and sorted as one.
struct Part {
  enum Trait : uint8_t {
    kBlended = 1,      ///< Drawn in the blended pass, which whoever submits it must have added.
    kNeverHidden = 2,  ///< It may show in front of its `nearKey`.
    kTwoSided = 4,     ///< For a chunk: its cone does not count.
    kOmitted = 8,
    kCostly = 16,  ///< For a chunk: its pixels are dear, so large faces are drawn with Item::kTogether.
  };

  uint32_t id;
  PixelRect pixels;  ///< Within `Gatherer::window`, and not empty.
  uint32_t nearKey;  ///< With `farKey`, the distanceKey of each end. They must not depend on the window.
  uint32_t farKey;
  uint32_t order;  ///< Blended parts are drawn from the highest to the lowest: an `orderKey`, or a distance's bits.
  uint8_t traits;
};

/// Something other than a mesh.
class Drawable {
 public:
  /// Calls `Gatherer::add` for each part that reaches `Gatherer::window`. It may be asked several times in a frame.
  virtual void list(Gatherer& gatherer) const = 0;
  /// Draws what a part has in the target from row `pixels.top` down. The depths under `pixels` are ready.
  virtual void draw(Canvas& canvas, uint32_t part, const PixelRect& pixels) const = 0;

 protected:
  ~Drawable() = default;
};

/// How an object's chunks are painted, if not plainly. A `part` is as in Item.
class Style {
 public:
  /// A chunk's Part::Trait bits.
  virtual uint8_t traitsOf(const Pose& pose, const Chunk& chunk, uint32_t part) const = 0;
  /// Sets up the canvas's paint: usually by `Canvas::bindPlain`, and then with other painters. It is called again
  /// before carried polygons are drawn, and must choose alike each time.
  virtual void bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const = 0;
  /// That second call, for a style that has less to do then, as no positions are read.
  virtual void resume(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const {
    bind(canvas, pose, part, chunk);
  }
  /// Lists a chunk that is in view, by its traits.
  virtual void list(Gatherer& gatherer, const Pose& pose, const Chunk& chunk, Part& part) const;

 protected:
  ~Style() = default;
};

/// An instance as it is submitted, before it is culled.
struct Subject {
  const MeshInstance& instance;
  const Stance& stance;
  Vector3 center;  ///< In the world, like `radius`.
  float radius;
  bool isInView;
};

/// Checks what an object in view is to be drawn with, and gives it a Style. After an error it is not drawn.
struct Dresser {
  Status (*dressInstance)(Submissions&, const MeshInstance&, Pose&);
  Status (*dressField)(Submissions&, PropField&);
  /// In a frame that has run out of room, counts the most that either would have taken. The mesh is null for a field.
  void (*reserve)(Submissions&, const Mesh*);
};

/// Is shown every instance that is submitted and visible, in view or not.
class Observer {
 public:
  /// Returns whether its shadow may show, which gives it a Pose even out of view.
  virtual bool see(const Submissions& submissions, const Subject& subject) const = 0;

 protected:
  ~Observer() = default;
};

/// As distanceKey, but the whole float.
MIDGE_INLINE uint32_t orderKey(int32_t w, int32_t exponent) {
  if (w <= 0) return 0;
  const int32_t bits = bitWidth(wrapping(w));
  return (wrapping(within<int32_t>(bits - exponent + 125, 0, 253)) << 23) + (wrapping(w) << (32 - bits) >> 8);
}

}  // namespace midge::detail

// Turns a chunk into triangles: draws what falls in this band, and carries the rest to later ones.
#pragma once

#include "midge/render/carry_pool.h"
#include "midge/render/clipper.h"
#include "midge/render/light_level.h"
#include "midge/render/paint.h"

namespace midge::detail {

struct Reach;

class ChunkDrawer {
 public:
  ChunkDrawer() {
    for (uint32_t i = 0; i < kMaxChunkVertices; ++i) vertices_[i].index = static_cast<uint8_t>(i);
  }

  // The caller sets these up: the target and the rows for each band, the paint and the projection for each chunk.
  Paint paint;
  CarryPool pool;
  Projection projection;
  int32_t dueRow;  ///< What starts above it cannot wait until it fits the target whole.
  int32_t endRow;  ///< Nothing from this row on is carried.
  uint32_t trianglesFacing;
  uint32_t trianglesDrawn;

  /// Draws the chunk that the paint is bound to, from row `pixels.top` down, and moves that to the first row left to
  /// draw. With `isWhole`, the rectangle holds the whole chunk. False if the pool could not take all that is left: then
  /// nothing is carried, and the rest has to be drawn this way again.
  bool draw(const Pose& pose, PixelRect& pixels, bool isWhole, Carried& carried);

  /// Draws what the target holds of a translucent chunk, face by face. The paint must have `namesCorners`.
  void drawFarToNear(const Pose& pose);
  /// The same for the edges of the faces that show. Their ends are as a WideTriangle's corners.
  using EdgePainter = void (*)(Paint&, const WideVertex& from, const WideVertex& to);
  void drawEdges(const Pose& pose, EdgePainter painter);

  /// For passes, between chunks.
  Clipper& clipper() { return clipper_; }

  enum class Pass : uint8_t {
    kDue,     ///< Draws the polygons that fit the target or cannot wait.
    kAll,     ///< Draws all that is in the target.
    kHidden,  ///< Passes over all that is in the target.
  };
  /// Frees the carried polygons that it finishes, and returns the first row left to draw. Unless they are plain quads
  /// or hidden, the paint must be bound to their chunk.
  int32_t drawCarried(Carried& carried, bool arePlainQuads, Pass pass);

 private:
  /// A face, by its vertices.
  struct alignas(4) Face {
    uint8_t a;
    uint8_t b;
    uint8_t c;
    uint8_t numberAndSide;  ///< Its number in the chunk, with kBack if it is seen from behind.

    static constexpr uint32_t kBack = kMaxChunkFaces;
    MIDGE_INLINE void set(uint32_t first, uint32_t second, uint32_t third, uint32_t last) {
      a = static_cast<uint8_t>(first);
      b = static_cast<uint8_t>(second);
      c = static_cast<uint8_t>(third);
      numberAndSide = static_cast<uint8_t>(last);
    }
    bool isBack() const { return numberAndSide >= kBack; }
    uint32_t number() const { return numberAndSide % kBack; }
  };

  struct RowRange {
    int32_t top;
    int32_t bottom;
  };

  void begin(const Pose& pose, int32_t fromRow);
  MIDGE_INLINE bool needsClipping(const Face& face) const {
    return !isCompact_ && (outcodes_[face.a] | outcodes_[face.b] | outcodes_[face.c]) != 0;
  }
  MIDGE_INLINE RowRange rowsOf(const Face& face) const {
    const int32_t a = vertices_[face.a].y;
    const int32_t b = vertices_[face.b].y;
    const int32_t c = vertices_[face.c].y;
    return {firstPixel(lesser(lesser(a, b), c)), firstPixel(greater(greater(a, b), c))};
  }
  /// Makes a face counter-clockwise on the screen and marks its side. False if that side does not show.
  MIDGE_INLINE bool turnToShow(Face& face) const {
    // With y down, a front face has a negative area unless the object is mirrored.
    const auto area = doubleArea<int64_t>(vertices_[face.a], vertices_[face.b], vertices_[face.c]);
    const bool isBack = (area > 0) != ((pose_->flags & Pose::kMirrored) != 0);
    if (area == 0 || (isBack && !paint.twoSided)) return false;
    face.set(area > 0 ? face.b : face.a, area > 0 ? face.a : face.b, face.c,
             face.numberAndSide + (isBack ? Face::kBack : 0));
    return true;
  }

  void transform();
  template <PositionCoding kCoding>
  void projectCompact();
  void projectAny();

  void light();
  int32_t signedLevel(PackedNormal normal) const;
  int32_t vertexLevel(uint32_t vertex) const;
  uint32_t derivedLevel(const Face& face) const;
  uint32_t faceLevel(const Face& face) const;
  void lightCorners(const Face& face, ScreenVertex (&corners)[3]) const;

  Face* findFronts();
  Face* findFacing();
  template <int kCorners>
  bool survives(const ScreenVertex* const (&corners)[kCorners], const Face* face, const Face* last, Reach& reach);
  uint32_t pixelOf(const Face& face);
  uint32_t widen(const Face& face, WideVertex (&wide)[3]);
  void drawShaded(const Face* face, const Face* end);
  void drawOneColor(const Face* end);
  void drawWide(const Face& face);
  int clip(const Face& face, uint32_t& pixel);
  void drawClipped(const Face& stored);
  void emit(const WideVertex* a, const WideVertex* b, const WideVertex* c, uint32_t pixel);
  template <class Polygon>
  Polygon& place(Polygon& local, uint16_t& list, const Reach& reach);
  template <class Polygon>
  void start(Polygon& polygon, const Reach& reach, void (*const& painter)(Paint&, const Polygon&));
  template <class Polygon>
  void drawList(uint16_t& list, void (*painter)(Paint&, const Polygon&), Pass pass);

  const Pose* pose_;
  PackedLight toLight_;
  Carried carried_;
  int32_t fromRow_;
  int32_t nextRow_;  ///< The first that a carried polygon has left to draw.
  bool isCompact_;
  bool isClear_;  ///< Every face is small and lies between `fromRow_` and `endRow`.
  bool poolIsFull_;
  bool hasFaceNormals_;
  ScreenVertex vertices_[kMaxChunkVertices] = {};
  // These two only for a chunk that is not compact.
  int32_t depthsQ14_[kMaxChunkVertices] = {};
  uint8_t outcodes_[kMaxChunkVertices] = {};
  Face facing_[kMaxChunkFaces];
  Clipper clipper_;
};

}  // namespace midge::detail

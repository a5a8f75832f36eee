#include "midge/base/tuned.h"

#include "midge/render/chunk_drawer.h"

namespace midge::detail {
namespace {

MIDGE_INLINE void widenRange(int32_t value, int32_t& low, int32_t& high) {
  if (value < low) {
    low = pinned(value);
  } else if (value > high) {
    high = pinned(value);
  }
}

}  // namespace

/// The rows and columns of the samples in a polygon's box.
struct Reach {
  int32_t top;
  int32_t bottom;
  int32_t left;
  int32_t right;

  /// False if there are none.
  template <class Vertex, int kCorners>
  MIDGE_INLINE static bool along(int16_t Vertex::*axis, const Vertex* const (&corners)[kCorners], int32_t& first,
                                 int32_t& end) {
    first = end = corners[0]->*axis;
    unrolled<kCorners - 1>([&](int i) MIDGE_INLINE_LAMBDA { widenRange(corners[i + 1]->*axis, first, end); });
    first = firstPixel(first);
    end = firstPixel(end);
    return first != end;
  }
  /// Whether it is off a side, or outside the rows from `fromRow` up to `endRow`.
  MIDGE_INLINE bool misses(const Target& target, int32_t fromRow, int32_t endRow) const {
    return bottom <= fromRow || top >= endRow || right <= target.left || left >= target.right;
  }
  MIDGE_INLINE bool isSmall(const Target& target) const {
    return MIDGE_LIKELY(((right - left) | (bottom - top)) < kSmallSpan) && MIDGE_LIKELY(pinned(left) >= target.left) &&
           pinned(right) <= target.right;
  }
};

void ChunkDrawer::begin(const Pose& pose, int32_t fromRow) {
  pose_ = &pose;
  toLight_ = PackedLight(pose.toLight);
  fromRow_ = fromRow;
  nextRow_ = endRow;
  carried_ = {};
  poolIsFull_ = false;
  hasFaceNormals_ = (pose.mesh->header().attributes & kFaceNormals) != 0 && (pose.flags & Pose::kStretched) == 0;

  transform();
}

bool ChunkDrawer::draw(const Pose& pose, PixelRect& pixels, bool isWhole, Carried& carried) {
  begin(pose, greater<int32_t>(pixels.top, paint.target.top));
  // With a row to spare, no rounding can take a polygon above the target.
  isClear_ = isWhole && pixels.top > paint.target.top &&
             ((pixels.right - pixels.left) | (pixels.bottom - pixels.top)) < kSmallSpan;
  const bool isPlain = isCompact_ && !paint.twoSided && (pose.flags & Pose::kMirrored) == 0;
  const Face* const end = isPlain ? findFronts() : findFacing();
  trianglesFacing += static_cast<uint32_t>(end - facing_);
  if (paint.quadPainter != nullptr) {
    drawOneColor(end);
  } else {
    drawShaded(facing_, end);
  }

  if (poolIsFull_) {
    drawCarried(carried_, false, Pass::kAll);
    nextRow_ = paint.target.bottom;
    while (carried_.small != 0) pool.remove<SmallTriangle>(carried_.small);
    while (carried_.wide != 0) pool.remove<WideTriangle>(carried_.wide);
  }
  carried = carried_;
  pixels.top = static_cast<int16_t>(nextRow_);
  return !poolIsFull_;
}

MIDGE_INLINE uint32_t ChunkDrawer::faceLevel(const Face& face) const {
  if (hasFaceNormals_ && MIDGE_LIKELY(!face.isBack()))
    return toLight_.levelOf(paint.chunk.faceNormal(face.numberAndSide));
  if (MIDGE_UNLIKELY(paint.shading == Shading::kUnlit)) return 0;
  return hasFaceNormals_ ? litSide(signedLevel(paint.chunk.faceNormal(face.number())), face.isBack())
                         : derivedLevel(face);
}

/// Gives the corners their levels where those that `light` found do not serve.
MIDGE_NOINLINE void ChunkDrawer::lightCorners(const Face& face, ScreenVertex (&corners)[3]) const {
  if (paint.shading != Shading::kSmooth) {
    corners[0].level = corners[1].level = corners[2].level = static_cast<uint8_t>(faceLevel(face));
  } else if (face.isBack()) {
    for (ScreenVertex& corner : corners) corner.level = static_cast<uint8_t>(litSide(vertexLevel(corner.index), true));
  }
}

/// Makes room for a polygon: in the pool if it does not fit the target, otherwise in `local`.
template <class Polygon>
MIDGE_INLINE Polygon& ChunkDrawer::place(Polygon& local, uint16_t& list, const Reach& reach) {
  Polygon* polygon = &local;
  if (reach.bottom > paint.target.bottom) {
    Polygon* kept = pool.prepend<Polygon>(list);
    if (MIDGE_LIKELY(kept != nullptr)) {
      polygon = kept;
    } else {
      poolIsFull_ = true;
      dueRow = paint.target.bottom;
    }
  }
  polygon->top = static_cast<int16_t>(reach.top);
  polygon->bottom = static_cast<int16_t>(reach.bottom);
  return *polygon;
}

/// Draws what is due of a new polygon.
template <class Polygon>
MIDGE_INLINE void ChunkDrawer::start(Polygon& polygon, const Reach& reach,
                                     void (*const& painter)(Paint&, const Polygon&)) {
  const int32_t bottom = paint.target.bottom;
  if (reach.bottom <= bottom) return painter(paint, polygon);
  int32_t top = reach.top;
  if (MIDGE_UNLIKELY(top < dueRow)) {
    painter(paint, polygon);
    top = paint.target.bottom;
    polygon.top = static_cast<int16_t>(top);
  }
  if (MIDGE_UNLIKELY(top < nextRow_)) nextRow_ = pinned(top);
}

/// Lists the faces that show, counter-clockwise on the screen, and returns the end of the list.
/// This is for a compact chunk that is neither mirrored nor two-sided.
MIDGE_NOINLINE ChunkDrawer::Face* ChunkDrawer::findFronts() {
  struct Corner {
    PointPair point;
    uint32_t vertex;
  };
  const ScreenVertex* const vertices = opaque(&vertices_[0]);
  const uint8_t* bytes = paint.chunk.faces().next;
  const uint32_t count = paint.chunk.chunk().faceCount;
  Face* out = facing_;
  Corner a{};
  Corner b{};
  Corner c{};
  uint32_t number = 0;
  do {
    FaceReader::advance(bytes, a, b, c, [vertices](uint32_t vertex) MIDGE_INLINE_LAMBDA {
      return Corner{PointPair(vertices[vertex]), vertex};
    });
    if (PointPair::doubleArea(a.point, b.point, c.point) < 0) {
      out->set(a.vertex, b.vertex, c.vertex, number);
      out = opaque(out + 1);
    }
  } while (++number != count);
  return out;
}

/// The same for any chunk. Faces that need clipping are drawn at once instead.
MIDGE_NOINLINE ChunkDrawer::Face* ChunkDrawer::findFacing() {
  FaceReader reader = paint.chunk.faces();
  const uint32_t count = paint.chunk.chunk().faceCount;
  Face* out = facing_;
  for (uint32_t number = 0; number < count; ++number) {
    reader.advance();
    out->set(reader.a, reader.b, reader.c, number);
    if (needsClipping(*out)) {
      drawClipped(*out);
    } else if (turnToShow(*out)) {
      ++out;
    }
  }
  return out;
}

/// Finds a polygon's reach, and whether it is to be drawn as a small one. If it is too wide for that, this draws the
/// faces that it is made of.
template <int kCorners>
MIDGE_INLINE bool ChunkDrawer::survives(const ScreenVertex* const (&corners)[kCorners], const Face* face,
                                        const Face* last, Reach& reach) {
  if (!Reach::along(&ScreenVertex::y, corners, reach.top, reach.bottom)) return false;
  if (isClear_) return true;
  const Target& target = paint.target;
  if (reach.bottom <= fromRow_ || reach.top >= endRow ||
      !Reach::along(&ScreenVertex::x, corners, reach.left, reach.right))
    return false;
  if (MIDGE_UNLIKELY(!reach.isSmall(target))) {
    if (reach.misses(target, fromRow_, endRow)) return false;
    drawWide(*face);
    if (last != face) drawWide(*last);
    return false;
  }
  reach.top = greater(reach.top, fromRow_);
  return true;
}

MIDGE_NOINLINE void ChunkDrawer::drawShaded(const Face* face, const Face* end) {
  const ScreenVertex* const vertices = opaque(&vertices_[0]);
  trianglesDrawn += static_cast<uint32_t>(end - face);  // Counting the few that drop out costs less.
  const bool needsLevels = paint.shading != Shading::kSmooth || paint.twoSided;
  for (; face != end; ++face) {
    const ScreenVertex* const corners[3] = {opaque(vertices + face->a), opaque(vertices + face->b),
                                            opaque(vertices + face->c)};
    Reach reach;
    if (!survives(corners, face, face, reach)) {
      --trianglesDrawn;
      continue;
    }
    SmallTriangle local;
    SmallTriangle& triangle = place(local, carried_.small, reach);
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { copyWords(triangle.corners[i], *corners[i]); });
    if (MIDGE_UNLIKELY(needsLevels)) {
      triangle.pixel = face->numberAndSide;
      if (!paint.namesCorners) lightCorners(*face, triangle.corners);
    }
    start(triangle, reach, paint.painters.small);
  }
}

/// Two faces in one plane that follow each other across an edge become one quad, if that is convex on the screen.
MIDGE_NOINLINE void ChunkDrawer::drawOneColor(const Face* end) {
  const ScreenVertex* const vertices = opaque(&vertices_[0]);
  const auto turnsLeft = [](const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) MIDGE_INLINE_LAMBDA {
    return PointPair::doubleArea(PointPair(a), PointPair(b), PointPair(c)) <= 0;
  };
  trianglesDrawn += static_cast<uint32_t>(end - facing_);
  const bool mayPair = isCompact_ && (pose_->mesh->header().attributes & kFaceNormals) != 0 && !paint.twoSided;
  for (const Face* face = facing_; face != end; ++face) {
    const ScreenVertex* corners[4] = {vertices + face->a, vertices + face->b, vertices + face->c, vertices + face->a};
    const Face* const first = face;
    if (mayPair && face + 1 != end && paint.chunk.haveOneNormal(face[0].numberAndSide, face[1].numberAndSide)) {
      const bool isAcrossBC = face[1].a == face->c && face[1].b == face->b;
      if (isAcrossBC) {
        corners[0] = corners[2];
        corners[2] = corners[1];
        corners[1] = corners[3];
        corners[3] = corners[0];
      }
      const ScreenVertex* tip = vertices + face[1].c;
      if ((isAcrossBC || (face[1].a == face->a && face[1].b == face->c)) && turnsLeft(*corners[1], *corners[2], *tip) &&
          turnsLeft(*corners[1], *tip, *corners[0])) {
        corners[3] = tip;
        ++face;
        --trianglesDrawn;
      }
    }
    Reach reach;
    if (!survives(corners, first, face, reach)) {
      --trianglesDrawn;
      continue;
    }
    SmallQuad local;
    SmallQuad& quad = place(local, carried_.small, reach);
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
      __builtin_memcpy(__builtin_assume_aligned(&quad.corners[i], 4), __builtin_assume_aligned(corners[i], 4),
                       sizeof(ScreenPoint));
      quad.depths[i] = corners[i]->depth;
    });
    quad.pixel =
        static_cast<uint16_t>(opaque(MIDGE_UNLIKELY(paint.faceColor != nullptr)
                                         ? pixelOf(*face)
                                         : ordered(paint.color.pixel(faceLevel(*face)), paint.target.swapShift)));
    start(quad, reach, paint.quadPainter);
  }
}

MIDGE_NOINLINE void ChunkDrawer::emit(const WideVertex* a, const WideVertex* b, const WideVertex* c, uint32_t pixel) {
  const Target& target = paint.target;
  Reach reach;
  const WideVertex* const corners[3] = {a, b, c};
  if (!Reach::along(&WideVertex::y, corners, reach.top, reach.bottom) ||
      !Reach::along(&WideVertex::x, corners, reach.left, reach.right) || reach.misses(target, fromRow_, endRow))
    return;
  reach.top = greater(reach.top, fromRow_);

  ++trianglesDrawn;
  WideTriangle local;
  WideTriangle& triangle = place(local, carried_.wide, reach);
  triangle.corners[0] = *a;
  triangle.corners[1] = *b;
  triangle.corners[2] = *c;
  triangle.pixel = static_cast<uint16_t>(pixel);
  start(triangle, reach, paint.painters.wide);
}

template <class Polygon>
MIDGE_INLINE void ChunkDrawer::drawList(uint16_t& list, void (*painter)(Paint&, const Polygon&), Pass pass) {
  const int32_t bottom = paint.target.bottom;
  const int32_t due = pass == Pass::kDue ? dueRow : bottom;
  if (pass == Pass::kHidden) painter = [](Paint& /*paint*/, const Polygon& /*polygon*/) {};
  for (uint16_t* link = &list; *link != 0;) {
    Polygon& polygon = pool.at<Polygon>(*link);
    if (polygon.bottom <= bottom) {
      pool.remove<Polygon>(*link);  // That overwrites only its link.
      painter(paint, polygon);
      continue;
    }
    link = &polygon.next;
    if (polygon.top < due) {
      painter(paint, polygon);
      polygon.top = static_cast<int16_t>(bottom);
    }
    if (MIDGE_UNLIKELY(polygon.top < nextRow_)) nextRow_ = pinned<int32_t>(polygon.top);
  }
}

int32_t ChunkDrawer::drawCarried(Carried& carried, bool arePlainQuads, Pass pass) {
  nextRow_ = endRow;
  if (const QuadPainter painter = arePlainQuads ? kFlatQuads : paint.quadPainter; painter != nullptr) {
    drawList(carried.small, painter, pass);
  } else {
    drawList(carried.small, paint.painters.small, pass);
  }
  drawList<WideTriangle>(
      carried.wide, arePlainQuads ? static_cast<decltype(paint.painters.wide)>(paintFlat) : paint.painters.wide, pass);
  return nextRow_;
}

}  // namespace midge::detail

#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/effects/shadow_mask.h"

#include "midge/raster/fill.h"
#include "midge/raster/walker.h"

namespace midge::detail {
namespace {

/// Sets the bits that casters cover.
class Stencil {
 public:
  Stencil(Canvas& canvas, const LightPath& path, const PixelRect& window, Row* rows, uint32_t* bits)
      : canvas_(canvas),
        path_(path),
        view_(canvas.submissions->view),
        window_(window),
        target_{rows, window.top, window.bottom, window.left, window.right, 0, false},
        bits_(bits),
        stride_(ShadowMask::wordsPerRow(window)) {}

  /// Returns the pixels of the whole frame that its shadow may reach.
  MIDGE_NOINLINE PixelRect add(const Pose& pose) {
    const Mesh& mesh = *pose.mesh;
    FlatBox box = boxOf(pose);
    PixelRect reach;
    if (!box.covers(view_, view_.frame, reach)) return {};
    if (reach.top >= window_.bottom || reach.bottom <= window_.top) return reach;
    setProjection(box);
    isSmall_ = reach.left > window_.left && reach.right < window_.right && reach.top > view_.frame.top &&
               reach.bottom < view_.frame.bottom &&
               ((reach.right - reach.left) | (reach.bottom - reach.top)) < kSmallSpan;
    const FlatLattice lattice(box, mesh.header().extent);
    for (uint32_t i = 0, count = mesh.header().chunkCount; i < count; ++i) {
      PixelRect pixels;
      if (count > 1) lattice.narrow(mesh.getChunk(i), box);
      if (count > 1 && !box.covers(view_, window_, pixels)) continue;
      canvas_.view(mesh, i);
      addChunk(pose, lattice, box);
    }
    return reach;
  }

  MIDGE_NOINLINE void add(const PropField& field) {
    const PlacementSet& set = field.placements();
    if (!set.effects.castsShadows) return;
    const auto reaches = [&](const ClipBox& box) MIDGE_NOINLINE {
      const int32_t edges[3][3] = {{box.half[0], 0, 0}, {0, box.half[1], 0}, {0, 0, box.half[2]}};
      PixelRect pixels;
      return FlatBox(path_, view_, box.center, edges, field.exponent(), field.exponent())
          .covers(view_, window_, pixels);
    };
    field.forEachWithin(reaches, [&](const Placement& placement, const ClipBox& box) {
      if (!set.props[placement.prop]->castsShadows() || !set.castsShadows(placement) || !reaches(box)) return;
      Pose pose;
      field.pose(placement, pose);
      firstPart_ = static_cast<uint32_t>(&placement - set.placements) * kMaxPropChunks;
      add(pose);
    });
  }

 private:
  // Beside a vertex's outcodes.
  static constexpr uint32_t kOnOrBeyond = 1 << Projection::kPlanes;
  static constexpr uint32_t kBeyond = 2 << Projection::kPlanes;

  struct FlatPoint {
    ClipPoint clip;
    int32_t travel;
  };

  MIDGE_NOINLINE FlatBox boxOf(const Pose& pose) const {
    const uint16_t* extent = pose.mesh->header().extent;
    const int32_t half[3] = {FlatLattice::halfOf(extent[0]), FlatLattice::halfOf(extent[1]),
                             FlatLattice::halfOf(extent[2])};
    int32_t center[3];
    int32_t edges[3][3];
    unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
      center[row] = pose.clip(row, half[0], half[1], half[2]);
      unrolled<3>([&](int axis) MIDGE_INLINE_LAMBDA { edges[axis][row] = pose.matrix[row][axis] * half[axis]; });
    });
    return {path_, view_, center, edges, pose.exponent, pose.sideExponent};
  }

  MIDGE_NOINLINE void setProjection(const FlatBox& box) {
    Pose units;
    units.exponent = static_cast<int8_t>(box.exponent);
    units.sideExponent = static_cast<int8_t>(box.sideExponent);
    projection_.set(units, view_, canvas_.depthRange);
  }

  MIDGE_NOINLINE void projectCompact(const FlatLattice& lattice) {
    const ChunkView chunk = canvas_.chunks.paint.chunk;
    for (uint32_t i = 0, count = chunk.chunk().positionCount; i < count; ++i) {
      const LatticePoint share = lattice.share(chunk.latticePoint(i));
      const int32_t inverse = asSigned(Projection::reciprocal(wrapping(lattice.at(2, share))));
      points_[i].x = static_cast<int16_t>(highProduct(lattice.at(0, share), inverse));
      points_[i].y = static_cast<int16_t>(highProduct(lattice.at(1, share), inverse));
    }
  }

  /// Finds the codes, and the points too unless the chunk is compact.
  MIDGE_NOINLINE void classify(const FlatLattice& lattice, const FlatBox& box, bool isCompact) {
    const ChunkView chunk = canvas_.chunks.paint.chunk;
    for (uint32_t i = 0, count = chunk.chunk().positionCount; i < count; ++i) {
      const LatticePoint share = lattice.share(chunk.latticePoint(i));
      const int32_t travel = lattice.at(FlatBox::kTravel, share);
      const ClipPoint point = lattice.clip(share);
      const int32_t level = box.levelAt(point);
      uint32_t code = (travel <= level ? kOnOrBeyond : 0) | (travel < -level ? kBeyond : 0);
      if (!isCompact) {
        const uint32_t outcode = projection_.outcode(point);
        if (outcode == 0) projection_.project(point, points_[i]);
        code |= outcode;
      }
      codes_[i] = static_cast<uint8_t>(code);
    }
  }

  MIDGE_NOINLINE void addChunk(const Pose& pose, const FlatLattice& lattice, const FlatBox& box) {
    const ChunkView& chunk = canvas_.chunks.paint.chunk;
    const bool isCompact = projection_.isCompact(box.clip());
    const auto reach = [&box](int i) { return magnitude(box.center[i]) + box.half[i]; };
    const int32_t level = isCompact ? box.levelAt({reach(0), reach(1), reach(2)}) : 0;
    const bool isWhole = isCompact && box.center[FlatBox::kTravel] - box.half[FlatBox::kTravel] > level;
    if (isCompact) projectCompact(lattice);
    if (!isWhole) classify(lattice, box, isCompact);
    for (uint32_t i = chunk.chunk().positionCount; i < chunk.chunk().vertexCount; ++i) {
      points_[i] = points_[chunk.positionOf(i)];
      codes_[i] = codes_[chunk.positionOf(i)];
    }
    // The light and the eye are on one side of the plane, so what faces the light is a front face on the screen.
    const bool twoSided = isTwoSided(pose, chunk.chunk());
    const bool isMirrored = (pose.flags & Pose::kMirrored) != 0;
    castsFronts_ = twoSided || !isMirrored;
    castsBacks_ = twoSided || isMirrored;
    if (isCompact && !castsBacks_) return isWhole ? addFronts<false>(lattice) : addFronts<true>(lattice);
    FaceReader face = chunk.faces();
    for (uint32_t left = chunk.chunk().faceCount; left != 0; --left) {
      face.advance();
      if (isWhole || isUncut(lattice, face.a, face.b, face.c))
        addFacing(points_[face.a], points_[face.b], points_[face.c]);
    }
  }

  /// Otherwise it adds what there is of the face.
  MIDGE_INLINE bool isUncut(const FlatLattice& lattice, uint32_t a, uint32_t b, uint32_t c) {
    if ((codes_[a] & codes_[b] & codes_[c]) != 0) return false;
    if (((codes_[a] | codes_[b] | codes_[c]) & ~kOnOrBeyond) == 0) return true;
    addCut(lattice, {a, b, c});
    return false;
  }

  /// For a compact chunk. Faces that follow each other across an edge become one quad, if that is convex.
  template <bool kHasCodes>
  MIDGE_NOINLINE void addFronts(const FlatLattice& lattice) {
    struct Corner {
      PointPair point;
      const ScreenVertex* vertex;
    };
    const ScreenVertex* const points = opaque(&points_[0]);
    const auto turnsLeft = [](const ScreenVertex* p, const ScreenVertex* q, const ScreenVertex* r) MIDGE_INLINE_LAMBDA {
      return PointPair::doubleArea(PointPair(*p), PointPair(*q), PointPair(*r)) <= 0;
    };
    const uint8_t* bytes = canvas_.chunks.paint.chunk.faces().next;
    Corner a{};
    Corner b{};
    Corner c{};
    const ScreenVertex* held[3] = {};
    for (uint32_t left = canvas_.chunks.paint.chunk.chunk().faceCount; left != 0; --left) {
      FaceReader::advance(bytes, a, b, c, [points](uint32_t i) MIDGE_INLINE_LAMBDA {
        return Corner{PointPair(points[i]), points + i};
      });
      if (PointPair::doubleArea(a.point, b.point, c.point) >= 0) continue;
      if (kHasCodes && !isUncut(lattice, a.vertex - points, b.vertex - points, c.vertex - points)) continue;
      if (held[0] != nullptr) {
        const ScreenVertex* tip = a.vertex != held[2] || b.vertex != held[1]
                                      ? (a.vertex == held[0] && b.vertex == held[2] ? held[1] : nullptr)
                                      : held[0];
        if (tip != nullptr && turnsLeft(tip, b.vertex, c.vertex) && turnsLeft(tip, c.vertex, a.vertex)) {
          cover(*a.vertex, *tip, *b.vertex, *c.vertex);
          held[0] = nullptr;
          continue;
        }
        cover(*held[0], *held[1], *held[2], *held[2]);
      }
      held[0] = a.vertex;
      held[1] = b.vertex;
      held[2] = c.vertex;
    }
    if (held[0] != nullptr) cover(*held[0], *held[1], *held[2], *held[2]);
  }

  bool isTwoSided(const Pose& pose, const Chunk& chunk) const {
    return pose.mesh->twoSided() || (pose.mesh->subMesh(chunk.subMesh).flags & kSubMeshTwoSided) != 0 ||
           (pose.style != nullptr && (pose.style->traitsOf(pose, chunk, firstPart_) & Part::kTwoSided) != 0);
  }

  /// Cuts off what is beyond the plane, and then what is outside the view.
  MIDGE_COLD void addCut(const FlatLattice& lattice, const uint32_t (&vertices)[3]) {
    const ChunkView& chunk = canvas_.chunks.paint.chunk;
    FlatPoint corners[3];
    for (int i = 0; i < 3; ++i) {
      const LatticePoint share = lattice.share(chunk.latticePoint(chunk.positionOf(vertices[i])));
      corners[i] = {lattice.clip(share), lattice.at(FlatBox::kTravel, share)};
    }
    ClipPoint kept[4];
    int count = 0;
    for (int i = 0; i < 3; ++i) {
      const int next = (i + 1) % 3;
      const bool isKept = (codes_[vertices[i]] & kBeyond) == 0;
      if (isKept) kept[count++] = corners[i].clip;
      if (isKept != ((codes_[vertices[next]] & kBeyond) == 0))
        kept[count++] = crossing(corners[isKept ? i : next], corners[isKept ? next : i]);
    }
    for (int i = 2; i < count; ++i) addClipped({kept[0], kept[i - 1], kept[i]});
  }

  static ClipPoint crossing(const FlatPoint& before, const FlatPoint& beyond) {
    return ClipShare(greater<int32_t>(before.travel, 0), beyond.travel).of(before.clip, beyond.clip);
  }

  MIDGE_COLD void addClipped(const ClipPoint (&corners)[3]) {
    Clipper& clipper = canvas_.chunks.clipper();
    ClipVertex* polygon = clipper.polygon();
    uint32_t outcodes = 0;
    for (int i = 0; i < 3; ++i) {
      polygon[i] = {corners[i], {}};
      outcodes |= projection_.outcode(corners[i]);
    }
    const int count = clipper.clip(projection_, outcodes);
    ScreenVertex fan[3] = {};
    for (int i = 0; i < count; ++i) {
      fan[1] = fan[2];
      projection_.project(projection_.inside(polygon[i].point), fan[i == 0 ? 0 : 2]);
      if (i >= 2) addFacing(fan[0], fan[1], fan[2]);
    }
  }

  MIDGE_NOINLINE void addFacing(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    const auto area = doubleArea<int64_t>(a, b, c);
    if (area < 0 && castsFronts_) cover(a, b, c, c);
    if (area > 0 && castsBacks_) cover(b, a, c, c);
  }

  /// A convex polygon. A triangle repeats its last corner.
  MIDGE_NOINLINE void cover(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c,
                            const ScreenVertex& d) {
    const auto ends = [&](int16_t ScreenVertex::*axis, int32_t& first, int32_t& end) MIDGE_INLINE_LAMBDA {
      const bool isFirstLess = a.*axis < c.*axis;
      const bool isSecondLess = b.*axis < d.*axis;
      first = firstPixel(lesser<int32_t>(isFirstLess ? a.*axis : c.*axis, isSecondLess ? b.*axis : d.*axis));
      end = firstPixel(greater<int32_t>(isFirstLess ? c.*axis : a.*axis, isSecondLess ? d.*axis : b.*axis));
    };
    int32_t top;
    int32_t bottom;
    ends(&ScreenVertex::y, top, bottom);
    SmallQuad quad;  // The walker reads only its rows and positions.
    const int32_t from = greater(top, target_.top);
    const int32_t to = lesser(bottom, target_.bottom);
    if (from >= to) return;
    quad.top = static_cast<int16_t>(from);
    quad.bottom = static_cast<int16_t>(to);
    if (!isSmall_) {
      int32_t left;
      int32_t right;
      ends(&ScreenVertex::x, left, right);
      if (right <= target_.left || left >= target_.right) return;
      if (((right - left) | (bottom - top)) >= kSmallSpan || left < target_.left || right > target_.right) {
        coverWide(a, b, c);
        if (&c != &d) coverWide(a, c, d);
        return;
      }
    }
    const ScreenVertex* const corners[4] = {&a, &b, &c, &d};
    unrolled<4>([&](int i) MIDGE_INLINE_LAMBDA {
      __builtin_memcpy(__builtin_assume_aligned(&quad.corners[i], 4), __builtin_assume_aligned(corners[i], 4),
                       sizeof(ScreenPoint));
    });
    trace(target_, quad);
    setSpans(from, to);
  }

  MIDGE_NOINLINE void coverWide(const ScreenVertex& a, const ScreenVertex& b, const ScreenVertex& c) {
    const int32_t from = greater(firstPixel(lesser(lesser(a.y, b.y), c.y)), target_.top);
    const int32_t to = lesser(firstPixel(greater(greater(a.y, b.y), c.y)), target_.bottom);
    if (from >= to) return;
    const auto wide = [](const ScreenVertex& point) { return WideVertex{point.x, point.y, 0, 0, 0, {}, 0}; };
    trace(target_,
          WideTriangle{{0, 0, static_cast<int16_t>(from), static_cast<int16_t>(to)}, {wide(a), wide(b), wide(c)}});
    setSpans(from, to);
  }

  MIDGE_INLINE void setSpans(int32_t top, int32_t bottom) {
    const int32_t first = target_.left;
    const int32_t stride = stride_;
    uint32_t* words = bits_ + (top - target_.top) * stride;
    for (const Row *row = &target_.row(top), *end = row + (bottom - top); row != end; ++row, words += stride) {
      const int32_t from = row->from() - first;
      const int32_t last = row->to() - 1 - first;
      if (from > last) continue;
      uint32_t* word = words + (from >> 5);
      uint32_t set = ~0U << (from & 31);
      for (const uint32_t* const lastWord = words + (last >> 5); MIDGE_UNLIKELY(word != lastWord); set = ~0U)
        *word++ |= set;
      *word |= set & ~0U >> (~last & 31);
    }
  }

  Canvas& canvas_;
  const LightPath& path_;
  const View& view_;
  const PixelRect window_;
  const Target target_;
  uint32_t* const bits_;
  const int32_t stride_;
  Projection projection_;
  bool isSmall_ = false;  ///< Every polygon is, and none is past a side.
  bool castsFronts_ = false;
  bool castsBacks_ = false;
  ScreenVertex points_[kMaxChunkVertices];
  uint8_t codes_[kMaxChunkVertices] = {};
  uint32_t firstPart_ = 0;  ///< Of the placement in hand.
};

}  // namespace

void ShadowMask::fill(Canvas& canvas, const LightPath& path, int32_t top, Row (&rows)[kRows]) {
  const Submissions& submissions = *canvas.submissions;
  window_ = submissions.view.frame;
  window_.top = static_cast<int16_t>(top);
  window_.bottom = static_cast<int16_t>(lesser<int32_t>(top + kRows, window_.bottom));
  auto* bits = reinterpret_cast<uint32_t*>(this + 1);
  fillPixels(reinterpret_cast<uint16_t*>(bits), extraBytes(window_) / sizeof(uint16_t), 0);

  Stencil stencil(canvas, path, window_, rows, bits);
  uint32_t number = 0;
  for (uint32_t offset = 0; offset < submissions.size(); offset += submissions.at(offset).size) {
    const Record& record = submissions.at(offset);
    if (record.kind == Record::kField) stencil.add(record.field());
    if (record.kind != Record::kPose || (record.pose().flags & Pose::kCastsShadow) == 0) continue;
    if (number >= known_) {
      const PixelRect reach = stencil.add(record.pose());
      if (known_ < kRemembered) reach_[known_++] = {reach.top, reach.bottom};
    } else if (greater(reach_[number].top, window_.top) < lesser(reach_[number].bottom, window_.bottom)) {
      stencil.add(record.pose());
    }
    ++number;
  }
}

}  // namespace midge::detail

#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/effects/shadow_mask.h"

#include "midge/raster/walker.h"

namespace midge::detail {
namespace {

/// A point after flattening, and where it came from.
struct FlatPoint {
  ClipPoint clip;
  int32_t travel;
};

struct FlatBox {
  ClipBox clip;
  int32_t leastTravel;
  int32_t mostTravel;
};

/// A LightPath in one object's units. Flattening each vertex, not the matrix, keeps the pose's precision.
class Flattener {
 public:
  Flattener(const LightPath& path, const View& view, int32_t exponent, int32_t sideExponent)
      : view_(view), level_(path.level) {
    const int32_t from[3] = {sideExponent, sideExponent, exponent};
    int32_t travelBits = path.travelAtZero.bits();
    unrolled<3>([&](int i)
                    MIDGE_INLINE_LAMBDA { travelBits = greater(travelBits, path.travelPer[i].bits() + 30 - from[i]); });
    travelBits += 2;
    int32_t bits[3];
    unrolled<3>(
        [&](int i) MIDGE_INLINE_LAMBDA { bits[i] = greater(30 - from[i], path.perTravel[i].bits() + travelBits) + 1; });
    const int32_t sideBits = greater(greater(bits[0], bits[1]), view.perspective ? bits[2] : exponentAbove(view.flatW));
    sideExponent_ = 30 - sideBits;
    exponent_ = 30 - (view.perspective ? sideBits : bits[2]);
    travelExponent_ = 30 - travelBits;
    travelAtZero_ = path.travelAtZero.times2To(travelExponent_);
    levelPerW_ = path.levelPerW.times2To(32 + travelExponent_ - exponent);
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      const int32_t to = i < 2 ? sideExponent_ : exponent_;
      travelPer_[i] = path.travelPer[i].times2To(32 + travelExponent_ - from[i]);
      perTravel_[i] = path.perTravel[i].times2To(32 + to - travelExponent_);
      drops_[i / 2] = lesser<int32_t>(from[i] - to, 31);
    });
  }

  MIDGE_INLINE FlatPoint point(int32_t x, int32_t y, int32_t w) const { return moved(x, y, w, travelAtZero_); }
  /// The travel up to which a point lies on the plane.
  MIDGE_INLINE int32_t levelAt(int32_t w) const {
    return lesser<int32_t>(level_.times2To(travelExponent_), kClipLimit) + highProduct(magnitude(w), levelPerW_);
  }

  FlatBox around(const ClipBox& box) const {
    return around(box.center, {{box.half[0], 0, 0}, {0, box.half[1], 0}, {0, 0, box.half[2]}});
  }
  FlatBox around(const Pose& pose, const uint16_t (&corner)[3], const uint16_t (&size)[3]) const {
    const int32_t half[3] = {(size[0] + 1) >> 1, (size[1] + 1) >> 1, (size[2] + 1) >> 1};
    int32_t center[3];
    int32_t edges[3][3];
    unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
      center[row] = pose.clip(row, corner[0] + half[0], corner[1] + half[1], corner[2] + half[2]);
      unrolled<3>([&](int axis) MIDGE_INLINE_LAMBDA { edges[axis][row] = pose.matrix[row][axis] * half[axis]; });
    });
    return around(center, edges);
  }

  /// From here on, gives results the most bits with which this box of its own fits, and scales the box to match.
  void fit(ClipBox& box) {
    const auto reach = [&box](int row) MIDGE_INLINE_LAMBDA { return magnitude(box.center[row]) + box.half[row]; };
    const auto gainFor = [](int32_t value, int32_t exponent) MIDGE_INLINE_LAMBDA {
      return within<int32_t>(30 - bitWidth(wrapping(value + (value >> 7))), 0,
                             greater<int32_t>(INT8_MAX - exponent, 0));
    };
    const int32_t divisor = view_.perspective ? reach(2) : view_.scaledFlat.times2To(sideExponent_);
    gains_[0] = gainFor(greater(greater(reach(0), reach(1)), divisor), sideExponent_);
    gains_[1] = view_.perspective ? gains_[0] : gainFor(reach(2), exponent_);
    sideExponent_ += gains_[0];
    exponent_ += gains_[1];
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      box.center[i] = shiftLeft(box.center[i], gains_[i / 2]);
      box.half[i] <<= gains_[i / 2];
    });
  }

  bool covers(const FlatBox& box, const PixelRect& window, PixelRect& pixels) const {
    return box.mostTravel > levelAt(0) &&
           coveredPixels(box.clip, view_.rangeAt(exponent_, sideExponent_), window, pixels);
  }
  void setUp(Projection& projection, const DepthRange& depths) const {
    Pose units;
    units.exponent = static_cast<int8_t>(exponent_);
    units.sideExponent = static_cast<int8_t>(sideExponent_);
    projection.set(units, view_, depths);
  }

 private:
  MIDGE_INLINE FlatPoint moved(int32_t x, int32_t y, int32_t w, int32_t travel) const {
    travel += highProduct(x, travelPer_[0]) + highProduct(y, travelPer_[1]) + highProduct(w, travelPer_[2]);
    const auto along = [&](int i, int32_t value) MIDGE_INLINE_LAMBDA {
      return shiftLeft((value >> drops_[i / 2]) + highProduct(travel, perTravel_[i]), gains_[i / 2]);
    };
    return {{along(0, x), along(1, y), along(2, w)}, travel};
  }

  MIDGE_NOINLINE FlatBox around(const int32_t (&center)[3], const int32_t (&edges)[3][3]) const {
    constexpr int32_t kRounding = 24;
    const FlatPoint middle = point(center[0], center[1], center[2]);
    FlatBox box{{{middle.clip.x, middle.clip.y, middle.clip.w},
                 {kRounding << gains_[0], kRounding << gains_[0], kRounding << gains_[1]}},
                middle.travel,
                middle.travel};
    for (const auto& edge : edges) {
      const FlatPoint flat = moved(edge[0], edge[1], edge[2], 0);
      box.clip.half[0] += magnitude(flat.clip.x);
      box.clip.half[1] += magnitude(flat.clip.y);
      box.clip.half[2] += magnitude(flat.clip.w);
      box.leastTravel -= magnitude(flat.travel);
      box.mostTravel += magnitude(flat.travel);
    }
    return box;
  }

  const View& view_;
  Factor level_;
  int32_t levelPerW_;
  int32_t travelPer_[3];
  int32_t travelAtZero_;
  int32_t perTravel_[3];
  int32_t drops_[2];  ///< For x and y, and for w; like `gains_`.
  int32_t gains_[2] = {};
  int32_t exponent_;
  int32_t sideExponent_;
  int32_t travelExponent_;
};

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
    Flattener flattener(path_, view_, pose.exponent, pose.sideExponent);
    FlatBox box = flattener.around(pose, {}, mesh.header().extent);
    flattener.fit(box.clip);
    PixelRect reach;
    if (!flattener.covers(box, view_.frame, reach)) return {};
    if (reach.top >= window_.bottom || reach.bottom <= window_.top) return reach;
    flattener.setUp(projection_, canvas_.depthRange);
    for (uint32_t i = 0, count = mesh.header().chunkCount; i < count; ++i) {
      PixelRect pixels;
      if (count > 1) box = flattener.around(pose, mesh.getChunk(i).corner, mesh.getChunk(i).size);
      if (count > 1 && !flattener.covers(box, window_, pixels)) continue;
      canvas_.view(mesh, i);
      addChunk(pose, flattener, box);
    }
    return reach;
  }

  MIDGE_NOINLINE void add(const PropField& field) {
    const PlacementSet& set = field.placements();
    const Flattener forField(path_, view_, field.exponent(), field.exponent());
    const auto reaches = [&](const ClipBox& from) {
      Flattener flattener = forField;
      FlatBox box = flattener.around(from);
      flattener.fit(box.clip);
      PixelRect pixels;
      return flattener.covers(box, window_, pixels);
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

  MIDGE_INLINE static FlatPoint flattened(const Pose& pose, const Flattener& flattener, const LatticePoint& p) {
    return flattener.point(pose.clip(0, p.x, p.y, p.z), pose.clip(1, p.x, p.y, p.z), pose.clip(2, p.x, p.y, p.z));
  }

  MIDGE_NOINLINE void project(const Pose& pose, const Flattener& flattener, const FlatBox& box) {
    const ChunkView chunk = canvas_.chunks.paint.chunk;
    const bool isCompact = projection_.isCompact(box.clip);
    const int32_t highestLevel = flattener.levelAt(kClipLimit);
    for (uint32_t i = 0; i < chunk.chunk().positionCount; ++i) {
      const LatticePoint p = chunk.latticePoint(i);
      const FlatPoint flat = flattened(pose, flattener, p);
      uint32_t code = isCompact ? 0 : projection_.outcode(flat.clip);
      if (isCompact) {
        const int32_t inverse = asSigned(Projection::reciprocal(wrapping(flat.clip.w)));
        points_[i] = {static_cast<int16_t>(highProduct(flat.clip.x, inverse)),
                      static_cast<int16_t>(highProduct(flat.clip.y, inverse))};
      } else if (code == 0) {
        projection_.project(flat.clip, points_[i]);
      }
      if (flat.travel <= highestLevel) {
        const int32_t level = flattener.levelAt(pose.clip(2, p.x, p.y, p.z));
        code |= (flat.travel <= level ? kOnOrBeyond : 0) | (flat.travel < -level ? kBeyond : 0);
      }
      codes_[i] = static_cast<uint8_t>(code);
    }
    for (uint32_t i = chunk.chunk().positionCount; i < chunk.chunk().vertexCount; ++i) {
      points_[i] = points_[chunk.positionOf(i)];
      codes_[i] = codes_[chunk.positionOf(i)];
    }
  }

  MIDGE_NOINLINE void addChunk(const Pose& pose, const Flattener& flattener, const FlatBox& box) {
    project(pose, flattener, box);
    const ChunkView& chunk = canvas_.chunks.paint.chunk;
    // The light and the eye are on one side of the plane, so what faces the light is a front face on the screen.
    const bool twoSided = isTwoSided(pose, chunk.chunk());
    const bool isMirrored = (pose.flags & Pose::kMirrored) != 0;
    castsFronts_ = twoSided || !isMirrored;
    castsBacks_ = twoSided || isMirrored;
    FaceReader face = chunk.faces();
    for (uint32_t left = chunk.chunk().faceCount; left != 0; --left) {
      face.advance();
      if (const uint32_t any = codes_[face.a] | codes_[face.b] | codes_[face.c]; MIDGE_UNLIKELY(any != 0)) {
        if ((codes_[face.a] & codes_[face.b] & codes_[face.c]) != 0) continue;
        if (any != kOnOrBeyond) {
          addCut(pose, flattener, {face.a, face.b, face.c});
          continue;
        }
      }
      addFacing(points_[face.a], points_[face.b], points_[face.c]);
    }
  }

  bool isTwoSided(const Pose& pose, const Chunk& chunk) const {
    return pose.mesh->twoSided() || (pose.mesh->subMesh(chunk.subMesh).flags & kSubMeshTwoSided) != 0 ||
           (pose.style != nullptr && (pose.style->traitsOf(pose, chunk, firstPart_) & Part::kTwoSided) != 0);
  }

  /// Cuts off what is beyond the plane, and then what is outside the view.
  MIDGE_COLD void addCut(const Pose& pose, const Flattener& flattener, const uint32_t (&vertices)[3]) {
    const ChunkView& chunk = canvas_.chunks.paint.chunk;
    FlatPoint corners[3];
    for (int i = 0; i < 3; ++i)
      corners[i] = flattened(pose, flattener, chunk.latticePoint(chunk.positionOf(vertices[i])));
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
    const uint32_t part = wrapping(greater<int32_t>(before.travel, 0));
    const uint32_t whole = part - wrapping(beyond.travel);
    const int32_t drop = greater<int32_t>(bitWidth(whole) - 16, 0);
    const int32_t shareQ16 = asSigned((part >> drop << 16) / (whole >> drop));
    const auto between = [shareQ16](int32_t from, int32_t to) {
      return from + static_cast<int32_t>(wideProduct(to - from, shareQ16) >> 16);
    };
    return {between(before.clip.x, beyond.clip.x), between(before.clip.y, beyond.clip.y),
            between(before.clip.w, beyond.clip.w)};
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
    ScreenPoint fan[3] = {};
    for (int i = 0; i < count; ++i) {
      fan[1] = fan[2];
      projection_.project(projection_.inside(polygon[i].point), fan[i == 0 ? 0 : 2]);
      if (i >= 2) addFacing(fan[0], fan[1], fan[2]);
    }
  }

  MIDGE_INLINE void addFacing(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c) {
    const auto area = doubleArea<int64_t>(a, b, c);
    if (area < 0 ? !castsFronts_ : !castsBacks_ || area == 0) return;
    const int32_t top = firstPixel(lesser(lesser(a.y, b.y), c.y));
    const int32_t bottom = firstPixel(greater(greater(a.y, b.y), c.y));
    if (greater(top, target_.top) < lesser(bottom, target_.bottom))
      area < 0 ? cover(a, b, c, top, bottom) : cover(b, a, c, top, bottom);
  }

  template <class Triangle>
  MIDGE_INLINE void traceAs(const PolygonHead& head, const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c) {
    Triangle triangle;  // The walker reads only its rows and positions.
    triangle.top = head.top;
    triangle.bottom = head.bottom;
    const ScreenPoint* const corners[3] = {&a, &b, &c};
    unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA {
      triangle.corners[i].x = corners[i]->x;
      triangle.corners[i].y = corners[i]->y;
    });
    trace(target_, triangle);
  }

  MIDGE_NOINLINE void cover(const ScreenPoint& a, const ScreenPoint& b, const ScreenPoint& c, int32_t top,
                            int32_t bottom) {
    const int32_t left = firstPixel(lesser(lesser(a.x, b.x), c.x));
    const int32_t right = firstPixel(greater(greater(a.x, b.x), c.x));
    const int32_t first = target_.left;
    if (greater(left, first) >= lesser(right, target_.right)) return;
    const bool isSmall = ((right - left) | (bottom - top)) < kSmallSpan && left >= first && right <= target_.right;
    top = greater(top, target_.top);
    bottom = lesser(bottom, target_.bottom);
    const PolygonHead head{0, 0, static_cast<int16_t>(top), static_cast<int16_t>(bottom)};
    isSmall ? traceAs<SmallTriangle>(head, a, b, c) : traceAs<WideTriangle>(head, a, b, c);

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
  bool castsFronts_ = false;
  bool castsBacks_ = false;
  ScreenPoint points_[kMaxChunkVertices];
  uint8_t codes_[kMaxChunkVertices];
  uint32_t firstPart_ = 0;  ///< Of the placement in hand.
};

}  // namespace

void ShadowMask::fill(Canvas& canvas, const LightPath& path, int32_t top, Row (&rows)[kRows]) {
  const Submissions& submissions = *canvas.submissions;
  window_ = submissions.view.frame;
  window_.top = static_cast<int16_t>(top);
  window_.bottom = static_cast<int16_t>(lesser<int32_t>(top + kRows, window_.bottom));
  auto* bits = reinterpret_cast<uint32_t*>(this + 1);
  __builtin_memset(bits, 0, extraBytes(window_));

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

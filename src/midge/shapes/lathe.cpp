#include <utility>

#include "midge/shapes/sweeps.h"

namespace midge {
namespace shapes {
namespace {

Vector2 placeOf(const ProfilePoint& point) { return {point.radius, point.y}; }

/// Its points differ from their neighbours, and run so that the solid is on their right.
class Profile {
 public:
  Status take(const ProfilePoint* points, size_t count) {
    if (count > kMaxCurvePoints) return {Error::kTooLarge};
    if (points == nullptr) return {Error::kBadOutline};
    MIDGE_TRY(points_.allocate(count));
    float widest = 0;
    for (const ProfilePoint* p = points; p != points + count; ++p) {
      if (!isFinite(Vector3(p->radius, p->y, p->v)) || !isFinite(p->normal)) return {Error::kNotFinite};
      if (p->radius < 0) return {Error::kBadSize};
      widest = p->radius > widest ? p->radius : widest;
      if (count_ == 0 || !(placeOf(*p) == placeOf(points_[count_ - 1]))) points_[count_++] = *p;
    }
    if (count_ < 2) return {Error::kBadOutline};
    if (widest == 0) return {Error::kBadSize};
    float area = 0;  // Between the profile and the axis.
    for (uint32_t i = 1; i < count_; ++i) {
      area += (points_[i - 1].radius + points_[i].radius) / widest * (points_[i - 1].y - points_[i].y);
      length_ += lengthOf(edge(i - 1));
    }
    // A flat profile faces up.
    if (area != 0 ? area < 0 : points_[0].radius > points_[count_ - 1].radius) {
      for (uint32_t i = 0; i < count_ / 2; ++i) std::swap(points_[i], points_[count_ - 1 - i]);
    }
    isSolid_ = area != 0;
    return {};
  }

  const ProfilePoint& top() const { return points_[0]; }
  const ProfilePoint& bottom() const { return points_[count_ - 1]; }
  bool isRing() const { return placeOf(top()) == placeOf(bottom()); }
  bool hasEnds() const { return isSolid_ && !isRing(); }

  /// Calls `visit(y, ring, isJoined)` for each circle, where `isJoined` says that faces link it to the one before.
  template <class Visit>
  void forEachRing(const Crease& crease, const Visit& visit) const {
    float travelled = 0;
    const auto visitAt = [&](const ProfilePoint& point, Vector2 own, Vector2 neighbour, bool isJoined) {
      // Across the axis, an edge meets its mirror image.
      Vector2 normal = crease.normalAt(own, point.radius == 0 ? Vector2(-own.x, own.y) : neighbour);
      if (!(point.normal == Vector2())) normal = directionOf(point.normal);
      visit(point.y, Ring{point.radius, point.v < 0 ? travelled / length_ : point.v, normal.x, normal.y}, isJoined);
    };
    const uint32_t last = count_ - 2;
    for (uint32_t i = 0; i <= last; ++i) {
      const ProfilePoint& from = points_[i];
      const ProfilePoint& to = points_[i + 1];
      const Vector2 own = normalOf(i);
      const Vector2 before = normalOf(i > 0 ? i - 1 : isRing() ? last : i);
      const bool shows = from.radius > 0 || to.radius > 0;
      const bool continues = i > 0 && from.radius > 0 && (!(from.normal == Vector2()) || crease.isSmooth(own, before));
      if (shows && !continues) visitAt(from, own, before, false);
      travelled += lengthOf(edge(i));
      if (shows) visitAt(to, own, normalOf(i < last ? i + 1 : isRing() ? 0 : i), true);
    }
  }

 private:
  Vector2 edge(uint32_t i) const { return placeOf(points_[i + 1]) - placeOf(points_[i]); }
  Vector2 normalOf(uint32_t i) const { return directionOf(Vector2(-edge(i).y, edge(i).x)); }

  Scratch<ProfilePoint> points_;
  uint32_t count_ = 0;
  float length_ = 0;
  bool isSolid_ = false;
};

}  // namespace

Status fillLathe(ShapeBuffer& shape, const ProfilePoint* points, size_t count, const LatheOptions& options) {
  Profile profile;
  MIDGE_TRY(profile.take(points, count));
  const Crease crease(options.creaseAngle);
  const uint32_t segments = clampCount(options.segments);
  const bool capsTop = options.caps && profile.hasEnds() && profile.top().radius > 0;
  const bool capsBottom = options.caps && profile.hasEnds() && profile.bottom().radius > 0;
  size_t rings = (capsTop ? 1 : 0) + (capsBottom ? 1 : 0);
  size_t fans = rings;
  profile.forEachRing(crease, [&](float, const Ring&, bool isJoined) {
    ++rings;
    fans += isJoined ? 2 : 0;
  });
  MIDGE_TRY(shape.allocate(rings * (segments + 1), fans * segments));
  MIDGE_TRY(shape.beginSweep(segments, {}, {options.uvRepeats.x, 0}, {0, options.uvRepeats.y}));
  if (capsTop) shape.cap(atHeight(profile.top().y), profile.top().radius, false);
  profile.forEachRing(crease, [&](float y, const Ring& ring, bool isJoined) {
    if (!isJoined) shape.endStrip();
    shape.ring(atHeight(y), ring);
  });
  if (capsBottom) shape.cap(atHeight(profile.bottom().y), profile.bottom().radius, true);
  return {};
}

}  // namespace shapes

Lathe::Lathe(const ProfilePoint* profile, size_t count, const LatheOptions& options)
    : Mesh(shapes::buildParametric(!options.caps,
                                   [&](auto& shape) { return shapes::fillLathe(shape, profile, count, options); })) {}

}  // namespace midge

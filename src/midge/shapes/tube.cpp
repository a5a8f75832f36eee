// Circles swept along a path. Parallel transport carries the frame, so a tube twists no more than its path needs.
#include "midge/math/arctangent.h"
#include "midge/shapes/sweeps.h"

namespace midge {
namespace shapes {
namespace {

/// A mitre widens a sharp joint by at most this much.
constexpr float kMaxMitre = 4;

struct Station {
  Frame frame;
  Ring ring;
};

/// Turns `from.seam` by the least rotation that takes `from.forward` to `forward`.
Vector3 transported(const Frame& from, const Vector3& forward) {
  const float alignment = 1 + dot(from.forward, forward);
  Vector3 seam = from.seam;
  if (alignment > 1e-4F) seam = seam - (from.forward + forward) * (dot(seam, forward) / alignment);
  return normalize(seam - forward * dot(seam, forward));
}

Vector3 firstSeam(const Vector3& forward, const Vector3& wish) {
  const auto across = [&](const Vector3& v) { return v - forward * dot(v, forward); };
  const Vector3 wished = across(directionOf(wish));
  if (dot(wished, wished) > 1e-6F) return normalize(wished);
  return normalize(across(__builtin_fabsf(forward.z) < 0.9F ? Vector3(0, 0, -1) : Vector3(0, -1, 0)));
}

/// A loop's last station repeats its first.
class Sweep {
 public:
  explicit Sweep(const TubeOptions& options) : options_(options) {}

  /// `pointAt(i, u)` also sets the texture coordinate `u`.
  template <class PointAt>
  Status take(size_t count, const PointAt& pointAt) {
    MIDGE_TRY(checkSizes({options_.radius}));
    if (count > kMaxCurvePoints) return {Error::kTooLarge};
    MIDGE_TRY(stations_.allocate(count + 1));
    for (uint32_t i = 0; i < count; ++i) {
      float u = 0;
      const PathPoint point = pointAt(i, u);
      if (!isFinite(point.position) || !isFinite(point.tangent) || !isFinite(point.scale)) return {Error::kNotFinite};
      if (point.scale < 0) return {Error::kBadSize};
      const Vector3 forward = directionOf(point.tangent);
      if (count_ > 0 && forward == Vector3() && point.position == center(count_ - 1)) continue;
      stations_[count_++] = {{point.position, forward, {}}, {options_.radius * point.scale, u}};
    }
    if (options_.closed && count_ > 0) {
      if (stations_[count_ - 1].frame.forward == Vector3() && center(count_ - 1) == center(0)) --count_;
      if (count_ < 3) return {Error::kBadOutline};
      stations_[count_] = stations_[0];
      stations_[count_++].ring.along = 1;
    }
    return {count_ < 2 ? Error::kBadOutline : Error::kNone};
  }

  void spaceTextureByLength() {
    for (uint32_t i = 1; i < count_; ++i) {
      stations_[i].ring.along = stations_[i - 1].ring.along + lengthOf(center(i) - center(i - 1));
    }
    const float whole = stations_[count_ - 1].ring.along;
    for (uint32_t i = 1; i < count_ && whole > 0; ++i) stations_[i].ring.along /= whole;
  }

  Status fill(ShapeBuffer& shape) {
    const uint32_t sides = clampCount(options_.sides);
    const uint32_t last = count_ - 1;
    const uint32_t caps = options_.caps && !options_.closed ? 2 : 0;
    const Vector2 repeats = options_.uvRepeats;
    MIDGE_TRY(shape.allocate(size_t{count_ + caps} * (sides + 1), size_t{2 * last + caps} * sides));
    MIDGE_TRY(shape.beginSweep(sides, {0, repeats.y}, {0, -repeats.y}, {repeats.x, 0}));
    for (uint32_t i = 0; i <= last; ++i) orient(i);
    if (options_.closed) spreadTwist();
    const auto cap = [&](const Station& end, bool facesForward) {
      if (caps > 0 && end.ring.radius > 0) shape.cap(end.frame, end.ring.radius, facesForward);
    };
    cap(stations_[0], false);
    for (uint32_t i = 0; i <= last; ++i) shape.ring(stations_[i].frame, stations_[i].ring);
    cap(stations_[last], true);
    return {};
  }

 private:
  const Vector3& center(uint32_t i) const { return stations_[i].frame.center; }

  void orient(uint32_t i) {
    const uint32_t last = count_ - 1;
    const Station& before = stations_[i > 0 ? i - 1 : options_.closed ? last - 1 : i];
    const Station& after = stations_[i < last ? i + 1 : options_.closed ? 1 : i];
    Station& station = stations_[i];
    Frame& frame = station.frame;
    Frame previous = before.frame;
    if (frame.forward == Vector3()) {
      const Vector3 in = directionOf(frame.center - before.frame.center);
      const Vector3 out = directionOf(after.frame.center - frame.center);
      frame.forward = length(in + out) > 1e-3F ? normalize(in + out) : in == Vector3() ? Vector3(0, 1, 0) : in;
      if (in != Vector3() && out != Vector3() && dot(in, out) > -0.999999F) {
        const float cosine = dot(in, frame.forward);
        const float widening = (cosine > 1 / kMaxMitre ? 1 / cosine : kMaxMitre) - 1;
        if (widening > 0) station.ring.mitre = normalize(out - in) * __builtin_sqrtf(widening);
      }
      // By way of the straight segment, so that its sides are parallel.
      if (i > 0 && in != Vector3()) previous = {{}, in, transported(previous, in)};
    }
    frame.seam = i > 0 ? transported(previous, frame.forward) : firstSeam(frame.forward, options_.seam);
    if (after.ring.radius != before.ring.radius) {
      station.ring.outward = lengthOf(after.frame.center - before.frame.center);
      station.ring.backward = after.ring.radius - before.ring.radius;
    }
  }

  /// A loop's frame comes back turned. Spreading that turn along the loop makes its ends meet.
  void spreadTwist() {
    const Frame& start = stations_[0].frame;
    Frame& end = stations_[count_ - 1].frame;
    const float twist = 360 * arctangentTurns(dot(start.seam, cross(end.seam, end.forward)), dot(start.seam, end.seam));
    for (uint32_t i = 1; i + 1 < count_; ++i) {
      Frame& frame = stations_[i].frame;
      const auto [sine, cosine] = sinCosDegrees(twist * stations_[i].ring.along);
      frame.seam = frame.seam * cosine + cross(frame.seam, frame.forward) * sine;
    }
    end = start;
  }

  const TubeOptions& options_;
  Scratch<Station> stations_;
  uint32_t count_ = 0;
};

bool isTwoSided(const TubeOptions& options) { return !options.caps && !options.closed; }

template <class Point>
EncodedMesh sweepThrough(const Point* path, size_t count, const TubeOptions& options) {
  return buildParametric(isTwoSided(options), [&](ShapeBuffer& shape) -> Status {
    Sweep sweep(options);
    MIDGE_TRY(sweep.take(path != nullptr ? count : 0, [path](uint32_t i, float& /*u*/) { return PathPoint(path[i]); }));
    sweep.spaceTextureByLength();
    return sweep.fill(shape);
  });
}

}  // namespace

Status fillTube(ShapeBuffer& shape, detail::FunctionView<PathPoint, float> pathAt, uint32_t segments,
                const TubeOptions& options) {
  Sweep sweep(options);
  MIDGE_TRY(sweep.take(segments + (options.closed ? 0 : 1),
                       [&](uint32_t i, float& u) { return pathAt(u = fraction(i, segments)); }));
  return sweep.fill(shape);
}

}  // namespace shapes

Tube::Tube(const Vector3* path, size_t count, const TubeOptions& options)
    : Mesh(shapes::sweepThrough(path, count, options)) {}

Tube::Tube(const PathPoint* path, size_t count, const TubeOptions& options)
    : Mesh(shapes::sweepThrough(path, count, options)) {}

EncodedMesh Tube::sweep(detail::FunctionView<PathPoint, float> pathAt, int segments, const TubeOptions& options) {
  return shapes::buildParametric(shapes::isTwoSided(options), [&](auto& shape) {
    return shapes::fillTube(shape, pathAt, shapes::clampCount(segments, 1, kMaxCurvePoints - 1), options);
  });
}

}  // namespace midge

#include "bake/gatherer.h"

#include <algorithm>
#include <cmath>

#include "midge/math/trig.h"

namespace midge::host {
namespace {

/// The sine of the angle from a directional lamp's middle to its rim, which softens far shadows.
constexpr float kSunRadius = 0.02F;
constexpr double kGoldenStep = 0.6180339887498949;

float fractionOf(double value) { return static_cast<float>(value - std::floor(value)); }

/// Point `index` of `count` that are spread evenly over the unit square, which is shifted by `shift` and wraps.
Vector2 spread(uint32_t index, uint32_t count, Vector2 shift) {
  return {(static_cast<float>(index) + shift.x) / static_cast<float>(count), fractionOf(index * kGoldenStep + shift.y)};
}

/// The direction around `axis` at an angle whose sine is given.
Vector3 leaning(const Vector3& axis, float sine, float turns) {
  const Vector3 side = normalize(cross(std::abs(axis.y) < 0.7F ? Vector3(0, 1, 0) : Vector3(1, 0, 0), axis));
  const SinCos around = sinCosDegrees(360 * turns);
  return (side * around.cosine + cross(axis, side) * around.sine) * sine +
         axis * std::sqrt(std::max(1 - sine * sine, 0.0F));
}

/// Even points of the square give directions as dense as the cosine to the normal.
Vector3 scattered(const Vector3& normal, Vector2 point) { return leaning(normal, std::sqrt(point.x), point.y); }

}  // namespace

/// The rays of one call of `gather`.
class LightGatherer::Paths {
 public:
  Paths(const LightGatherer& owner, uint32_t seed, uint64_t& rays)
      : owner_(owner), tracer_(owner.tracer_), lights_(owner.lights_), state_(seed), rays_(rays) {}

  Vector2 randomPoint() { return {random(), random()}; }
  Vector3 lifted(const Vector3& point, const Vector3& normal) const { return point + normal * tracer_.clearance(); }

  /// Under a roof of one-sided faces there are backs above too, but not all around.
  bool isBuried(const SurfacePoint& point) {
    for (const float turns : {-1.0F, 0.05F, 0.3F, 0.55F, 0.8F}) {
      const auto hit =
          nearest(lifted(point.position, point.faceNormal), leaning(point.faceNormal, turns < 0 ? 0 : 0.9999F, turns));
      if (!hit || !hit->isBack) return false;
    }
    return true;
  }

  Vector3 fromLamp(size_t index, const Vector3& origin, const Vector3& normal, Vector2 onDisc) {
    const Lamp& lamp = lights_.lamps[index];
    const bool isFar = lamp.kind == Lamp::Kind::kDirectional;
    const float distance = isFar ? INFINITY : length(lamp.position - origin);
    Vector3 toLamp = normalize(isFar ? -lamp.direction : lamp.position - origin);
    float strength = lamp.strength * dot(normal, toLamp);
    if (strength <= 0 || (!isFar && distance >= lamp.range)) return {};
    if (isFar) {
      toLamp = leaning(toLamp, kSunRadius * std::sqrt(onDisc.x), onDisc.y);
    } else {
      const float left = 1 - distance / lamp.range * (distance / lamp.range);
      strength *= left * left;
    }
    if (lamp.kind == Lamp::Kind::kSpot) {
      const auto [inner, outer] = owner_.coneCosines_[index];
      const float cosine = -dot(toLamp, normalize(lamp.direction));
      if (cosine <= outer) return {};
      if (cosine < inner) strength *= (cosine - outer) / (inner - outer);
    }
    ++rays_;
    const float clear = std::max(distance - tracer_.clearance(), 0.0F);
    return tracer_.isBlocked(origin, toLamp, clear, isFar && owner_.indoorReach_) ? Vector3()
                                                                                  : lightOf(lamp.color, strength);
  }

  /// What comes along one direction that was chosen by its cosine: sky, glow, and light that has bounced once.
  Vector3 along(const Vector3& origin, const Vector3& direction, float cosine) {
    const auto hit = nearest(origin, direction);
    Vector3 light = skyPast(hit, direction);
    if (!hit || hit->isBack) return light;
    if (const Vector3& glow = tracer_.emission(hit->triangle); glow != Vector3()) {
      return light + glow * shareOfGlow(glow, cosine, -dot(hit->normal, direction), hit->distance);
    }
    if (!owner_.bounce_) return light;
    const Vector3* p = tracer_.corners(hit->triangle);
    const Vector3 there = lifted(blended(p[0], p[1], p[2], hit->weights), hit->normal);
    Vector3 arriving = fromEmitter(there, hit->normal, randomPoint());
    for (size_t i = 0; i < lights_.lamps.size(); ++i) arriving += fromLamp(i, there, hit->normal, {});
    // Indoors the far walls stand for the sky already.
    if (!owner_.indoorReach_) {
      const Vector3 onward = scattered(hit->normal, randomPoint());
      ++rays_;
      if (!tracer_.isBlocked(there, onward, INFINITY)) arriving += skyPast(std::nullopt, onward);
    }
    return light + arriving * tracer_.albedo(*hit);
  }

  /// What comes from one point of the glowing surfaces, which is chosen by their power.
  Vector3 fromEmitter(const Vector3& origin, const Vector3& normal, Vector2 choice) {
    const std::vector<float>& sums = owner_.powerUpTo_;
    if (sums.empty()) return {};
    const float wanted = choice.x * sums.back();
    const size_t at = std::lower_bound(sums.begin(), sums.end() - 1, wanted) - sums.begin();
    const float start = at > 0 ? sums[at - 1] : 0;
    const float across = std::sqrt(std::clamp((wanted - start) / (sums[at] - start), 0.0F, 1.0F));
    const uint32_t triangle = owner_.emitters_[at];
    const Vector3* p = tracer_.corners(triangle);
    const Vector3 way = blended(p[0], p[1], p[2], Vector2(choice.y, 1 - choice.y) * across) - origin;
    const Vector3 direction = normalize(way);
    float facing = -dot(tracer_.frontNormal(triangle), direction);
    if (tracer_.isTwoSided(triangle)) facing = std::abs(facing);
    const float cosine = dot(normal, direction);
    if (cosine <= 0 || facing <= 0) return {};
    ++rays_;
    if (tracer_.isBlocked(origin, direction, length(way) * 0.999F)) return {};
    const Vector3& glow = tracer_.emission(triangle);
    return glow * shareOfGlow(glow, cosine, facing, length(way));
  }

 private:
  float random() {
    uint32_t bits = state_ += 0x9E37'79B9U;
    bits = (bits ^ bits >> 16) * 0x7FEB'352DU;
    bits = (bits ^ bits >> 15) * 0x846C'A68BU;
    return static_cast<float>(bits >> 8) * 0x1p-24F;
  }
  std::optional<Tracer::Hit> nearest(const Vector3& origin, const Vector3& direction) {
    ++rays_;
    return tracer_.nearest(origin, direction);
  }
  Vector3 skyPast(const std::optional<Tracer::Hit>& hit, const Vector3& direction) const {
    const Vector3& sky = direction.y > 0 ? lights_.sky : lights_.ground;
    if (!hit) return sky;
    return owner_.indoorReach_ ? sky * std::min(hit->distance / *owner_.indoorReach_, 1.0F) : Vector3();
  }
  /// A glow is found both ways, by direction and by area. Veach's balance heuristic weighs the two alike.
  float shareOfGlow(const Vector3& glow, float cosine, float facing, float distance) const {
    const float byDirection = cosine * facing / kPi;
    const float byArea = largest(glow) * distance * distance / owner_.powerUpTo_.back();
    return byDirection > 0 ? byDirection / (byDirection + byArea) : 0;
  }

  const LightGatherer& owner_;
  const Tracer& tracer_;
  const BakeLights& lights_;
  uint32_t state_;
  uint64_t& rays_;
};

LightGatherer::LightGatherer(const Tracer& tracer, const BakeLights& lights, std::optional<float> indoorReach,
                             bool bounce)
    : tracer_(tracer), lights_(lights), indoorReach_(indoorReach), bounce_(bounce) {
  for (const Lamp& lamp : lights.lamps) {
    coneCosines_.emplace_back(sinCosDegrees(lamp.innerAngle).cosine, sinCosDegrees(lamp.outerAngle).cosine);
  }
  double power = 0;
  for (uint32_t i = 0; i < tracer.triangleCount(); ++i) {
    const Vector3* p = tracer.corners(i);
    const float own = largest(tracer.emission(i)) * length(cross(p[1] - p[0], p[2] - p[0])) / 2;
    if (!(own > 0)) continue;
    emitters_.push_back(i);
    powerUpTo_.push_back(static_cast<float>(power += own));
  }
}

Gathered LightGatherer::gather(const std::vector<SurfacePoint>& points, uint32_t samples, uint32_t seed,
                               uint64_t& rays) const {
  Paths paths(*this, seed * 0x2545'F491U, rays);
  std::vector<const SurfacePoint*> open;
  for (const SurfacePoint& point : points) {
    if (!paths.isBuried(point)) open.push_back(&point);
  }
  const auto count = static_cast<uint32_t>(open.size());
  if (count == 0) return {};
  Gathered sum;
  const Vector2 shift = paths.randomPoint();
  for (uint32_t i = 0; i < count; ++i) {
    const Vector3 origin = paths.lifted(open[i]->rounded, open[i]->faceNormal);
    // Stepping by a prime keeps the place on the sun's disc apart from the place in the texel.
    const Vector2 onDisc = spread(i * 7 % count, count, {0.5F, 0});
    for (size_t lamp = 0; lamp < lights_.lamps.size(); ++lamp)
      sum.direct += paths.fromLamp(lamp, origin, open[i]->normal, onDisc);
  }
  for (uint32_t i = 0; i < samples; ++i) {
    const SurfacePoint& point = *open[i % count];
    const Vector3 origin = paths.lifted(point.rounded, point.faceNormal);
    Vector3 direction = scattered(point.normal, spread(i, samples, shift));
    // What would go into the face is turned back out of it.
    direction = direction - point.faceNormal * (2 * std::min(dot(direction, point.faceNormal), 0.0F));
    sum.indirect += paths.along(origin, direction, dot(direction, point.normal));
    sum.indirect += paths.fromEmitter(origin, point.normal, spread(i, samples, shift));
  }
  return {sum.direct * (1.0F / static_cast<float>(count)), sum.indirect * (1.0F / static_cast<float>(samples)), true};
}

std::optional<float> reachIfIndoors(const Tracer& tracer, const std::vector<Vector3>& eyes) {
  constexpr uint32_t kRays = 1024;
  for (const Vector3& eye : eyes) {
    std::vector<float> distances;
    bool seesSky = false;
    for (uint32_t i = 0; i < kRays && !seesSky; ++i) {
      const Vector2 point = spread(i / 2, kRays / 2, {0.5F, 0});
      const auto hit =
          tracer.nearest(eye, leaning({0, i % 2 == 0 ? 1.0F : -1.0F, 0}, std::sqrt(1 - point.x * point.x), point.y));
      seesSky = !hit;
      if (hit && !hit->isBack) distances.push_back(hit->distance);
    }
    // An eye that sees mostly backs is inside a solid, not a room.
    if (seesSky || distances.size() < kRays / 2) continue;
    std::sort(distances.begin(), distances.end());
    return std::max(distances[distances.size() / 2] * 0.75F, tracer.clearance());
  }
  return std::nullopt;
}

}  // namespace midge::host

// Seeded numbers, of which a share is at or past the ends of every range.
#pragma once

#include <climits>
#include <cmath>
#include <limits>
#include <vector>

#include "midge/math/transform.h"
#include "render/stage.h"

namespace midge::test {

/// Most extremes are refused at once, so each seed also has a unit and a middle of its own: a whole scene that is tiny,
/// huge or far away gets much further in.
class Dice : public Random {
 public:
  explicit Dice(uint32_t seed) : Random(seed), tameness_(pick({6, 20, 20, 60, 60, 300})) {
    if (chance(3)) unit_ = std::ldexp(1.0F, below(2) == 0 ? below(61) - 30 : below(201) - 100);
    if (chance(6)) middle_ = within(std::ldexp(unit_, below(27)));
  }

  template <class T>
  T pick(std::initializer_list<T> choices) {
    return choices.begin()[below(static_cast<int>(choices.size()))];
  }
  /// One of an enumeration, up to `last`.
  template <class Enum>
  Enum upTo(Enum last) {
    return static_cast<Enum>(below(static_cast<int>(last) + 1));
  }
  uint8_t byte() { return chance(4) ? pick<uint8_t>({0, 1, 128, 255}) : static_cast<uint8_t>(below(256)); }
  Color anyColor() { return {byte(), byte(), byte()}; }
  bool isWild() { return chance(tameness_); }

  // Each of these is usually within its arguments.
  float number(float low, float high) {
    const float usual = between(low, high);
    return isWild() ? extreme(usual, low, high) : usual;
  }
  int integer(int low, int high) {
    if (!isWild()) return low + below(high - low + 1);
    return chance(2) ? pick({INT_MIN, INT_MIN + 1, INT_MAX, -1, 0, low - 1, high + 1})
                     : pick({-1, 1}) * ((1 << below(31)) - below(2));
  }
  /// The same, but never so large that using it is slow.
  int count(int low, int high) { return std::min(integer(low, high), 4 * high); }
  Vector3 vector(float reach) { return {number(-reach, reach), number(-reach, reach), number(-reach, reach)}; }
  Vector2 pair(float low, float high) { return {number(low, high), number(low, high)}; }
  float angle() { return chance(3) ? static_cast<float>(90 * below(4)) : number(-360, 360); }
  Quaternion rotation() {
    if (!isWild()) return chance(3) ? Quaternion() : Quaternion::fromEuler(angle(), angle(), angle());
    const float size = extreme(1, 0, 1);
    const Vector3 axis = vector(1) * size;
    return {axis.x, axis.y, axis.z, number(-1, 1) * size};
  }

  // These are in the seed's own units.
  float unit() const { return unit_; }
  float length(float low, float high) { return number(low * unit_, high * unit_); }
  /// Whole numbers put things exactly on each other, and on the eye.
  Vector3 offset(float reach) {
    const Vector3 v = vector(reach);
    return (chance(3) ? Vector3(std::round(v.x), std::round(v.y), std::round(v.z)) : v) * unit_;
  }
  Vector3 place(float reach) { return middle_ + offset(reach); }
  Vector3 scale() { return (chance(2) ? Vector3(1, 1, 1) * number(0.2F, 2) : vector(3)); }
  Transform transform() {
    if (chance(3)) return {{vector(1), vector(1), vector(1)}, offset(2)};
    return {Matrix3::fromRotation(rotation()).scaled(scale()), offset(2)};
  }

  template <class Make>
  auto list(int size, const Make& make) {
    std::vector<decltype(make())> items;
    items.reserve(size);  // Exactly, so that AddressSanitizer sees a read past the end.
    for (int i = 0; i < size; ++i) items.push_back(make());
    return items;
  }

 private:
  float extreme(float usual, float low, float high) {
    using Limits = std::numeric_limits<float>;
    const float sign = chance(4) ? -1 : 1;
    switch (below(6)) {
      case 0:
        return sign * pick({0.0F, Limits::denorm_min(), Limits::min(), Limits::max(), Limits::infinity(), NAN});
      case 1:
        return pick({0.0F, low, high, -usual});
      case 2:
        return sign * std::ldexp(between(1, 2), below(277) - 149);
      default:
        return std::ldexp(usual, below(65) - 32);
    }
  }

  int tameness_;
  float unit_ = 1;
  Vector3 middle_;
};

}  // namespace midge::test

#include "midge/base/tuned.h"

#include "midge/animation/block_transform.h"

#include "midge/math/lanes.h"

namespace midge::detail {
namespace {

/// Far past a float's range. Zero has the least, so that it gives way to any other value in a sum.
constexpr int32_t kMostExponent = 1000;

/// For numbers below 2^30 either way.
template <int kCount>
MIDGE_INLINE void normalize(Block<kCount>& block) {
  uint32_t bits = 0;
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { bits |= wrapping(magnitude(block.numbers[i])); });
  const int32_t gain = 30 - bitWidth(bits | 1U);
  unrolled<kCount>([&](int i) MIDGE_INLINE_LAMBDA { block.numbers[i] = shiftLeft(block.numbers[i], gain); });
  block.exponent = bits != 0 ? block.exponent - gain : -kMostExponent;
}

/// Sets `count` numbers from as many floats, and gives their exponent.
MIDGE_NOINLINE int32_t split(const void* floats, int count, int32_t* numbers) {
  const auto wordAt = [floats](int index) MIDGE_INLINE_LAMBDA {
    uint32_t word;
    __builtin_memcpy(&word, static_cast<const float*>(floats) + index, sizeof word);
    return word;
  };
  uint32_t most = 0;
  for (int i = 0; i < count; ++i) most = greater<uint32_t>(most, wordAt(i) << 1);
  most >>= 24;
  for (int i = 0; i < count; ++i) {
    const uint32_t bits = wordAt(i);
    const int32_t size = asSigned((bits << 8 | 1U << 31) >> 2 >> lesser<uint32_t>(most - (bits << 1 >> 24), 31));
    numbers[i] = bits << 1 == 0 ? 0 : asSigned(bits) < 0 ? -size : size;
  }
  return most != 0 ? asSigned(most) - 156 : -kMostExponent;
}

template <class Floats>
MIDGE_INLINE Block<sizeof(Floats) / 4> blockOf(const Floats& floats) {
  Block<sizeof(Floats) / 4> block;
  block.exponent = split(&floats, sizeof floats / 4, block.numbers);
  return block;
}

/// The result's exponent is the sum of the two, and 32.
MIDGE_NOINLINE void multiply(const int32_t* matrix, const int32_t* columns, int count, int32_t* result) {
  for (int i = 0; i < count; ++i, columns += 3, result += 3) {
    const int32_t x = columns[0];
    const int32_t y = columns[1];
    const int32_t z = columns[2];
    unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
      result[row] = highProduct(matrix[row], x) + highProduct(matrix[3 + row], y) + highProduct(matrix[6 + row], z);
    });
  }
}

MIDGE_NOINLINE Vector3 vectorOf(const int32_t* numbers, int32_t exponent) {
  if (exponent < -126) return {};
  return Vector3(static_cast<float>(numbers[0]), static_cast<float>(numbers[1]), static_cast<float>(numbers[2])) *
         powerOfTwo(lesser<int32_t>(exponent, 127));
}

}  // namespace

BlockVector operator+(const BlockVector& a, const BlockVector& b) {
  BlockVector sum;
  sum.exponent = greater(a.exponent, b.exponent) + 2;
  unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { sum.numbers[i] = a.at(i, sum.exponent) + b.at(i, sum.exponent); });
  normalize(sum);
  return sum;
}

Vector3 toVector(const BlockVector& vector) { return vectorOf(vector.numbers, vector.exponent); }

BlockTransform BlockTransform::from(const Transform& transform) {
  return {blockOf(transform.linear), blockOf(transform.translation)};
}

BlockTransform BlockTransform::from(const NodePose& pose) {
  const Block<4> quaternion = blockOf(pose.rotation);
  const auto [x, y, z, w] = quaternion.numbers;
  const int32_t xx = highProduct(x, x);
  const int32_t yy = highProduct(y, y);
  const int32_t zz = highProduct(z, z);
  const int32_t ww = highProduct(w, w);
  const int32_t xy = 2 * highProduct(x, y);
  const int32_t xz = 2 * highProduct(x, z);
  const int32_t yz = 2 * highProduct(y, z);
  const int32_t xw = 2 * highProduct(x, w);
  const int32_t yw = 2 * highProduct(y, w);
  const int32_t zw = 2 * highProduct(z, w);
  // The rotation, times the quaternion's squared length.
  BlockTransform result{
      {{ww + xx - yy - zz, xy + zw, xz - yw, xy - zw, ww - xx + yy - zz, yz + xw, xz + yw, yz - xw, ww - xx - yy + zz},
       0},
      blockOf(pose.position)};
  const Block<1> undo = blockOf(1 / static_cast<float>((xx + yy + zz + ww) | 1));
  const BlockVector scale = blockOf(pose.scale);
  unrolled<3>([&](int column) MIDGE_INLINE_LAMBDA {
    const int32_t factor = 8 * highProduct(scale.numbers[column], undo.numbers[0]);
    int32_t* entries = &result.linear.numbers[3 * column];
    unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA { entries[row] = highProduct(entries[row], factor); });
  });
  result.linear.exponent = scale.exponent + undo.exponent + 61;
  normalize(result.linear);
  return result;
}

Transform BlockTransform::toTransform() const {
  const int32_t* m = linear.numbers;
  return {{vectorOf(m, linear.exponent), vectorOf(m + 3, linear.exponent), vectorOf(m + 6, linear.exponent)},
          toVector(translation)};
}

BlockTransform operator*(const BlockTransform& a, const BlockTransform& b) {
  BlockTransform result;
  multiply(a.linear.numbers, b.linear.numbers, 3, result.linear.numbers);
  result.linear.exponent = within<int32_t>(a.linear.exponent + b.linear.exponent + 32, -kMostExponent, kMostExponent);
  normalize(result.linear);
  multiply(a.linear.numbers, b.translation.numbers, 1, result.translation.numbers);
  result.translation.exponent = a.linear.exponent + b.translation.exponent + 32;
  result.translation = result.translation + a.translation;
  return result;
}

}  // namespace midge::detail

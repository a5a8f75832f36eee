#include "midge/base/tuned.h"

#include "midge/streams/fixed_reader.h"

#include <limits>

namespace midge::detail {
namespace {

template <class T>
MIDGE_INLINE void readAs(const uint8_t* at, uint32_t count, int32_t bits, int32_t (&out)[3]) {
  constexpr int32_t kOne = std::numeric_limits<T>::max();
  // The value moves to the top of 30 bits, so that the product is it over kOne in Q28.
  constexpr int32_t kShift = 30 - bitWidth(kOne);
  constexpr auto kUnit = static_cast<int32_t>((int64_t{1} << (60 - kShift)) / kOne + 1);
  const int32_t dropped = lesser<int32_t>(FixedReader::kMostNormalizedBits - bits, 31);
  for (uint32_t i = 0; i < 3; ++i) {
    const int32_t value = i < count ? greater<int32_t>(reinterpret_cast<const T*>(at)[i], -kOne) : 0;
    out[i] = ((highProduct(shiftLeft(value, kShift), kUnit) >> dropped) + 1) >> 1;
  }
}

}  // namespace

void FixedReader::readNormalized(const uint8_t* at, int32_t bits, int32_t (&out)[3]) const {
  if (type_ == ComponentType::kUnorm8) return readAs<uint8_t>(at, components_, bits, out);
  if (type_ == ComponentType::kSnorm8) return readAs<int8_t>(at, components_, bits, out);
  if (type_ == ComponentType::kUnorm16) return readAs<uint16_t>(at, components_, bits, out);
  readAs<int16_t>(at, components_, bits, out);
}

Color FixedReader::color(uint32_t vertex) const {
  const uint8_t* at = first_ + size_t{vertex} * stride_;
  if (type_ == ComponentType::kUnorm8 && components_ >= 3) return {at[0], at[1], at[2]};
  int32_t rgb[3];
  read(vertex, 16, rgb);
  for (int32_t& channel : rgb) channel = (within<int32_t>(channel, 0, 0x1'0000) * 255 + 0x8000) >> 16;
  return Color::rgb(rgb[0], rgb[1], rgb[2]);
}

void FixedReader::normalized(uint32_t vertex, int32_t (&out)[3]) const {
  const Vector3 given = StreamData::decode({nullptr, type_, 3}, first_ + size_t{vertex} * stride_).xyz();
  const float longest = largest(absolute(given));
  const Vector3 unit = longest > 1e-37F ? normalize(given * (1 / longest)) : Vector3();
  for (int axis = 0; axis < 3; ++axis) out[axis] = fromFloat(bitsOf(unit[axis]), 14);
}

}  // namespace midge::detail

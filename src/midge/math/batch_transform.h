#pragma once

#include <cstddef>

#include "midge/math/transform.h"

namespace midge {

/// `to[i] = transform * from[i]`, with the same bits, in vector instructions where the CPU has them. `to` may be
/// `from`.
void transformPoints(const Transform& transform, const Vector3* from, Vector3* to, size_t count);

}  // namespace midge

// Points stay interleaved. A block of four has three vectors of results, (x y z x) (y z x y) (z x y z), and each has
// the matrix's rows in that order, so nothing is shuffled on the way out. AVX takes two blocks side by side.
#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/math/batch_transform.h"

#include "midge/math/lanes.h"

#if MIDGE_LANES > 1 && defined(__SSE2__)
#define MIDGE_HAS_AVX_BLOCKS
#include <immintrin.h>
#endif

namespace midge {
namespace {

#if MIDGE_LANES > 1

constexpr int kBlockFloats = 12;

// Vectors go by reference, because code that is not compiled for AVX cannot pass its registers.
using Four = float __attribute__((vector_size(16)));

/// Two lanes of `low`, then two of `high`, in each block.
template <int kA, int kB, int kC, int kD>
void pick(const Four& low, const Four& high, Four& lanes) {
  lanes = Four{low[kA], low[kB], high[kC], high[kD]};
}
void load(const float* from, Four& lanes) { __builtin_memcpy(&lanes, from, sizeof lanes); }
void store(const Four& lanes, float* to) { __builtin_memcpy(to, &lanes, sizeof lanes); }

#ifdef MIDGE_HAS_AVX_BLOCKS
using Eight = float __attribute__((vector_size(32)));

template <int kA, int kB, int kC, int kD>
__attribute__((target("avx"))) void pick(const Eight& low, const Eight& high, Eight& lanes) {
  lanes = _mm256_shuffle_ps(low, high, _MM_SHUFFLE(kD, kC, kB, kA));
}
__attribute__((target("avx"))) void load(const float* from, Eight& lanes) {
  lanes = _mm256_loadu2_m128(from + kBlockFloats, from);
}
__attribute__((target("avx"))) void store(const Eight& lanes, float* to) {
  _mm256_storeu2_m128(to + kBlockFloats, to, lanes);
}
#endif

template <class Floats, int kResult>
struct Rows {
  Floats columns[4];

  explicit Rows(const Transform& t) {
    const Vector3 sources[] = {t.linear.x, t.linear.y, t.linear.z, t.translation};
    detail::unrolled<4>([&](int i) {
      const Vector3& v = sources[i];
      const float a = v[kResult];
      const float b = v[(kResult + 1) % 3];
      const float c = v[(kResult + 2) % 3];
      if constexpr (sizeof(Floats) == sizeof(Four)) {
        columns[i] = Floats{a, b, c, a};
      } else {
        columns[i] = Floats{a, b, c, a, a, b, c, a};
      }
    });
  }

  void apply(const Floats& x, const Floats& y, const Floats& z, float* to) const {
    store(columns[0] * x + columns[1] * y + columns[2] * z + columns[3], to);
  }
};

/// Returns how many points it has done.
template <class Floats>
size_t transformBlocks(const Transform& transform, const Vector3* from, Vector3* to, size_t count) {
  constexpr size_t kPoints = sizeof(Floats) / 4;
  const Rows<Floats, 0> first(transform);
  const Rows<Floats, 1> second(transform);
  const Rows<Floats, 2> third(transform);
  const size_t done = count / kPoints * kPoints;
  for (size_t i = 0; i < done; i += kPoints) {
    Floats a, b, c, mixed, x, y, z;
    load(&from[i].x, a);      // x0 y0 z0 x1
    load(&from[i + 1].y, b);  // y1 z1 x2 y2
    load(&from[i + 2].z, c);  // z2 x3 y3 z3
    pick<1, 2, 0, 1>(a, b, mixed);
    pick<0, 0, 0, 3>(a, a, x);
    pick<0, 0, 0, 2>(mixed, mixed, y);
    pick<1, 1, 1, 3>(mixed, mixed, z);
    first.apply(x, y, z, &to[i].x);
    pick<3, 3, 2, 2>(a, b, x);
    pick<0, 0, 3, 3>(b, b, y);
    pick<1, 1, 0, 0>(b, c, z);
    second.apply(x, y, z, &to[i + 1].y);
    pick<2, 3, 1, 2>(b, c, mixed);
    pick<0, 2, 2, 2>(mixed, mixed, x);
    pick<1, 3, 3, 3>(mixed, mixed, y);
    pick<0, 3, 3, 3>(c, c, z);
    third.apply(x, y, z, &to[i + 2].z);
  }
  return done;
}

__attribute__((flatten)) size_t transformSingleBlocks(const Transform& transform, const Vector3* from, Vector3* to,
                                                      size_t count) {
  return transformBlocks<Four>(Transform(transform), from, to, count);
}

#ifdef MIDGE_HAS_AVX_BLOCKS
__attribute__((target("avx"), flatten)) size_t transformPairsOfBlocks(const Transform& transform, const Vector3* from,
                                                                      Vector3* to, size_t count) {
  return transformBlocks<Eight>(transform, from, to, count);
}
#endif

#endif

}  // namespace

void transformPoints(const Transform& transform, const Vector3* from, Vector3* to, size_t count) {
  const Transform local = transform;  // A copy stays in registers, where the results cannot alias it.
  size_t done = 0;
#if MIDGE_LANES > 1
  constexpr size_t kLeastCount = 16;  // Fewer do not repay spreading the matrix over the lanes.
#ifdef MIDGE_HAS_AVX_BLOCKS
  if (count >= 2 * kLeastCount && __builtin_cpu_supports("avx")) done = transformPairsOfBlocks(local, from, to, count);
#endif
  if (count - done >= kLeastCount) done += transformSingleBlocks(local, from + done, to + done, count - done);
#endif
  for (size_t i = done; i < count; ++i) to[i] = local * from[i];
}

}  // namespace midge

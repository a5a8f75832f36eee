#pragma once

#include <algorithm>
#include <memory>
#include <string_view>

#if defined(__AVX2__)
#include <immintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

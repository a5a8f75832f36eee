// Semihosting in terms of the Xtensa simulator's calls, and the 64-bit arithmetic that xtensa.S leaves.
#include <cstring>

#include "cpu.h"
#include "harness.h"

extern "C" {
uintptr_t callSimulator(uintptr_t number, uintptr_t first, uintptr_t second = 0, uintptr_t third = 0);
uint64_t __udivmoddi4(uint64_t dividend, uint64_t divisor, uint64_t* remainder);
int64_t __divmoddi4(int64_t dividend, int64_t divisor, int64_t* remainder);
}

namespace {

enum SimulatorCall : uint8_t { kSimExit = 1, kSimRead = 3, kSimWrite = 4, kSimOpen = 5, kSimSeek = 19 };

uintptr_t openOnHost(uintptr_t name, bool forWriting) {
  constexpr uintptr_t kCreateEmpty = 0x241;  // The host's O_WRONLY | O_CREAT | O_TRUNC.
  return callSimulator(kSimOpen, name, forWriting ? kCreateEmpty : 0, 0644);
}

}  // namespace

uintptr_t semihost(uintptr_t operation, const void* argument) {
  const auto* words = static_cast<const uintptr_t*>(argument);
  switch (operation) {
    case harness::kOpen:
      return openOnHost(words[0], words[1] == static_cast<uintptr_t>(harness::HostFile::Mode::kWrite));
    case harness::kPrint: {
      static const uintptr_t console = openOnHost(reinterpret_cast<uintptr_t>("console.txt"), true);
      return callSimulator(kSimWrite, console, reinterpret_cast<uintptr_t>(argument),
                           std::strlen(static_cast<const char*>(argument)));
    }
    case harness::kWrite:
      return words[2] - callSimulator(kSimWrite, words[0], words[1], words[2]);
    case harness::kRead:
      return words[2] - callSimulator(kSimRead, words[0], words[1], words[2]);
    case harness::kSeek:
      return callSimulator(kSimSeek, words[0], words[1]) - words[1];
    default:
      return callSimulator(kSimExit, words[1]);
  }
}

extern "C" {

uint64_t __umulsidi3(uint32_t a, uint32_t b) {
  const uint32_t low = (a & 0xFFFF) * (b & 0xFFFF);
  const uint32_t first = (a >> 16) * (b & 0xFFFF) + (low >> 16);
  const uint32_t second = (a & 0xFFFF) * (b >> 16) + (first & 0xFFFF);
  return uint64_t{(a >> 16) * (b >> 16) + (first >> 16) + (second >> 16)} << 32 | a * b;
}

uint64_t __muldi3(uint64_t a, uint64_t b) {
  const uint32_t crossed = uint32_t(a) * uint32_t(b >> 32) + uint32_t(a >> 32) * uint32_t(b);
  return __umulsidi3(a, b) + (uint64_t{crossed} << 32);
}

uint64_t __udivdi3(uint64_t a, uint64_t b) { return __udivmoddi4(a, b, nullptr); }

uint64_t __umoddi3(uint64_t a, uint64_t b) {
  __udivmoddi4(a, b, &a);
  return a;
}

int64_t __divdi3(int64_t a, int64_t b) { return __divmoddi4(a, b, &a); }
}

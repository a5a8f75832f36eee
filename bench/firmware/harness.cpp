#include "harness.h"

#include <cstring>
#include <new>

#include "cpu.h"

// From firmware.ld.
extern "C" {
extern void (*const constructorsStart[])();
extern void (*const constructorsEnd[])();
extern uint32_t heapStart[];
extern uint32_t stackBottom[];
}

namespace harness {
namespace {

constexpr uintptr_t kApplicationExit = 0x20026;
constexpr uint32_t kStackPaint = 0xC5A3'7E19;
constexpr size_t kAlignment = 16;

uint32_t countedSince = 0;
uint32_t counted = 0;
size_t reservedBytes = 0;
HeapUse heap{};

template <class... Arguments>
uintptr_t callHost(SemihostOperation operation, Arguments... arguments) {
  const uintptr_t block[] = {uintptr_t(arguments)...};
  return semihost(operation, block);
}

void print(const char* text) { semihost(kPrint, text); }

void print(uint32_t value, uint32_t base) {
  char digits[11] = {};
  char* first = digits + 10;
  do {
    *--first = "0123456789abcdef"[value % base];
    value /= base;
  } while (value != 0);
  print(first);
}

[[noreturn]] void leave(uintptr_t status) {
  for (;;) callHost(kExit, kApplicationExit, status);
}

// Freed memory is not reused: only the accounts matter.
void* allocate(size_t bytes) {
  auto* block = static_cast<uint8_t*>(reserve(bytes + kAlignment));
  std::memcpy(block, &bytes, sizeof bytes);
  ++heap.allocations;
  heap.liveBytes += bytes;
  if (heap.liveBytes > heap.peakBytes) heap.peakBytes = heap.liveBytes;
  return block + kAlignment;
}

void release(void* memory) {
  if (memory == nullptr) return;
  size_t bytes = 0;
  std::memcpy(&bytes, static_cast<uint8_t*>(memory) - kAlignment, sizeof bytes);
  heap.liveBytes -= bytes;
}

}  // namespace

void startCounting() { countedSince = readInstructionCounter(); }
void stopCounting() { counted += readInstructionCounter() - countedSince; }

uint32_t takeCount() {
  const uint32_t count = counted;
  counted = 0;
  return count;
}

HeapUse heapUse() { return heap; }
void resetHeapPeak() { heap.peakBytes = heap.liveBytes; }

void* reserve(size_t bytes) {
  const uintptr_t start = reinterpret_cast<uintptr_t>(heapStart) + reservedBytes;
  if (bytes > reinterpret_cast<uintptr_t>(stackBottom) - start) fail("the emulated chip has too little RAM");
  reservedBytes += (bytes + kAlignment - 1) / kAlignment * kAlignment;
  return reinterpret_cast<void*>(start);
}

size_t stackUsedBy(void (*function)(void*), void* context) {
  const uint32_t* top = readStackPointer();
  // Volatile, or the compiler may call a fill routine whose own frame is in the way.
  for (volatile uint32_t* word = stackBottom; word < top; ++word) *word = kStackPaint;
  function(context);
  const volatile uint32_t* lowest = stackBottom;
  while (lowest < top && *lowest == kStackPaint) ++lowest;
  if (lowest == stackBottom) fail("the stack overflowed");
  return (top - lowest) * sizeof *top;
}

void report(const char* name, uint32_t value) {
  print(name);
  print(" ");
  print(value, 10);
  print("\n");
}

void fail(const char* message) {
  print(message);
  print("\n");
  leave(1);
}

HostFile::HostFile(const char* name, Mode mode) : handle_(callHost(kOpen, name, mode, std::strlen(name))) {
  if (handle_ == UINTPTR_MAX) fail("cannot open a host file");
}

void HostFile::read(void* bytes, size_t size) const {
  if (callHost(kRead, handle_, bytes, size) != 0) fail("cannot read a host file");
}

void HostFile::writeAt(size_t offset, const void* bytes, size_t size) const {
  if (callHost(kSeek, handle_, offset) != 0 || callHost(kWrite, handle_, bytes, size) != 0) {
    fail("cannot write a host file");
  }
}

}  // namespace harness

void boot() {
  for (const auto* constructor = constructorsStart; constructor != constructorsEnd; ++constructor) (*constructor)();
  firmwareMain();
  harness::leave(0);
}

void onFault(uint32_t address) {
  harness::print("CPU fault at 0x");
  harness::print(address, 16);
  harness::fail("");
}

// There is no C++ library to link, so these stand in for it.
const std::nothrow_t std::nothrow{};
void* operator new(size_t bytes) { return harness::allocate(bytes); }
void* operator new[](size_t bytes) { return harness::allocate(bytes); }
void* operator new(size_t bytes, const std::nothrow_t&) noexcept { return harness::allocate(bytes); }
void* operator new[](size_t bytes, const std::nothrow_t&) noexcept { return harness::allocate(bytes); }
void operator delete(void* memory) noexcept { harness::release(memory); }
void operator delete[](void* memory) noexcept { harness::release(memory); }
void operator delete(void* memory, size_t) noexcept { harness::release(memory); }
void operator delete[](void* memory, size_t) noexcept { harness::release(memory); }

extern "C" {
void* malloc(size_t bytes) { return harness::allocate(bytes); }
void free(void* memory) { harness::release(memory); }
void __cxa_pure_virtual() { harness::fail("a pure virtual function was called"); }
// The program never exits through its static destructors.
void* __dso_handle = nullptr;
int __cxa_atexit(void (*)(void*), void*, void*) { return 0; }
int __aeabi_atexit(void*, void (*)(void*), void*) { return 0; }
}

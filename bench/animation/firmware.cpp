#include "frames.h"
#include "harness.h"

namespace {

struct Meter {
  static inline size_t allocations = 0;

  static void start() {
    allocations = harness::heapUse().allocations;
    harness::startCounting();
  }
  static void stop() {
    harness::stopCounting();
    if (harness::heapUse().allocations != allocations) harness::fail("a frame allocated");
  }
  static void report(const char* name, uint32_t value) { harness::report(name, value); }
  static void reportCount(const char* name) { report(name, harness::takeCount() / bench::kViews); }
  static void require(midge::Status status) {
    if (!status) harness::fail(status.message());
  }
};

}  // namespace

void firmwareMain() {
  const harness::HostFile file("job.bin", harness::HostFile::Mode::kRead);
  bench::Job job{};
  file.read(&job, sizeof job);
  auto* assets = static_cast<uint8_t*>(harness::reserve(job.animatedBytes + job.stillBytes));
  file.read(assets, job.animatedBytes + job.stillBytes);
  auto* memory = static_cast<uint8_t*>(harness::reserve(2 * bench::kMemory));
  harness::report("stack", harness::stackUsedBy([&] { bench::drawFrames<Meter>(job, assets, memory); }));
}

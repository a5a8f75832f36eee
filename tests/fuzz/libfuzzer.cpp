// Hands libFuzzer's inputs to the target that MIDGE_FUZZ_TARGET names.
#include <cstdint>
#include <cstdlib>
#include <iostream>

#include "fuzz/target.h"

namespace {

midge::fuzz::Target chosenTarget() {
  const char* name = std::getenv("MIDGE_FUZZ_TARGET");  // NOLINT(concurrency-mt-unsafe): one thread.
  const auto found = midge::fuzz::targets().find(name != nullptr ? name : "");
  if (found != midge::fuzz::targets().end()) return found->second;
  std::cerr << "MIDGE_FUZZ_TARGET must be one of:";
  for (const auto& target : midge::fuzz::targets()) std::cerr << ' ' << target.first;
  std::cerr << '\n';
  std::_Exit(2);
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const midge::fuzz::Target target = chosenTarget();
  target({reinterpret_cast<const char*>(data), size});
  return 0;
}

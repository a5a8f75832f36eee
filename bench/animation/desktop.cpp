// Reads job.bin from the current folder, and prints the hash of the pixels.
#include <cstdlib>
#include <fstream>
#include <iostream>
#include <string_view>
#include <vector>

#include "frames.h"

namespace {

struct Meter {
  static void start() {}
  static void stop() {}
  static void reportCount(const char* /*name*/) {}
  static void report(std::string_view name, uint32_t value) {
    if (name == "pixels") std::cout << value << "\n";
  }
  static void require(midge::Status status) {
    if (status) return;
    std::cerr << status.message() << "\n";
    std::exit(1);
  }
};

}  // namespace

int main() {
  std::ifstream file("job.bin", std::ios::binary);
  bench::Job job{};
  file.read(reinterpret_cast<char*>(&job), sizeof job);
  std::vector<uint8_t> assets(job.animatedBytes + job.stillBytes);
  file.read(reinterpret_cast<char*>(assets.data()), static_cast<std::streamsize>(assets.size()));
  std::vector<uint8_t> memory(2 * bench::kMemory);
  bench::drawFrames<Meter>(job, assets.data(), memory.data());
}

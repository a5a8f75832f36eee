// The fuzzers' seeds, and the inputs that once made a reader fail. Each one's name says what its reader must do.
#include <gmock/gmock.h>

#include <filesystem>
#include <fstream>
#include <iterator>

#include "fuzz/target.h"

namespace midge::fuzz {
namespace {

TEST(FuzzCases, AreAcceptedIfGoodAndRefusedIfBad) {
  for (const auto& [name, target] : targets()) {
    int accepted = 0;
    for (const auto& entry : std::filesystem::directory_iterator(std::filesystem::path(MIDGE_FUZZ_CASES) / name)) {
      SCOPED_TRACE(entry.path());
      const std::string file = entry.path().filename();
      ASSERT_THAT(file, testing::ContainsRegex("^(good|bad)-"));
      std::ifstream stream(entry.path(), std::ios::binary);
      const bool good = file[0] == 'g';
      EXPECT_EQ(target(std::string(std::istreambuf_iterator<char>(stream), {})), good);
      accepted += good ? 1 : 0;
    }
    EXPECT_GT(accepted, 0) << name << " has no seed";
  }
}

}  // namespace
}  // namespace midge::fuzz

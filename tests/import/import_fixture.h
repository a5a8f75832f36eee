// Writes model files into a folder of the test's own, and measures what is imported from them.
#pragma once

#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>

#include "import/import.h"

namespace midge::host {

template <typename Value>
std::string bytesOf(const std::vector<Value>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(Value)};
}

/// An uncompressed TGA. Texels are 0xAARRGGBB, in rows from the top.
inline std::string tga(uint16_t width, uint16_t height, const std::vector<uint32_t>& texels) {
  return bytesOf<uint16_t>({0, 2, 0, 0, 0, 0, width, height, 0x2820}) + bytesOf(texels);
}

inline const Surface& firstSurface(const Model& model) { return model.shapes.at(0).surfaces.at(0); }

/// The sum of each triangle's area along its normal.
inline Vector3 signedArea(const Surface& surface) {
  Vector3 sum;
  const std::vector<Vector3>& p = surface.positions;
  for (const auto& t : surface.triangles) sum += cross(p[t[1]] - p[t[0]], p[t[2]] - p[t[0]]) * 0.5F;
  return sum;
}

MATCHER_P3(IsNear, x, y, z, "") {
  *result_listener << "which is " << arg.x << ", " << arg.y << ", " << arg.z;
  return length(arg - Vector3(x, y, z)) < 1e-3F;
}

class ImportFixture : public testing::Test {
 protected:
  void SetUp() override {
    std::string name = testing::TempDir() + "midge-import-XXXXXX";
    ASSERT_NE(mkdtemp(name.data()), nullptr);
    folder = name;
  }
  void TearDown() override { std::filesystem::remove_all(folder); }

  std::filesystem::path write(const std::string& name, const std::string& bytes) const {
    std::filesystem::create_directories((folder / name).parent_path());
    // Overwriting a file makes ext4 wait for the disk.
    std::filesystem::remove(folder / name);
    std::ofstream(folder / name, std::ios::binary) << bytes;
    return folder / name;
  }
  Model read(const std::string& name, const std::string& bytes) const { return importModel(write(name, bytes)); }

  /// The message, which must name the file and be one line.
  std::string refusal(const std::string& name, const std::string& bytes) const {
    try {
      read(name, bytes);
    } catch (const FileError& error) {
      EXPECT_THAT(error.what(), testing::AllOf(testing::HasSubstr(name), testing::Not(testing::HasSubstr("\n"))));
      return error.what();
    }
    return "accepted";
  }

  void expectEveryPrefixRefused(const std::string& name, const std::string& bytes, size_t spareBytes = 0) const {
    EXPECT_EQ(refusal(name, bytes), "accepted");
    for (size_t size = 0; size + spareBytes < bytes.size(); ++size) {
      ASSERT_NE(refusal(name, bytes.substr(0, size)), "accepted") << size << " of " << bytes.size() << " bytes";
    }
  }

  std::filesystem::path folder;
};

}  // namespace midge::host

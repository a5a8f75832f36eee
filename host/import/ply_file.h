// PLY's container: a header that declares tables, then their rows. Read here because Debian has no PLY library but
// assimp, which misreads strips and binary data that begins with a line feed.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "import/scalar.h"
#include "import/text_reader.h"

namespace midge::host {

struct PlyProperty {
  std::string name;
  ScalarType type = ScalarType::kFloat32;
  std::optional<ScalarType> lengthType;  ///< Set for a list.
  std::vector<double> values;            ///< Those of the row last read: one, or a list's.
};

struct PlyElement {
  std::string name;
  uint64_t count = 0;
  std::vector<PlyProperty> properties;
};

/// Failures throw BadInput.
class PlyFile {
 public:
  /// Reads the header first, and refuses counts that are over the limits or that the rest of the file cannot hold.
  explicit PlyFile(const std::filesystem::path& file);
  PlyFile(const PlyFile&) = delete;
  PlyFile& operator=(const PlyFile&) = delete;

  /// Call `count` times for each element, in order.
  void readRow(PlyElement& element);
  /// Call after the last row.
  void finish(std::vector<std::string>& warnings);

  std::vector<PlyElement> elements;
  std::vector<std::string> textureFiles;

 private:
  enum class Encoding : uint8_t { kAscii, kLittleEndian, kBigEndian };

  void readHeader();
  void readProperty();
  void checkClaimedCounts(uint64_t rowBytes) const;
  double readValue(ScalarType type, const PlyElement& element);

  std::string bytes_;
  TextReader text_{{}};
  std::string_view binary_;
  std::optional<Encoding> encoding_;
};

}  // namespace midge::host

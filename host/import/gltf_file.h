// glTF's container: the JSON, and the bytes behind its buffers, views and accessors.
// The document is not read with tinygltf, which refuses meshopt's buffers and Draco's accessors, and drops a
// malformed primitive without failing.
#pragma once

#include <algorithm>
#include <filesystem>
#include <map>
#include <optional>

#include "import/json_view.h"
#include "import/scalar.h"
#include "import/unpacked_total.h"
#include "midge/math/vector.h"

namespace midge::host {

/// `count` items of `components` numbers each, all known to lie within their bytes.
struct Accessor {
  const char* data = nullptr;
  size_t count = 0;
  size_t stride = 0;
  size_t components = 0;
  ScalarType type = ScalarType::kFloat32;
  bool normalized = false;
  std::shared_ptr<std::string> storage;  ///< Set when the bytes are not the file's.

  /// Points at new zeroed bytes for `count` packed items.
  char* allocate();

  double raw(size_t item, size_t component = 0) const {
    return load(type, data + item * stride + component * sizeOf(type));
  }
  float number(size_t item, size_t component) const {
    const double value = raw(item, component);
    return static_cast<float>(normalized ? std::max(value / fullScale(type), -1.0) : value);
  }
  /// A third component that is not there is zero.
  Vector3 vector(size_t item, size_t first = 0) const {
    return {number(item, first), number(item, first + 1), components > 2 ? number(item, first + 2) : 0};
  }
};

/// Failures throw BadInput.
class GltfFile {
 public:
  explicit GltfFile(std::filesystem::path file);
  GltfFile(const GltfFile&) = delete;
  GltfFile& operator=(const GltfFile&) = delete;

  const std::filesystem::path& path() const { return path_; }
  JsonView operator[](const std::string& key) const { return root_[key]; }

  /// The bytes of the buffer view that `index` refers to, decompressed.
  std::string_view view(const JsonView& index);
  /// The accessor that `index` refers to, with sparse values filled in. It must have at least `components`, and
  /// `count` items if that is given.
  Accessor accessor(const JsonView& index, size_t components, std::optional<size_t> count = {});
  /// The count that such an accessor claims, without reading it.
  uint64_t countOf(const JsonView& index) const;

  UnpackedTotal& unpacked() { return unpacked_; }

 private:
  std::string_view splitGlb();
  std::string_view buffer(const JsonView& index);
  std::string_view bufferPart(const JsonView& description);
  void applySparse(const JsonView& sparse, Accessor& accessor);

  std::filesystem::path path_;
  std::string bytes_;
  std::string_view binaryChunk_;
  JsonView root_;
  UnpackedTotal unpacked_;
  std::map<size_t, std::string_view> buffers_;
  std::map<size_t, std::string> embedded_;
  std::map<std::filesystem::path, std::string> sideFiles_;
  std::map<size_t, std::string> decodedViews_;
  std::map<size_t, Accessor> sparseAccessors_;
};

/// The bytes of a "data:" URI; empty for any other kind.
std::optional<std::string> embeddedBytes(const JsonView& uri);

}  // namespace midge::host

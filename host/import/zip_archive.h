#pragma once

#include <minizip/unzip.h>

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "import/unpacked_total.h"

namespace midge::host {

/// Failures throw BadInput.
class ZipArchive {
 public:
  explicit ZipArchive(const std::filesystem::path& file);

  const std::vector<std::string>& names() const { return names_; }
  /// The name may differ in letter case and start with a slash. Nothing if there is no such entry.
  std::optional<std::string> read(std::string_view name);

 private:
  std::unique_ptr<void, int (*)(unzFile)> zip_;
  UnpackedTotal unpacked_;
  std::vector<std::string> names_;
  std::map<std::string, uint64_t> offsets_;  ///< By name in lower case.
};

}  // namespace midge::host

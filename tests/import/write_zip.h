#pragma once

#include <minizip/zip.h>

#include <filesystem>
#include <map>
#include <string>

namespace midge::host {

/// A `level` of zero stores the entries as they are.
inline void writeZip(const std::filesystem::path& file, const std::map<std::string, std::string>& entries, int level) {
  zipFile out = zipOpen(file.c_str(), APPEND_STATUS_CREATE);
  for (const auto& [name, bytes] : entries) {
    zipOpenNewFileInZip(out, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, level == 0 ? 0 : Z_DEFLATED,
                        level);
    zipWriteInFileInZip(out, bytes.data(), static_cast<unsigned>(bytes.size()));
    zipCloseFileInZip(out);
  }
  zipClose(out, nullptr);
}

}  // namespace midge::host

#include "import/zip_archive.h"

#include <array>

#include "import/text_reader.h"

namespace midge::host {

ZipArchive::ZipArchive(const std::filesystem::path& file)
    : zip_(unzOpen64(file.c_str()), unzClose), unpacked_(std::filesystem::file_size(file)) {
  if (!zip_) throw BadInput("truncated, or not a ZIP archive");
  for (int status = unzGoToFirstFile(zip_.get()); status == UNZ_OK; status = unzGoToNextFile(zip_.get())) {
    std::array<char, 1024> name{};
    unzGetCurrentFileInfo64(zip_.get(), nullptr, name.data(), name.size() - 1, nullptr, 0, nullptr, 0);
    offsets_.try_emplace(lowerCase(names_.emplace_back(name.data())), unzGetOffset64(zip_.get()));
  }
}

std::optional<std::string> ZipArchive::read(std::string_view name) {
  const auto offset = offsets_.find(lowerCase(trimmed(name, "/")));
  if (offset == offsets_.end() || unzSetOffset64(zip_.get(), offset->second) != UNZ_OK) return std::nullopt;
  unz_file_info64 entry{};
  unzGetCurrentFileInfo64(zip_.get(), &entry, nullptr, 0, nullptr, 0, nullptr, 0);
  unpacked_.add(entry.uncompressed_size);
  std::string bytes(entry.uncompressed_size, '\0');
  const auto size = static_cast<int>(bytes.size());
  // Closing checks the CRC.
  if (unzOpenCurrentFile(zip_.get()) != UNZ_OK || unzReadCurrentFile(zip_.get(), bytes.data(), size) != size ||
      unzCloseCurrentFile(zip_.get()) != UNZ_OK) {
    throw BadInput("the archive's entry " + inQuotes(name, 200) + " is damaged");
  }
  return bytes;
}

}  // namespace midge::host

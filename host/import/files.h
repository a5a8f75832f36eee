// Reading input files. Failures throw FileError.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <set>
#include <string>
#include <string_view>

#include "import/limits.h"

namespace midge::host {

/// Refuses anything but a regular file of at least one byte and at most `limit`, which is whole MiB.
uint64_t checkedFileSize(const std::filesystem::path& file, uint64_t limit = limits::fileBytes);

/// The whole file, or its first `most` bytes.
std::string readBytes(const std::filesystem::path& file, uint64_t most = limits::fileBytes);

/// Hands over a text file's bytes a piece at a time. The zeros of binary data or a broken download are refused at once.
void readTextBlocks(const std::filesystem::path& file, uint64_t limit,
                    const std::function<void(std::string_view)>& take);

/// The whole of a text file, decoded().
std::string readPlainText(const std::filesystem::path& file, uint64_t limit = limits::textBytes);

/// The same for a format that may also be binary, so that zeros are allowed.
std::string readText(const std::filesystem::path& file);

/// Every file that this thread has read with these functions, which is how all input is read.
const std::set<std::filesystem::path>& filesRead();

}  // namespace midge::host

#include "import/files.h"

#include <algorithm>
#include <fstream>

#include "import/text.h"

namespace midge::host {
namespace {

namespace fs = std::filesystem;

thread_local std::set<fs::path> readSoFar;

class InputFile {
 public:
  explicit InputFile(const fs::path& file) : file_(file), stream_(file, std::ios::binary) { readSoFar.insert(file); }

  std::string read(uint64_t count) {
    std::string bytes(count, '\0');
    if (!stream_.read(bytes.data(), static_cast<std::streamsize>(count))) {
      throw FileError(file_, "cannot be read: " + std::generic_category().message(errno));
    }
    return bytes;
  }

 private:
  const fs::path& file_;
  std::ifstream stream_;
};

}  // namespace

uint64_t checkedFileSize(const fs::path& file, uint64_t limit) {
  std::error_code error;
  const uint64_t size = fs::file_size(file, error);
  if (error) throw FileError(file, "cannot be read: " + error.message());
  if (size == 0) throw FileError(file, "the file is empty");
  if (size > limit) throw FileError(file, "the file is over the limit of " + std::to_string(limit >> 20) + " MiB");
  return size;
}

std::string readBytes(const fs::path& file, uint64_t most) {
  const uint64_t size = checkedFileSize(file);
  return InputFile(file).read(std::min(size, most));
}

void readTextBlocks(const fs::path& file, uint64_t limit, const std::function<void(std::string_view)>& take) {
  constexpr uint64_t kBlockBytes = 1 << 16;
  // Some exporters pad a name with fewer.
  const std::string zeros(256, '\0');
  const uint64_t size = checkedFileSize(file, limit);
  InputFile input(file);
  for (uint64_t at = 0; at < size; at += kBlockBytes) {
    const std::string block = input.read(std::min(size - at, kBlockBytes));
    if (block.find(zeros) != std::string::npos)
      throw FileError(file, "damaged, or not text: it has a run of zero bytes");
    take(block);
  }
}

std::string readPlainText(const fs::path& file, uint64_t limit) {
  std::string text;
  text.reserve(checkedFileSize(file, limit));
  readTextBlocks(file, limit, [&text](std::string_view block) { text += block; });
  text = decoded(std::move(text));
  if (text.find('\0') < 2) throw FileError(file, "not text, or UTF-16 with no byte-order mark; save it as UTF-8");
  return text;
}

std::string readText(const fs::path& file) { return decoded(readBytes(file)); }

const std::set<fs::path>& filesRead() { return readSoFar; }

}  // namespace midge::host

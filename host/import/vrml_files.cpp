#include "import/vrml_files.h"

#include <zlib.h>

#include <array>
#include <memory>

#include "import/files.h"
#include "import/side_files.h"
#include "import/text.h"

namespace midge::host::vrml {
namespace {

namespace fs = std::filesystem;

/// Gives the size of the text, and keeps it if there is a `text`.
size_t gunzip(const fs::path& file, std::string* text) {
  const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzopen(file.c_str(), "rb"), gzclose);
  if (!stream) throw BadInput("cannot be read");
  std::array<char, 1 << 16> block{};
  size_t whole = 0;
  for (int size = 0; (size = gzread(stream.get(), block.data(), block.size())) > 0;) {
    limits::check(whole += static_cast<size_t>(size), limits::treeTextBytes, "unpacked bytes");
    if (text != nullptr) text->append(block.data(), static_cast<size_t>(size));
  }
  int error = Z_OK;
  gzerror(stream.get(), &error);
  if (error != Z_OK) throw BadInput("the gzip data is truncated or damaged");
  return whole;
}

/// Measured first, so that too much is refused without being held.
std::string gunzipped(const fs::path& file) {
  checkedFileSize(file, limits::treeTextBytes);
  std::string text;
  text.reserve(gunzip(file, nullptr));
  gunzip(file, &text);
  return decoded(std::move(text));
}

std::string textOf(const fs::path& file) {
  std::string text = readBytes(file, 2) == "\x1F\x8B" ? gunzipped(file) : readPlainText(file, limits::treeTextBytes);
  const std::string_view start = trimmed(text);
  const std::string version =
      lowerCase(start.substr(0, 5)) == "#vrml" ? lowerCase(trimmed(start.substr(5)).substr(0, 2)) : "";
  if (version == "v1") throw BadInput("VRML 1.0 is not supported; save it as VRML97 (2.0)");
  if (version != "v2") throw BadInput("not VRML97: it does not start with '#VRML V2.0'");
  return text;
}

std::optional<Files::Place> placeOf(const std::string& url, const fs::path& from) {
  if (const auto file = findSideFile(from, url)) return Files::Place{*file, ""};
  const size_t mark = url.rfind('#');
  const auto file = findSideFile(from, uriToReference(from, url.substr(0, mark)));
  if (!file) return std::nullopt;
  return Files::Place{*file, mark == std::string::npos ? "" : url.substr(mark + 1)};
}

}  // namespace

const File& Files::load(const fs::path& path) {
  const auto [entry, isNew] = files_.try_emplace(fs::canonical(path));
  File& file = entry->second;
  if (!isNew) return file;
  file.path = path;
  blamingFile(path, [&] {
    file.text = textOf(path);
    parse(file, store_, [this](const Value& urls, const fs::path& from) { return external(urls, from); });
  });
  return file;
}

std::optional<Files::Place> Files::locate(const Value& urls, const fs::path& from, std::string_view kind) {
  const auto [entry, isNew] = places_.try_emplace({&urls, &from});
  std::optional<Place>& place = entry->second;
  if (!isNew) return place;
  for (size_t i = 0; i < urls.strings.size() && !place; ++i) place = placeOf(urls.strings[i], from);
  if (!place && !urls.strings.empty() && !urls.strings[0].empty())
    warnings_.push_back(missingFileMessage(kind, urls.strings[0]));
  return place;
}

const Prototype* Files::external(const Value& urls, const fs::path& from) {
  const std::optional<Place> place = locate(urls, from, "EXTERNPROTO");
  if (!place) return nullptr;
  const auto& prototypes = load(place->file).prototypes;
  const auto found = prototypes.find(place->fragment);
  return found != prototypes.end() ? found->second : nullptr;
}

}  // namespace midge::host::vrml

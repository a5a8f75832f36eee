// A model back out, in a format that other programs read.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "import/model.h"

namespace midge::host {

struct OutputFile {
  std::filesystem::path path;
  std::string bytes;
};

/// Whether the extension, in any letter case, is .obj, .gltf, .glb, or .wl or .m for `GraphicsComplex` text.
bool isExportFormat(const std::filesystem::path& path);

/// With repeats counted.
uint64_t shownTriangles(const Model& model);

/// The file at `path`, last, after its side files (materials, images, buffers). Nothing is written to disk.
/// The same model gives the same bytes. Throws FileError for any other extension, and BadInput past a limit.
std::vector<OutputFile> exportModel(const Model& model, const std::filesystem::path& path);

}  // namespace midge::host

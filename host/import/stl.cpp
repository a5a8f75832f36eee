// Read here because assimp's scene for a large STL is several times the size of the file.
#include "import/stl.h"

#include <algorithm>
#include <functional>

#include "import/files.h"
#include "import/limits.h"
#include "import/polygon_mesh.h"
#include "import/scalar.h"
#include "import/text_reader.h"
#include "import/triangulate.h"
#include "import/weld.h"

namespace midge::host {
namespace {

constexpr size_t kTitleBytes = 80;
constexpr size_t kHeaderBytes = 84;
constexpr size_t kFacetBytes = 50;
constexpr size_t kStartBytes = 4096;

struct Facets {
  std::vector<Vector3> corners;
  std::vector<Color> colors;  // One a facet, or none.
};

uint64_t claimedFacets(std::string_view start) { return load<uint32_t>(&start[kTitleBytes]); }

// Binary files may begin with "solid" too, but the high byte of their count is never a character.
bool isBinary(const std::string& start, uint64_t fileSize) {
  if (fileSize >= kHeaderBytes && fileSize == kHeaderBytes + claimedFacets(start) * kFacetBytes) return true;
  const std::string text = decoded(start);
  if (text.size() >= kHeaderBytes && static_cast<uint8_t>(text[kHeaderBytes - 1]) < '\t') return true;
  return lowerCase(text).find("solid") == std::string::npos;
}

// Five bits a channel. Materialise names a default colour in the title, clears the top bit of a facet that has its
// own, and puts red lowest. VisCAM sets the bit and puts blue lowest.
std::vector<Color> facetColors(std::string_view bytes, size_t count) {
  const std::string_view title = bytes.substr(0, kTitleBytes);
  const size_t mark = title.find("COLOR=");
  const bool materialise = mark != std::string_view::npos && mark + 9 <= kTitleBytes;
  const auto byte = [&](size_t offset) { return load<uint8_t>(&title[mark + offset]); };
  const Color standard = materialise ? Color{byte(6), byte(7), byte(8)} : Color::white();
  std::vector<Color> colors(count, standard);
  bool allZero = true;
  for (size_t i = 0; i < count; ++i) {
    const auto bits = load<uint16_t>(&bytes[kHeaderBytes + i * kFacetBytes + 48]);
    allZero &= bits == 0;
    if (((bits & 0x8000) != 0) == materialise) continue;
    const auto channel = [bits](int shift) { return ((bits >> shift & 31) * 255 + 15) / 31; };
    colors[i] = Color::rgb(channel(materialise ? 0 : 10), channel(5), channel(materialise ? 10 : 0));
  }
  // A writer that leaves the field alone does not mean black.
  if (allZero) colors.assign(count, standard);
  return colors;
}

Facets readBinary(const std::filesystem::path& file, std::string_view start, uint64_t fileSize, Model& model) {
  if (fileSize < kHeaderBytes) throw BadInput("truncated, or not STL: it is shorter than a header");
  const uint64_t count = claimedFacets(start);
  const uint64_t present = (fileSize - kHeaderBytes) / kFacetBytes;
  const bool evenEnd = (fileSize - kHeaderBytes) % kFacetBytes == 0;
  if (present < count || (present > count && evenEnd)) {
    throw BadInput(std::string(present < count ? "truncated" : "damaged") + ", or not STL: the header claims " +
                   std::to_string(count) + " triangles and the file holds " + std::to_string(present));
  }
  limits::check(count, limits::triangles, "triangles");
  if (present > count) model.warnings.emplace_back("the bytes after the last triangle were left out");

  const std::string bytes = readBytes(file, kHeaderBytes + count * kFacetBytes);
  if (bytes.size() < kHeaderBytes + count * kFacetBytes) throw BadInput("it changed while it was read");
  Facets facets;
  facets.corners.reserve(3 * count);
  for (size_t i = 0; i < count; ++i) {
    const auto corners = load<std::array<Vector3, 3>>(&bytes[kHeaderBytes + i * kFacetBytes + sizeof(Vector3)]);
    facets.corners.insert(facets.corners.end(), corners.begin(), corners.end());
  }
  facets.colors = facetColors(bytes, count);
  return facets;
}

void readFacet(TextReader& reader, std::vector<Vector3>& outline) {
  outline.clear();
  for (std::string word; word != "endfacet";) {
    word = lowerCase(reader.wordOnAnyLine());
    if (word == "vertex") {
      outline.push_back({reader.number(), reader.number(), reader.number()});
      limits::check(outline.size(), limits::polygonCorners, "corners in a polygon");
    } else if (word == "normal") {
      // The winding gives the normal, and exporters write anything here.
      for (int i = 0; i < 3; ++i) reader.word();
    } else if (word.empty()) {
      throw BadInput("truncated: it ends inside a facet");
    } else if (word != "outer" && word != "loop" && word != "endloop" && word != "endfacet") {
      reader.fail("unexpected " + inQuotes(word) + " in a facet");
    }
  }
  if (outline.size() < 3) reader.fail("a facet has fewer than three vertices");
}

Facets readAscii(std::string_view text) {
  TextReader reader(text);
  Facets facets;
  std::vector<Vector3> outline;
  std::vector<std::array<uint32_t, 3>> pieces;
  bool ended = false;
  for (std::string word; !(word = lowerCase(reader.wordOnAnyLine())).empty();) {
    ended = startsWith(word, "end");
    if (word == "facet") {
      readFacet(reader, outline);
      pieces.clear();
      triangulate(outline, pieces);
      for (const auto& piece : pieces) {
        for (const uint32_t i : piece) facets.corners.push_back(outline[i]);
      }
    } else if (startsWith(word, "solid") || startsWith(word, "endsolid") ||
               (word == "end" && lowerCase(reader.word()) == "solid")) {
      reader.nextLine();
    } else {
      reader.fail("expected \"facet\" or \"endsolid\", not " + inQuotes(word));
    }
  }
  if (!ended) throw BadInput("truncated: there is no \"endsolid\"");
  return facets;
}

Facets readFacets(const std::filesystem::path& file, Model& model) {
  const std::string start = readBytes(file, kStartBytes);
  const uint64_t size = start.size() < kStartBytes ? start.size() : checkedFileSize(file);
  return isBinary(start, size) ? readBinary(file, start, size, model) : readAscii(readPlainText(file));
}

std::vector<Surface> coloredSurfaces(Facets facets) {
  PolygonMesh mesh;
  const std::vector<uint32_t> positions = weld(facets.corners);
  const std::vector<uint32_t> colors = weld(facets.colors);
  mesh.positions = std::move(facets.corners);
  mesh.colors = std::move(facets.colors);
  mesh.faces.assign(colors.size(), {3, 0, 0});
  mesh.corners.resize(positions.size());
  for (size_t i = 0; i < positions.size(); ++i) {
    mesh.corners[i].position = positions[i];
    mesh.corners[i].color = colors[i / 3];
  }
  return toSurfaces(std::move(mesh));
}

}  // namespace

Model importStl(const std::filesystem::path& file) {
  Model model;
  Material& material = model.materials.emplace_back();
  Facets facets = readFacets(file, model);
  // Adding zero turns -0 into 0, so that equal positions are equal bytes.
  for (Vector3& corner : facets.corners) corner += Vector3();

  std::vector<Surface> surfaces(1);
  if (std::adjacent_find(facets.colors.begin(), facets.colors.end(), std::not_equal_to()) != facets.colors.end()) {
    surfaces = coloredSurfaces(std::move(facets));
  } else {
    if (!facets.colors.empty()) material.color = facets.colors[0];
    surfaces[0].triangles = asTriangles(weld(facets.corners));
    surfaces[0].positions = std::move(facets.corners);
  }
  addShape(model, file.stem().string(), std::move(surfaces));
  return model;
}

}  // namespace midge::host

// How the triangles of one chunk are coloured, and the functions that draw them so.
#pragma once

#include "midge/mesh/mesh.h"
#include "midge/raster/shaders.h"
#include "midge/scene/light.h"

namespace midge::detail {

/// The frame's light by channel, with 256 as full.
struct LightColors {
  uint32_t ambient[3];
  uint32_t diffuse[3];

  LightColors() = default;
  explicit LightColors(const Light& light);
};

/// Shows colours as they are.
extern const LightColors kNoLight;

/// What the plain painters need to know of a sub-mesh.
struct SurfaceLook {
  const Texture* texture;
  Color color;
  Shading shading;  ///< As it is drawn: never smooth without normals.
  bool hasSmoothNormals;
  bool twoSided;
  bool hasColors;

  SurfaceLook() = default;
  MIDGE_INLINE SurfaceLook(const Mesh& mesh, const SubMesh& part, Shading wanted)
      : texture(mesh.textureOf(part)),
        color(part.color),
        shading(wanted),
        hasSmoothNormals(wanted != Shading::kFlat && (mesh.header().attributes & kVertexNormals) != 0),
        twoSided(mesh.twoSided() || (part.flags & kSubMeshTwoSided) != 0),
        hasColors((mesh.header().attributes & kVertexColors) != 0) {
    if (wanted == Shading::kSmooth && !hasSmoothNormals) shading = Shading::kFlat;
  }
  MIDGE_INLINE static Shading shadingOf(const Mesh& mesh, const SubMesh& part) {
    if ((part.flags & kSubMeshUnlit) != 0) return Shading::kUnlit;
    return mesh.shading() == Shading::kSmooth && (part.flags & kSubMeshFlat) != 0 ? Shading::kFlat : mesh.shading();
  }
};

/// A colour under the light, as a function of the light level.
struct LitColor {
  uint32_t base[3];     ///< By channel, with 2^16 as full.
  uint32_t slope[3];    ///< What each level adds.
  uint32_t base565[3];  ///< The same two with 2^16 as one step of RGB565, and half a step added.
  uint32_t slope565[3];
  bool saturates;

  void set(Color color, const LightColors& light);
  MIDGE_INLINE uint32_t channel(int i, uint32_t level) const { return base[i] + slope[i] * level; }
  /// RGB565, rounded.
  MIDGE_INLINE uint32_t pixel(uint32_t level) const {
    uint32_t r = (base565[0] + slope565[0] * level) >> 16;
    uint32_t g = (base565[1] + slope565[1] * level) >> 16;
    uint32_t b = (base565[2] + slope565[2] * level) >> 16;
    if (MIDGE_UNLIKELY(saturates)) {
      r = atMost(r, 31);
      g = atMost(g, 63);
      b = atMost(b, 31);
    }
    return r << 11 | g << 5 | b;
  }
};

class Canvas;
struct Paint;
struct Pose;

struct Painters {
  void (*small)(Paint&, const SmallTriangle&);
  void (*wide)(Paint&, const WideTriangle&);
};

struct TexturePainters {
  Painters white;   ///< For white light of at most full strength.
  Painters tinted;  ///< For all else: any colour or strength, vertex colours, holes.
};

// Polygons of one colour need nothing of a Paint but its target.
void paintFlat(Paint& paint, const SmallQuad& quad);
void paintFlat(Paint& paint, const WideTriangle& triangle);

/// For painters that find a triangle to be of one colour, which is in the CPU's byte order.
void paintInOneColor(Paint& paint, const SmallTriangle& triangle, uint32_t pixel);
void paintInOneColor(Paint& paint, const WideTriangle& triangle, uint32_t pixel);

using QuadPainter = void (*)(Paint&, const SmallQuad&);
constexpr QuadPainter kFlatQuads = paintFlat;

/// A Style may change any of it after `bind`, and then calls `forgetBinding`.
///
/// With `namesCorners`, painters find their own values for a face. A SmallTriangle's corners have their vertex's
/// `index`. Every corner of a WideTriangle has the three vertices in `color`, and in `u` and `v` the weights of the
/// second and the third, of kWholeWeight. Both have the face's number in `pixel`, plus kMaxChunkFaces if it is seen
/// from behind.
struct Paint {
  Target target;
  Painters painters;
  /// If not null, each face has one colour, and this stands in for the painter of small ones.
  QuadPainter quadPainter;
  /// If not null, it gives such a face's `pixel`, from its vertices and its number as above.
  uint32_t (*faceColor)(Paint&, uint32_t a, uint32_t b, uint32_t c, uint32_t numberAndSide);
  /// If not null after `takeOver`, the blended pass calls it in place of drawing the faces.
  void (*drawInstead)(Canvas&, const Pose&);
  void* context;  ///< For a Style's painters.
  ChunkView chunk;
  LitColor color;
  Shading shading;  ///< As it is drawn: never smooth without normals.
  bool namesCorners;
  bool twoSided;
  bool hasColors;

  const Texture* texture;
  TexelGrid grid;
  uint32_t uvScale[2];  ///< From 2^-16 of the mesh's UV unit to 2^-32 of the texture.
  uint32_t uvFractionBits;

  // What outlasts a chunk, as the next often wants the same.
  static constexpr uint32_t kLitPaletteSize = 64;
  const Mesh* boundMesh;
  const SubMesh* boundPart;
  Color boundTint;
  bool boundUnlit;
  uint32_t rampKey;
  uint16_t ramp[kRampSize];
  const uint16_t* litPaletteSource;
  uint32_t litPaletteKey;
  uint16_t litPalette[kLitPaletteSize];

  /// Forgets the tables. The light, or a palette in RAM, may have changed since the last frame.
  void reset() {
    boundPart = nullptr;
    rampKey = 0;
    litPaletteSource = nullptr;
  }
  void forgetBinding() { boundPart = nullptr; }
  /// Has `own` paint each face with `namesCorners`. No light is worked out for them.
  void takeOver(const Painters& own, const void* ownContext, bool showsBacks) {
    forgetBinding();
    painters = own;
    drawInstead = nullptr;
    context = const_cast<void*>(ownContext);
    quadPainter = nullptr;
    shading = Shading::kUnlit;
    namesCorners = true;
    twoSided = showsBacks;
    texture = nullptr;
    hasColors = false;
  }
  void bind(const Mesh& mesh, uint32_t chunkIndex, Color tint, bool isUnlit, const LightColors& light);
  /// Chooses the colours and the plain painters. `bind` calls it for a mesh's own look.
  void use(const SurfaceLook& look, const MeshHeader& header, const MeshPainters& available, const LightColors& light);
  /// A vertex with all its attributes.
  WideVertex widened(const ScreenVertex& vertex) const;
  /// Draws a small triangle with the wide painter.
  void paintAsWide(const SmallTriangle& triangle);
};

}  // namespace midge::detail

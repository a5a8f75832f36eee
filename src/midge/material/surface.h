// A chunk under a material, as one worker paints it.
#pragma once

#include "midge/material/lighting.h"
#include "midge/material/texel_sampler.h"
#include "midge/raster/varyings.h"
#include "midge/render/named_corners.h"

namespace midge::detail {

class Surface;
struct FogTable;

/// The values that a surface's shaders interpolate. Without a texture there are only three, which are the colour in
/// 2^-17 of RGB565's steps.
struct SurfaceValues {
  static constexpr int kUV = 0;
  static constexpr int kLight = 2;      ///< It multiplies the texel, and 2^24 is full.
  static constexpr int kHighlight = 5;  ///< It is added, in 2^-17 of a step.
  static constexpr int kCount = 8;
};

/// Draws a triangle whose corners have SurfaceValues.
struct SurfaceShader {
  void (*small)(Surface&, const Target&, const SmallTriangle&, const Varyings&);
  void (*piece)(const void* surface, const Piece& piece);
  int count;
};

/// The code for one way of putting a surface on the screen.
struct Finish {
  const SurfaceShader* colored;
  const SurfaceShader* textured;
  const SurfaceShader* texturedWithHighlights;
  DepthUse depthUse;
  /// If it is drawn in the blended pass, this puts an object there.
  void (*join)(Submissions&, const void* submitted);
  /// Optional: draws a chunk there in place of its faces.
  void (*drawInstead)(Canvas&, const Pose&);
};

/// Light that changes too quickly across a face to be taken at its corners. It is worked out at knots along each row.
struct KnotLight {
  static constexpr int kMaxValues = 8;
  struct Knot {
    int32_t values[kMaxValues];
    Shine shine;
  };

  int count;
  int32_t longest;  ///< The most pixels that have knots only at their ends: a power of two.
  /// The values to interpolate, at a corner.
  void (*atCorner)(Surface& surface, const NamedFace& face, int corner, int32_t* values);
  void (*shine)(const Surface& surface, const int32_t* values, Shine& out);
  /// Optional: into how many parts the way between two knots must be cut for the light to be near linear in each.
  int32_t (*partsBetween)(const Surface& surface, const Knot& from, const Knot& to);
  /// Optional: whether a face with no highlight at its corners can do without knots.
  bool (*isDull)(Surface& surface, const NamedFace& face) = nullptr;
};

class Surface {
 public:
  static const Painters kPainters;
  static uint32_t faceColor(Paint& paint, uint32_t a, uint32_t b, uint32_t c, uint32_t numberAndSide);

  // The object.
  const Lighting* lighting;
  const Pose* pose = nullptr;
  const Style* style;
  uint32_t firstPart;
  ObjectSpace space;

  // The chunk. After setting them, call `prepare`.
  const ChunkView* chunk;
  const Material* material;
  SurfaceLook look;
  LampMask lamps;
  LightColors evenLight;  ///< Its ambient is the light on what is unlit.
  const FogTable* fog;
  void prepare();

  // These may be changed after `prepare`.
  const KnotLight* knotLight;  ///< If not null, it lights every face.
  const void* knotContext;
  /// If not null, it changes the light at each corner. Tiny faces then need no knots.
  void (*relightCorner)(const Surface& surface, uint32_t vertex, Shine& shine);

  const SurfaceShader* shader;
  mutable TexelSampler sampler;
  int32_t lampDetail;  ///< From `Lighting::detailOf`.
  bool dithers;
  uint32_t opacity;  ///< 256 is full.

  /// In 32nds of a step, for four rows of four pixels.
  MIDGE_INLINE const uint8_t* roundings() const { return kRoundings.of[dithers ? 1 : 0]; }
  ViewVector position(uint32_t vertex) const;
  /// Of the side that shows.
  ViewVector normal(const NamedFace& face, int corner);
  /// Fills in all but the UVs, from the light and a vertex colour.
  void toValues(const Shine& shine, Color vertexColor, int32_t* values) const;
  void uvOf(const NamedFace& face, int corner, int32_t* values);
  Color colorOf(uint32_t vertex) const { return look.hasColors ? chunk->color(vertex) : Color::white(); }
  /// For a piece whose values 1 and 2 are the UVs.
  MIDGE_INLINE void chooseLevel(const Piece& piece) const {
    if (sampler.hasLevels())
      sampler.chooseLevel(asSigned(piece.steps[1]), asSigned(piece.steps[2]), piece.rowSteps[0], piece.rowSteps[1]);
  }
  PieceShader pieceShader() const;

 private:
  struct Roundings {
    uint8_t of[2][16];
  };
  static const Roundings kRoundings;

  template <class Triangle>
  static void paint(Paint& paint, const Triangle& triangle);
  MIDGE_INLINE bool needsPositions() const { return shininess_ != 0 || lamps != lighting->directional(); }
  bool hasHighlightAtCorners(const NamedFace& face);
  bool needsLampKnots(const NamedFace& face) const;
  void lightCorner(const NamedFace& face, int corner, uint16_t (&kept)[6]);
  const uint16_t* lightAt(const NamedFace& face, int corner);
  void valuesOf(const NamedFace& face, int corner, int32_t* values);
  ViewVector faceNormal(const NamedFace& face) const;

  int32_t scales_[3];  ///< From light to a value, in Q8.
  int32_t highlightScales_[3];
  int32_t uvOrigin_[2];

  int32_t shininess_;
  DepthUse depthUse_;
  uint32_t normalFace_;  ///< The `numberAndSide` whose normal is `faceNormal_`.
  ViewVector faceNormal_;
  uint32_t isLit_[kMaxChunkVertices / 32];  ///< A bit for each vertex whose front is in `lit_`.
  uint16_t litOnce_[6];
  uint16_t lit_[kMaxChunkVertices][6];  ///< The top bits of its values, but for the UVs.
};

/// Draws a triangle under a KnotLight.
void drawByKnots(Surface& surface, const KnotLight& light, const Target& target, const WideTriangle& triangle,
                 const NamedFace& face);

extern const Finish kOpaqueFinish;
/// The frame's lights, from the interpolated normal and position.
extern const KnotLight kLampKnots;
extern const KnotLight kGlossyKnots;

}  // namespace midge::detail

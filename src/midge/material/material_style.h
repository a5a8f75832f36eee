// The Style of objects that have materials, or that are in a frame with more than the plain light.
#pragma once

#include "midge/material/surface.h"
#include "midge/render/canvas.h"

namespace midge::detail {

class MaterialStyle : public Style {
 public:
  /// Each checks an object's materials and readies the style for it.
  Status dress(Submissions& submissions, const MeshInstance& instance, Pose& pose);
  Status dress(Submissions& submissions, PropField& field);

  /// In a frame that has run out of room, counts the most that they would have taken.
  static void reserveShared(Submissions& submissions);

  uint8_t traitsOf(const Pose& pose, const Chunk& chunk, uint32_t part) const override;
  void bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const override;

 protected:
  const Material& materialOf(const Mesh& mesh, const Mesh& finest, uint32_t subMesh) const;
  const Mesh& finestOf(uint32_t part) const;
  static SurfaceLook lookOf(const Pose& pose, const SubMesh& part, const Material& material);
  /// Whether painters that know nothing of materials sample and cover as it should, dithering apart.
  static bool isPlain(const Material& material, const SurfaceLook& look);
  /// The first half of `bind`: views the chunk and fills in all that `Surface::prepare` needs.
  Surface& bindSurface(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const;
  /// The second half, for when the plain painters will not do.
  static void paintWith(Surface& surface, Canvas& canvas);

 private:
  void start(Submissions& submissions);
  Status check(Submissions& submissions, const void* submitted, const Mesh& mesh, const Mesh& finest) const;

  const Lighting* lighting_;
  Surface* surfaces_;
  const Materials* materials_;  ///< The object's own, if it has any.
  const Mesh* finest_;          ///< Null for placements.
  const PropField* field_;
};

}  // namespace midge::detail

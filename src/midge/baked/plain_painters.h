// The painters of baked surfaces that need nothing of a material but a colour and a plain texture.
#pragma once

#include "midge/baked/light_sampler.h"
#include "midge/render/paint.h"

namespace midge::detail {

/// One worker's chunk in hand.
struct BakedChunk {
  LightSampler light;

  // For the plain painters.
  const Texture* texture;
  TexelGrid grid;
  uint32_t uvScale[2];
  int32_t tintQ8[3];
  bool isTinted;

  /// Has the paint draw the chunk that it views. The look has no vertex colours or holes.
  void paintPlainly(Paint& paint, const SurfaceLook& look, const MeshHeader& header);
};

}  // namespace midge::detail

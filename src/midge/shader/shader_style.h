// The part of drawing with a shader that does not depend on its type.
#pragma once

#include "midge/effects/fogged_blend.h"
#include "midge/lines/mesh_lines.h"
#include "midge/render/paint.h"
#include "midge/render/renderer.h"
#include "midge/shader/vertex_inputs.h"

namespace midge::detail {

class ShaderStyle;

/// One worker's state, which a frame's shaders share. The words of each vertex follow it.
struct ShaderWork {
  VertexInputs inputs;
  const ShaderStyle* style = nullptr;
  const void* shader;
  const FogTable* fog;
  PixelPosition origin;  ///< Of the frame.
  /// Whether the vertex function has run for a vertex. It runs only for those of faces that reach a pixel.
  alignas(4) uint8_t isKnown[kMaxChunkVertices];
  uint16_t moved[kMaxChunkVertices][3];

  MIDGE_INLINE int32_t* words() { return reinterpret_cast<int32_t*>(this + 1); }
  MIDGE_INLINE static ShaderWork& of(const Paint& paint) { return *static_cast<ShaderWork*>(paint.context); }
};

/// A shader's type as constants and functions.
struct ShaderProgram {
  AttributeNames attributes;
  Painters painters;
  void (*paintLine)(Paint&, const Target&, const TracedLine&, uint32_t a, uint32_t b);
  /// Null, like the next, unless it moves vertices. Returns where a vertex goes, and sets where it was.
  Vector3 (*move)(const void* shader, const VertexInputs&, uint32_t vertex, Vector3& from);
  float (*maxDisplacement)(const void* shader);
  uint16_t shaderBytes;
  uint8_t words;
  bool blends;
  bool twoSided;
};

// Each copies the shader.
Status submitShaded(Submissions& submissions, FrameStats& stats, const MeshInstance& instance, const Transform* parent,
                    const ShaderProgram& program, const void* shader);
Status submitShaded(Submissions& submissions, FrameStats& stats, const PlacementSet& set, const ShaderProgram& program,
                    const void* shader);

}  // namespace midge::detail

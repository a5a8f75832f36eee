// Holding a simplified surface to its original.
#pragma once

#include "pack/geometry.h"

namespace midge::host {

/// For each triangle of `indices`, over the geometry's vertices, the geometry's own triangle nearest to its middle.
std::vector<uint32_t> trianglesUnder(const std::vector<uint32_t>& indices, const Geometry& geometry);

/// Replaces the normals that `simpler` inherited, each true of one point only, with those whose interpolation best
/// matches the original's over the whole surface. Gives the farthest that a vertex of the original, or the middle of
/// one of its triangles, lies from `simpler`, which must have triangles; in a tangle it may give more.
float fitToOriginal(Geometry& simpler, const Geometry& original);

}  // namespace midge::host

#pragma once

#include "midge/mesh/encoder.h"
#include "midge/streams/stream_data.h"

namespace midge {

/// Packs the triangles, with a sub-mesh for each range: `Mesh packed(encodeMesh(streamMesh.data()))`.
/// The packed format has no custom attributes or alpha, which are left out, and no lines or points, which are refused.
EncodedMesh encodeMesh(const StreamData& data, const EncodeOptions& options = {});

}  // namespace midge

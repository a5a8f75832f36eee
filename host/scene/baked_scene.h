// The file that holds a scene's baked light: an asset with an instance for each still object, in the scene's order.
// One that is not baked has no lightmap, and a scale of zero.
#pragma once

#include <string>

#include "scene/packed_scene.h"

namespace midge::host {

/// Changes with the light file, and with all in the scene that it was worked out from. `scene` is from `packMeshes`.
std::string bakeFingerprint(const PackedScene& scene, const AssetHeader& light);

/// Gives the objects of a scene from `packMeshes` their lightmaps, and the meshes that go with those. Throws FileError.
void applyBakedLight(PackedScene& scene);

/// A baked scene as one asset, with its objects as they stand in the first view.
AssetData bakedAsset(PackedScene scene);

}  // namespace midge::host

#include "scene/baked_scene.h"

#include <map>

#include "import/file_error.h"
#include "midge/mesh/checksum.h"
#include "pack/baked_packer.h"
#include "pack/byte_writer.h"
#include "pack/unpack.h"

namespace midge::host {
namespace {

void dropUnusedMeshes(PackedScene& scene) {
  std::vector<PackedMesh> all = std::move(scene.asset.meshes);
  std::map<uint32_t, uint32_t> kept;
  scene.asset.meshes.clear();
  for (SceneObject& object : scene.objects) {
    const auto [entry, isNew] = kept.try_emplace(object.mesh, scene.asset.meshes.size());
    for (bool goesOn = isNew; goesOn; goesOn = scene.asset.meshes.back().coarserError.has_value()) {
      scene.asset.meshes.push_back(std::move(all[object.mesh++]));
    }
    object.mesh = entry->second;
  }
}

}  // namespace

std::string bakeFingerprint(const PackedScene& scene, const AssetHeader& light) {
  ByteWriter facts;
  const auto add = [&facts](const auto&... values) { (facts.add(values), ...); };
  const Light& sun = scene.file.light;
  add(light.checksum, sun.direction, sun.ambient, sun.diffuse, sun.ambientColor, sun.diffuseColor);
  add(scene.file.groundColor.value_or(sun.ambientColor));
  for (const Lamp& lamp : scene.file.lamps)
    add(lamp.kind, lamp.color, lamp.strength, lamp.position, lamp.direction, lamp.range, lamp.innerAngle,
        lamp.outerAngle);
  for (const SceneObject& object : scene.objects) {
    if (object.spin != 0) continue;
    add(scene.asset.meshes[object.mesh].header().checksum, object.transform(), object.color);
    for (const MaterialRecord& material : scene.asset.meshes[object.mesh].materials) add(material);
    const ObjectEffects& effects = object.effects;
    add(effects.castShadows, effects.emissive, effects.glowColor, effects.glowIntensity);
  }
  facts.reserve(0, 4);
  return std::to_string(checksum(reinterpret_cast<const uint8_t*>(facts.bytes().data()), facts.size()));
}

void applyBakedLight(PackedScene& scene) {
  const std::vector<uint32_t> words = readAssetFile(scene.file.bakedLight);
  const AssetHeader& header = headerOf(words);
  const auto stale = [&] {
    return FileError(scene.file.path,
                     "its still objects, their models or its lights have changed since it was baked; "
                     "run midge bake again, or remove bakedLight");
  };
  if (bakeFingerprint(scene, header) != scene.file.bakeFingerprint) throw stale();
  Asset light;
  if (const Status status = light.load(words.data(), 4 * words.size()); !status)
    throw FileError(scene.file.bakedLight, status.message());

  AssetData& asset = scene.asset;
  std::map<uint32_t, uint32_t> meshes;
  uint32_t next = 0;
  for (SceneObject& object : scene.objects) {
    if (object.spin == 0 && next == light.numInstances()) throw stale();
    const Lightmap* lightmap = object.spin == 0 ? light.lightmap(next++) : nullptr;
    asset.lightmaps.push_back(copyOf(lightmap));
    // The shadows of still objects are in the baked light, and would otherwise darken twice.
    if (object.spin == 0) object.effects.castShadows = object.effects.blobShadow = false;
    if (lightmap == nullptr) continue;
    if (lightmap->palette != nullptr && asset.lightPalette.empty()) {
      asset.lightPalette.assign(lightmap->palette, lightmap->palette + Lightmap::kPaletteSize);
    }
    const auto [entry, isNew] = meshes.try_emplace(header.instances()[next - 1].mesh, asset.meshes.size());
    if (isNew) {
      PackedMesh mesh = asset.meshes[object.mesh];
      mesh.words = wordsOf(light.mesh(entry->first));
      mesh.coarserError.reset();
      asset.meshes.push_back(std::move(mesh));
    }
    object.mesh = entry->second;
  }
  dropUnusedMeshes(scene);
}

AssetData bakedAsset(PackedScene scene) {
  for (const SceneObject& object : scene.objects) scene.asset.instances.push_back(instanceOf(object));
  return std::move(scene.asset);
}

}  // namespace midge::host

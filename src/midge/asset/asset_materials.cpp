// Apart, because it links the painters of materials.
#include "midge/asset/asset.h"

namespace midge {

void Asset::bindMaterials(const MaterialRoom& room, void (*finish)(const MaterialRecord&, Material&)) {
  uint32_t used = 0;
  for (uint32_t i = 0; i < header_->meshCount; ++i) {
    const MaterialRecord* records = header_->materialsOf(i);
    if (records == nullptr) continue;
    Mesh& owner = parts_.meshes[i];
    room.lists[i] = Materials(room.pointers + used, owner.numSubMeshes());
    owner.setMaterial(&room.lists[i]);
    for (uint32_t part = 0; part < owner.numSubMeshes(); ++part, ++used) {
      const MaterialRecord& record = records[part];
      Material& material = room.materials[used];
      room.pointers[used] = &material;
      material.setWrap(record.wraps[0], record.wraps[1])
          .setFilter(record.filter)
          .setDepthBias(record.depthBias)
          .setDithering(record.has(MaterialRecord::kDithering))
          .setSpecular(record.shininess, record.specularColor,
                       record.has(MaterialRecord::kPerPixel) ? Highlights::kPerPixel : Highlights::kPerVertex);
      const uint32_t texture = owner.subMesh(part).texture;
      if (record.has(MaterialRecord::kMatcap) && texture < owner.numTextures())
        material.setMatcap(owner.textures() + texture);
      if (record.has(MaterialRecord::kSingleColor)) owner.setSingleColorLighting(true);
      finish(record, material);
    }
  }
}

}  // namespace midge

#include "midge/streams/vertex_layout.h"

namespace midge {

const Attribute* VertexLayout::find(const char* name) const {
  for (uint32_t i = 0; i < count_; ++i) {
    if (attributes_[i].name == name || __builtin_strcmp(attributes_[i].name, name) == 0) return &attributes_[i];
  }
  return nullptr;
}

Status VertexLayout::status() const {
  const auto allows = [this](const char* name, uint32_t fewest, uint32_t most) {
    const Attribute* found = find(name);
    return found == nullptr || (found->components >= fewest && found->components <= most);
  };
  bool isGood = !isBad_ && allows(kPosition, 2, 3) && allows(kNormal, 3, 4) && allows(kColor, 3, 4) &&
                allows(kUV0, 2, 2) && allows(kUV1, 2, 2);
  for (uint32_t i = 0; i < count_; ++i) isGood = isGood && find(attributes_[i].name) == &attributes_[i];
  if (!isGood) return {Error::kBadLayout};
  return {find(kPosition) != nullptr ? Error::kNone : Error::kNoPositions};
}

}  // namespace midge

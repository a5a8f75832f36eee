// Many still props, at 12 bytes each, drawn from flash.
#pragma once

#include <cstdint>

#include "midge/mesh/mesh.h"

namespace midge {

constexpr uint8_t kPlacementVisible = 1;
constexpr uint32_t kMaxPlacements = 1U << 22;
/// A prop has at most this many chunks, which is about 60,000 triangles.
constexpr uint32_t kMaxPropChunks = 1U << 10;

struct Placement {
  uint8_t prop = 0;  ///< Index into the set's props.
  uint8_t yaw = 0;   ///< In 256ths of a turn, from +Z towards +X.
  int16_t x = 0;     ///< In the set's units, like y and z.
  int16_t y = 0;
  int16_t z = 0;
  uint8_t flags = kPlacementVisible;
  Color color = Color::white();
};
static_assert(sizeof(Placement) == 12);

/// A node of a set's spatial index: the box around the positions of a run of placements. Node 0 has them all; node n
/// gives the first half of its run (rounded down) to node 2n + 1 and the rest to 2n + 2.
struct PlacementNode {
  int16_t low[3];
  int16_t high[3];
};

/// Refers to arrays that stay the caller's. It and they may all be in flash.
struct PlacementSet {
  const Placement* placements = nullptr;
  uint32_t count = 0;
  const Mesh* const* props = nullptr;
  uint32_t propCount = 0;
  float unitScale = 1;  ///< World units in one unit of a placement's position. It does not scale the props.
  Vector3 origin{};     ///< Where position (0, 0, 0) is in the world.
  /// Optional: `placementIndexSize(count)` nodes from `buildPlacementIndex`. Without it a frame tests every placement.
  const PlacementNode* index = nullptr;
  const Materials* materials = nullptr;  ///< Optional: in place of each prop's own.
};

/// How many nodes the index of `count` placements has: at most one for every four placements, and at least one.
constexpr uint32_t placementIndexSize(uint32_t count) {
  uint32_t leaves = 1;
  while (leaves < kMaxPlacements && leaves * 16 < count) leaves *= 2;
  return 2 * leaves - 1;
}

/// Reorders the placements so that neighbours are adjacent, and fills `index`. It allocates nothing. If `ids` is given,
/// its `count` values are reordered alike, so that the caller can still tell which placement is which.
/// Only a change of position calls for a rebuild.
void buildPlacementIndex(Placement* placements, uint32_t count, PlacementNode* index, uint32_t* ids = nullptr);

}  // namespace midge

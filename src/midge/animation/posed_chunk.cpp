// The part of PosedMesh that deforms one chunk.
#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/animation/posed_mesh.h"
#include "midge/math/lanes.h"
#include "midge/mesh/scratch.h"

namespace midge::detail {
namespace {

/// One over a length in Q12, by its square in 32nds.
struct InverseLengths {
  static constexpr uint32_t kCount = 288;
  uint16_t valuesQ12[kCount];

  constexpr InverseLengths() : valuesQ12() {
    float inverse = 8;
    for (uint32_t i = 0; i < kCount; ++i) {
      const float squared = (static_cast<float>(i) + 0.5F) / 32;
      inverse /= 2;
      for (int step = 0; step < 8; ++step) inverse *= 1.5F - 0.5F * squared * inverse * inverse;
      valuesQ12[i] = static_cast<uint16_t>(inverse * 4096);
    }
  }
};
constexpr InverseLengths kInverseLengths;

MIDGE_INLINE LatticePoint unpacked(PackedNormal normal) {
  const int32_t ring = kTurnTable[normal.polar].sine;
  return {ring * kTurnTable[normal.azimuth].sine >> 14, kTurnTable[normal.polar].cosine,
          ring * kTurnTable[normal.azimuth].cosine >> 14};
}

/// A morphed normal, shortened until no component is over 1.
MIDGE_NOINLINE LatticePoint shifted(LatticePoint n, const int16_t (&shiftQ10)[3]) {
  n = {n.x + 16 * shiftQ10[0], n.y + 16 * shiftQ10[1], n.z + 16 * shiftQ10[2]};
  while (greater(greater(magnitude(n.x), magnitude(n.y)), magnitude(n.z)) > kOneQ14) {
    n = {n.x * 3 / 4, n.y * 3 / 4, n.z * 3 / 4};
  }
  return n;
}

MIDGE_INLINE void storeNormal(const int32_t (&turnQ14)[9], const LatticePoint& n, PlainNormal& out) {
  int32_t turnedQ13[3];
  int32_t squared = 0;
  unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
    turnedQ13[row] = (turnQ14[row] * n.x + turnQ14[3 + row] * n.y + turnQ14[6 + row] * n.z) >> 15;
    squared += turnedQ13[row] * turnedQ13[row];
  });
  const int32_t inverse =
      kInverseLengths.valuesQ12[lesser<uint32_t>(wrapping(squared) >> 21, InverseLengths::kCount - 1)];
  unrolled<3>([&](int row)
                  MIDGE_INLINE_LAMBDA { out.xyz[row] = static_cast<int16_t>(turnedQ13[row] * inverse >> 11); });
}

}  // namespace

/// What the morph targets together do to a chunk.
struct PosedMesh::Shifts {
  int32_t positions[kMaxChunkVertices][3];
  int16_t normalsQ10[kMaxChunkVertices][3];
};

ChunkView PosedMesh::view(uint32_t chunk, ChunkScratch& scratch, bool needsShape) const {
  ChunkView result = stored_.chunkView(chunk);
  if (needsShape) {
    rig_.chunkSkins(part_)[chunk].morphCount != 0 ? morphAndDeform(chunk, result, scratch)
                                                  : deform(chunk, result, nullptr, scratch);
  }
  result.setChunk(getChunk(chunk));
  result.setPositions(scratch.positions);
  if (has(kVertexNormals)) result.setPlainNormals(scratch.normals);
  return result;
}

MIDGE_NOINLINE void PosedMesh::morphAndDeform(uint32_t chunk, const ChunkView& from, ChunkScratch& scratch) const {
  const ChunkSkin& skin = rig_.chunkSkins(part_)[chunk];
  Shifts shifts;
  bool isMorphed = false;
  const auto* run = rig_.at<MorphRun>(skin.morphOffset);
  for (uint32_t i = skin.morphCount; i > 0; --i, run = run->next()) {
    const int32_t shiftQ12 = morphShiftsQ12_[run->morph];
    if (shiftQ12 == 0) continue;
    if (!isMorphed) fillWords(reinterpret_cast<uint32_t*>(&shifts), sizeof shifts / 4, 0);
    isMorphed = true;
    for (const MorphOffset& offset : *run) {
      unrolled<3>([&](int axis) MIDGE_INLINE_LAMBDA {
        shifts.positions[offset.vertex][axis] += (offset.position[axis] * shiftQ12 + 2048) >> 12;
        int16_t& normal = shifts.normalsQ10[offset.vertex][axis];
        normal = static_cast<int16_t>(normal + offset.normal[axis] * shiftQ12 / (4 * kMorphNormalUnit));
      });
    }
  }
  const int32_t reach = isMorphed ? morphReach(chunk) : 0;
  for (uint32_t i = 0; isMorphed && i < from.chunk().positionCount; ++i) {
    for (int32_t& along : shifts.positions[i]) along = within(along, -reach, reach);
  }
  deform(chunk, from, isMorphed ? &shifts : nullptr, scratch);
}

MIDGE_NOINLINE void PosedMesh::deform(uint32_t chunk, const ChunkView& view, const Shifts* shifts,
                                      ChunkScratch& scratch) const {
  const ChunkView from = view;
  const ChunkSkin& skin = rig_.chunkSkins(part_)[chunk];
  const uint8_t* bytes = rig_.at<uint8_t>(skin.boneOffset) + skin.boneCount;
  const bool hasNormals = has(kVertexNormals);
  uint32_t corner[3];
  uint32_t posedCornerQ16[3];
  unrolled<3>([&](int axis) MIDGE_INLINE_LAMBDA {
    corner[axis] = wrapping(from.chunk().corner[axis] - stored_.header().extent[axis] / 2);
    posedCornerQ16[axis] = uint32_t{getChunk(chunk).corner[axis]} << 16;
  });
  for (uint32_t group = skin.groupCount; group > 0; --group) {
    int32_t m[9] = {};
    uint32_t start[3] = {};
    int32_t size = 0;
    const uint8_t* end = bytes + 1 + 2 * *bytes;
    for (++bytes; bytes != end; bytes += 2) {
      const BoneMatrix& bone = bones_[bytes[0]].matrix;
      const int32_t weight = bytes[1] + 1;
      unrolled<9>([&](int i) MIDGE_INLINE_LAMBDA { m[i] += bone.linearQ16[i] * weight; });
      unrolled<3>([&](int i) MIDGE_INLINE_LAMBDA { start[i] += wrapping(bone.translationQ8[i]) * wrapping(weight); });
      size += bone.sizeQ16 * weight;
    }
    unrolled<9>([&](int i) MIDGE_INLINE_LAMBDA { m[i] >>= 8; });
    const auto along = [&m](int row, uint32_t x, uint32_t y, uint32_t z) MIDGE_INLINE_LAMBDA {
      return wrapping(m[row]) * x + wrapping(m[3 + row]) * y + wrapping(m[6 + row]) * z;
    };
    unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
      start[row] += along(row, corner[0], corner[1], corner[2]) - posedCornerQ16[row];
    });

    const uint8_t* vertices = bytes + 2;
    const uint8_t* sharers = vertices + bytes[0];
    bytes = sharers + bytes[1];
    for (const uint8_t* vertex = vertices; vertex != sharers; ++vertex) {
      const uint32_t index = *vertex;
      LatticePoint p = from.offset(index);
      if (MIDGE_UNLIKELY(shifts != nullptr)) {
        p = {p.x + shifts->positions[index][0], p.y + shifts->positions[index][1], p.z + shifts->positions[index][2]};
      }
      unrolled<3>([&](int row) MIDGE_INLINE_LAMBDA {
        scratch.positions[index][row] =
            static_cast<uint16_t>((start[row] + along(row, wrapping(p.x), wrapping(p.y), wrapping(p.z))) >> 16);
      });
    }
    if (!hasNormals) continue;
    const int32_t perSize = (1 << 30) / ((size >> 8) + 1);
    unrolled<9>([&](int i) MIDGE_INLINE_LAMBDA { m[i] = m[i] * perSize >> 16; });
    for (const uint8_t* vertex = vertices; vertex != bytes; ++vertex) {
      LatticePoint normal = unpacked(from.normal(*vertex));
      if (MIDGE_UNLIKELY(shifts != nullptr)) normal = shifted(normal, shifts->normalsQ10[*vertex]);
      storeNormal(m, normal, scratch.normals[*vertex]);
    }
  }
}

}  // namespace midge::detail

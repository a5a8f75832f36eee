// A static mesh's triangles, lines and points, grouped by place, so that the order of its indices costs nothing.
#pragma once

#include "midge/mesh/scratch.h"
#include "midge/streams/chunk_list.h"
#include "midge/streams/stream_lattice.h"

namespace midge::detail {

class SortedLists {
 public:
  /// Strips and fans are joined up already, and what fits one chunk has nothing to gain.
  static bool suits(const DrawRange& range) {
    return isList(range.topology) && range.numPrimitives() > primitivesPerChunk(range.topology);
  }

  void clear() { count_ = words_ = 0; }
  /// Appends the chunks of a range.
  Status add(const StreamData& data, const DrawRange& range, const StreamLattice& lattice);
  /// Gives back the room that was kept for more.
  Status trim();

  uint32_t count() const { return count_; }
  ChunkList operator[](uint32_t index) const;

 private:
  struct Primitive;

  Status addRun(const StreamData& data, const DrawRange& range, Primitive* first, Primitive* end);
  Status store(const ChunkList& list);

  // Each list is a word of counts, its vertices, and its faces.
  Scratch<uint32_t> lists_;
  Scratch<uint32_t> starts_;
  uint32_t count_ = 0;
  uint32_t words_ = 0;
  IndexType type_ = IndexType::k16;
};

}  // namespace midge::detail

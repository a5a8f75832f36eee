#pragma once

#include <vector>

#include "midge/render/renderer.h"

namespace midge::host {

/// A renderer's memory, which grows to whatever a frame asks for.
class GrowingMemory {
 public:
  explicit GrowingMemory(size_t bytes = 2 << 20) : words_(bytes / 8) {}

  /// Calls `Status frame(Renderer&)`, which begins and ends a frame, until it has had enough.
  template <class Frame>
  Status draw(const RendererConfig& config, const Frame& frame) {
    while (true) {
      Renderer renderer(config, words_.data(), bytes());
      const Status status = frame(renderer);
      stats_ = renderer.stats();
      if (status.error != Error::kRendererMemoryTooSmall || status.bytesNeeded <= bytes()) return status;
      words_.resize(status.bytesNeeded / 4);
    }
  }

  size_t bytes() const { return 8 * words_.size(); }
  /// Of the last frame.
  const FrameStats& stats() const { return stats_; }

 private:
  std::vector<uint64_t> words_;
  FrameStats stats_;
};

}  // namespace midge::host

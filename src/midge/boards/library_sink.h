#pragma once

#include "midge/display/dma_sink.h"

namespace midge::detail {

/// What the sinks for Arduino display libraries share. Their `endWrite` waits for the transfer, and must come from
/// the task that called `startWrite`, so the bus is held from `begin` to `end` and not for each band.
template <class Display>
class LibrarySink : public DmaSink {
 public:
  /// Lets other devices use the bus, until the next `begin`. False if a transfer has stalled.
  bool end() {
    if (!holdsBus_) return true;
    if (!settle()) return false;
    display_.endWrite();
    holdsBus_ = false;
    return true;
  }

  int width() const final { return holdsBus_ ? display_.width() : 0; }
  int height() const final { return holdsBus_ ? display_.height() : 0; }

 protected:
  explicit LibrarySink(Display& display) : display_(display) {}
  ~LibrarySink() = default;

  void holdBus() {
    if (!holdsBus_) display_.startWrite();
    holdsBus_ = true;
  }

  Display& display_;

 private:
  bool holdsBus_ = false;
};

}  // namespace midge::detail

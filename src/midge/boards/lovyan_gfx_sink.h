// Any display or sprite of LovyanGFX 1.x.
#pragma once

#include <LovyanGFX.hpp>

#include "midge/boards/library_sink.h"

namespace midge {

class LovyanGfxSink final : public detail::LibrarySink<lgfx::LovyanGFX> {
 public:
  explicit LovyanGfxSink(lgfx::LovyanGFX& display) : LibrarySink(display) {}
  ~LovyanGfxSink() { end(); }

  /// Takes the bus. Call it after the display's `init`.
  void begin() { holdBus(); }

 private:
  bool start(const Band& band) override {
    // The type states the byte order, whatever setSwapBytes says, and a 16-bit panel takes it without a copy.
    display_.pushImageDMA(band.x, band.y, band.width, band.height,
                          reinterpret_cast<const lgfx::swap565_t*>(band.pixels));
    return true;
  }
  bool waitUntilIdle(uint32_t milliseconds) override {
    return poll([this] { return display_.dmaBusy(); }, [] { return lgfx::millis(); }, milliseconds);
  }
};

}  // namespace midge

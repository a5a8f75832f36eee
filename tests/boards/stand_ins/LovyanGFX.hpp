// The part of LovyanGFX 1.2 that Midge uses.
#pragma once

#include "Arduino.h"
#include "display_library.h"

namespace lgfx {

using ::millis;

struct swap565_t {
  uint16_t raw;
};

class LovyanGFX : public stand_in::DisplayLibrary {
 public:
  /// Outside a transaction it returns only when the pixels have gone.
  void pushImageDMA(int32_t x, int32_t y, int32_t columns, int32_t rows, const swap565_t* pixels) {
    startWrite();
    startImage(x, y, columns, rows, pixels);
    endWrite();
  }
};

}  // namespace lgfx

/// The real library declares it when LGFX_AUTODETECT is defined.
using LGFX = lgfx::LovyanGFX;

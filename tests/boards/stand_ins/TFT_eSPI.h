// The part of TFT_eSPI 2.5 that Midge uses, on an ESP32.
#pragma once

#include "Arduino.h"
#include "display_library.h"

#define ESP32_DMA

class TFT_eSPI : public stand_in::DisplayLibrary {
 public:
  bool initDMA() { return !DMA_Enabled && (DMA_Enabled = canStartDma); }

  void pushImageDMA(int32_t x, int32_t y, int32_t columns, int32_t rows, uint16_t* pixels) {
    if (!DMA_Enabled) return;
    stand_in::board().require(holdsBus(), "DMA without startWrite leaves the panel unselected");
    push(x, y, columns, rows, pixels);
  }
  void pushImage(int32_t x, int32_t y, int32_t columns, int32_t rows, uint16_t* pixels) {
    push(x, y, columns, rows, pixels);
    stand_in::board().waitForever();
  }

  bool DMA_Enabled = false;
  bool canStartDma = true;  ///< Not in the real class.

 private:
  void push(int x, int y, int columns, int rows, uint16_t* pixels) {
    for (int i = 0; getSwapBytes() && i < columns * rows; ++i) pixels[i] = __builtin_bswap16(pixels[i]);
    startImage(x, y, columns, rows, pixels);
  }
};

// What TFT_eSPI and LovyanGFX have in common.
#pragma once

#include <cstdint>
#include <thread>

#include "board.h"

namespace stand_in {

class DisplayLibrary {
 public:
  bool init() {
    setRotation(0);
    return true;
  }
  void setRotation(int rotation) { board().setUpPanel(rotation); }
  int width() const { return board().width(); }
  int height() const { return board().height(); }
  void setSwapBytes(bool swap) { swapsBytes_ = swap; }
  bool getSwapBytes() const { return swapsBytes_; }

  void startWrite() {
    if (depth_++ == 0) writer_ = std::this_thread::get_id();
  }
  void endWrite() {
    board().require(depth_ > 0, "endWrite without startWrite");
    if (--depth_ != 0) return;
    board().require(writer_ == std::this_thread::get_id(), "the bus's mutex was given back by another task");
    board().waitForever();
  }
  bool dmaBusy() {
    if (board().isBusy()) board().advance(20);
    return board().isBusy();
  }
  bool holdsBus() const { return depth_ > 0; }

 protected:
  void startImage(int x, int y, int columns, int rows, const void* pixels) {
    board().setWindow(x, y, columns, rows);
    board().startTransfer(pixels, sizeof(uint16_t) * columns * rows);
  }

 private:
  int depth_ = 0;
  std::thread::id writer_;
  bool swapsBytes_ = false;
};

}  // namespace stand_in

// Runs a sketch, or with ESP_IDF_MAIN a program's app_main, on the simulated board until it has sent a few frames.
// It fails on a fault, or unless the display shows a picture.
// usage: PROGRAM [PICTURE.rgb565]
#include <cstdlib>
#include <set>

#include "Arduino.h"

extern "C" void app_main();

namespace {

// It exists before the firmware's globals, as a real one does.
stand_in::Board board __attribute__((init_priority(101)));
const char* pictureFile = nullptr;

/// Firmware never ends, so its destructors do not run.
[[noreturn]] void switchOff() {
  const std::vector<uint16_t> picture = board.picture(0, 0, board.width(), board.height());
  std::set<uint16_t> colors;
  for (size_t i = 0; i < picture.size(); i += 7) colors.insert(picture[i]);
  colors.erase(stand_in::Board::kUntouched);
  board.require(colors.size() >= 3, "the display shows no picture");
  if (std::FILE* file = pictureFile != nullptr ? std::fopen(pictureFile, "wb") : nullptr) {
    std::fwrite(picture.data(), sizeof picture[0], picture.size(), file);
  }
  std::fputs(board.serial.c_str(), stdout);
  for (const std::string& fault : board.faults) std::printf("%s\n", fault.c_str());
  std::fflush(nullptr);
  std::_Exit(board.faults.empty() ? 0 : 1);
}

}  // namespace

int main(int count, char** arguments) {
  if (count > 1) pictureFile = arguments[1];
#ifdef ESP_IDF_MAIN
  board.afterTransfer = [] {
    if (board.bytesSent >= 32 * 320 * 240 * 2) switchOff();
  };
  app_main();
  board.require(false, "app_main returned");
#else
  setup();
  for (int frame = 0; frame < 3; ++frame) loop();
  board.advance(100'000);
#endif
  switchOff();
}

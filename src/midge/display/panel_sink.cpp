#define MIDGE_PLAIN_LOOPS
#include "midge/base/tuned.h"

#include "midge/display/panel_sink.h"

#include <initializer_list>

namespace midge {
namespace {

enum Command : uint8_t {
  kReset = 0x01,
  kLeaveSleep = 0x11,
  kInversionOff = 0x20,
  kInversionOn = 0x21,
  kDisplayOn = 0x29,
  kColumns = 0x2A,
  kRows = 0x2B,
  kWritePixels = 0x2C,
  kAddressMode = 0x36,
  kPixelFormat = 0x3A,
};

enum AddressMode : uint8_t { kBlueFirst = 0x08, kExchange = 0x20, kFlipColumns = 0x40, kFlipRows = 0x80 };

/// What the chips ask for after a reset, and after leaving sleep.
constexpr uint32_t kSettlingMilliseconds = 120;

/// The chip reads the top six bits of each byte. The bytes may overlap the pixels that have been read.
void widen(const uint16_t* pixels, int count, uint8_t* bytes) {
  for (const uint16_t* end = pixels + count; pixels != end; bytes += 3) {
    const uint32_t pixel = *pixels++;
    bytes[0] = (pixel >> 8 & 0xF8) | pixel >> 13;
    bytes[1] = pixel >> 3 & 0xFC;
    bytes[2] = pixel << 3 | (pixel >> 2 & 7);
  }
}

}  // namespace

int PanelSink::rotation() const {
  if (config_.rotation != PanelConfig::kBySize) return config_.rotation;
  return config_.width > config_.height ? 1 : 0;
}

bool PanelSink::fitsChip() const {
  const int narrow = config_.chip == PanelChip::kIli9488 ? 320 : 240;
  const int wide = config_.chip == PanelChip::kIli9488 ? 480 : 320;
  const auto fits = [](int offset, int size, int room) { return offset >= 0 && size > 0 && size <= room - offset; };
  const bool onSide = rotation() % 2 != 0;
  return rotation() >= 0 && rotation() < 4 && fits(config_.offsetX, config_.width, onSide ? wide : narrow) &&
         fits(config_.offsetY, config_.height, onSide ? narrow : wide);
}

bool PanelSink::wake() {
  constexpr uint8_t kTurns[] = {0, kExchange | kFlipColumns, kFlipColumns | kFlipRows, kExchange | kFlipRows};
  // ST7789 modules are mostly IPS, which shows a negative. The others' glass is wired mirrored, and blue first.
  const bool isSt7789 = config_.chip == PanelChip::kSt7789;
  uint8_t mode = kTurns[rotation()] ^ (isSt7789 ? 0 : kFlipColumns | kBlueFirst);
  if (config_.mirror) mode ^= (mode & kExchange) != 0 ? kFlipRows : kFlipColumns;
  if (config_.swapRedBlue) mode ^= kBlueFirst;
  const uint8_t format = takesThreeBytes() ? 0x66 : 0x55;

  for (const Command step : {kReset, kLeaveSleep}) {
    if (!command(step, nullptr, 0)) return false;
    sleep(kSettlingMilliseconds);
  }
  return command(kPixelFormat, &format, 1) && command(kAddressMode, &mode, 1) &&
         command(isSt7789 != config_.invert ? kInversionOn : kInversionOff, nullptr, 0) &&
         command(kDisplayOn, nullptr, 0);
}

bool PanelSink::setRange(uint8_t code, int first, int count) {
  const int last = first + count - 1;
  alignas(4) const uint8_t range[] = {static_cast<uint8_t>(first >> 8), static_cast<uint8_t>(first),
                                      static_cast<uint8_t>(last >> 8), static_cast<uint8_t>(last)};
  return command(code, range, sizeof range);
}

bool PanelSink::start(const Band& band) {
  const int count = band.width * band.height;
  return setRange(kColumns, band.x + config_.offsetX, band.width) &&
         setRange(kRows, band.y + config_.offsetY, band.height) &&
         (takesThreeBytes() ? startThreeBytePixels(band.pixels, count)
                            : startPixels(kWritePixels, band.pixels, count * sizeof *band.pixels));
}

/// The first third goes through the staging memory. That leaves room to widen the rest in the band's own buffer,
/// from where it goes while the renderer draws on.
bool PanelSink::startThreeBytePixels(uint16_t* pixels, int count) {
  int staged = 0;
  for (int code = kWritePixels; 3 * staged < count; code = kNoCommand) {
    // Whole words, unless the band ends first.
    int piece = ((count + 2) / 3 - staged + 3) & ~3;
    if (piece > kStagedPixels) piece = kStagedPixels;
    if (piece > count - staged) piece = count - staged;
    if (!settle()) return false;
    widen(pixels + staged, piece, staging_);
    if (!startPixels(code, staging_, 3 * piece)) return false;
    staged += piece;
  }
  if (staged == count) return true;
  widen(pixels + staged, count - staged, reinterpret_cast<uint8_t*>(pixels));
  return settle() && startPixels(kNoCommand, pixels, 3 * (count - staged));
}

}  // namespace midge

#include "cli/pictures.h"

#include <gif_lib.h>

#include <array>
#include <memory>
#include <new>

#include "import/png.h"
#include "midge/math/color.h"
#include "pack/palette.h"

namespace midge::host {
namespace {

int appendGif(GifFileType* gif, const GifByteType* bytes, int size) {
  static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), size);
  return size;
}

/// Writing to memory fails only for want of it.
void require(bool succeeded) {
  if (!succeeded) throw std::bad_alloc();
}

}  // namespace

std::string pngBytes(const Frame& frame) {
  std::vector<Color> colors(frame.pixels.size());
  for (size_t i = 0; i < colors.size(); ++i) colors[i] = Color::fromRgb565(frame.pixels[i]);
  return encodePng(colors.data(), frame.width, frame.height, 3);
}

std::string gifBytes(int count, const std::function<Frame(int)>& frameAt, int centisecondsEach) {
  constexpr size_t kMostKeptPixels = 16 << 20;
  // One palette for all the frames keeps colours from flickering.
  ColorCounter counter;
  std::vector<Frame> frames;
  for (int i = 0; i < count; ++i) {
    Frame frame = frameAt(i);
    for (const uint16_t pixel : frame.pixels) counter.add(pixel);
    if (frames.size() * frame.pixels.size() < kMostKeptPixels) frames.push_back(std::move(frame));
  }
  const ColorCounts counts = counter.counts();
  const std::vector<uint32_t> palette = choosePalette(counts, kRgb565Bits, 256);
  const std::vector<uint8_t> indexOf = nearestEntries(palette, counts);
  std::array<GifColorType, 256> colors{};
  for (size_t i = 0; i < palette.size(); ++i) {
    const Color color = Color::fromRgb565(palette[i]);
    colors[i] = {color.r, color.g, color.b};
  }
  const ColorMapObject map{256, 8, false, colors.data()};

  std::string bytes;
  const auto close = [](GifFileType* gif) { EGifCloseFile(gif, nullptr); };
  std::unique_ptr<GifFileType, decltype(close)> gif(EGifOpen(&bytes, appendGif, nullptr), close);
  require(gif != nullptr);
  EGifSetGifVersion(gif.get(), true);
  const std::array<GifByteType, 3> loopForever{1, 0, 0};
  require(EGifPutScreenDesc(gif.get(), frames[0].width, frames[0].height, 8, 0, &map) == GIF_OK &&
          EGifPutExtensionLeader(gif.get(), APPLICATION_EXT_FUNC_CODE) == GIF_OK &&
          EGifPutExtensionBlock(gif.get(), 11, "NETSCAPE2.0") == GIF_OK &&
          EGifPutExtensionBlock(gif.get(), 3, loopForever.data()) == GIF_OK &&
          EGifPutExtensionTrailer(gif.get()) == GIF_OK);
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centisecondsEach, NO_TRANSPARENT_COLOR};
  std::array<GifByteType, 4> delay{};
  EGifGCBToExtension(&control, delay.data());
  for (int view = 0; view < count; ++view) {
    const Frame frame = view < static_cast<int>(frames.size()) ? std::move(frames[view]) : frameAt(view);
    std::vector<GifPixelType> indices(frame.pixels.size());
    for (size_t i = 0; i < indices.size(); ++i) indices[i] = indexOf[frame.pixels[i]];
    require(EGifPutExtension(gif.get(), GRAPHICS_EXT_FUNC_CODE, 4, delay.data()) == GIF_OK &&
            EGifPutImageDesc(gif.get(), 0, 0, frame.width, frame.height, false, nullptr) == GIF_OK &&
            EGifPutLine(gif.get(), indices.data(), static_cast<int>(indices.size())) == GIF_OK);
  }
  gif.reset();
  return bytes;
}

}  // namespace midge::host

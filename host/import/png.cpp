#include "import/png.h"

#include <spng.h>

#include <memory>

#include "import/file_error.h"

namespace midge::host {
namespace {

/// For text and colour profiles, which are compressed too.
constexpr size_t kMostOtherBytes = 64 << 20;

using Context = std::unique_ptr<spng_ctx, void (*)(spng_ctx*)>;

Context contextFor(int flags) {
  Context context(spng_ctx_new(flags), spng_ctx_free);
  if (!context) throw std::bad_alloc();
  return context;
}

void require(int error) {
  if (error == SPNG_EMEM) throw std::bad_alloc();
  if (error == SPNG_IO_EOF) throw BadInput("the image is truncated");
  if (error != SPNG_OK) throw BadInput(std::string("the image is damaged: ") + spng_strerror(error));
}

}  // namespace

void decodePng(std::string_view bytes, Image& image) {
  const Context context = contextFor(0);
  spng_ihdr header{};
  require(spng_set_chunk_limits(context.get(), kMostOtherBytes, kMostOtherBytes));
  require(spng_set_png_buffer(context.get(), bytes.data(), bytes.size()));
  require(spng_get_ihdr(context.get(), &header));
  image.width = static_cast<int>(header.width);
  image.height = static_cast<int>(header.height);
  image.rgba.resize(size_t{4} * header.width * header.height);
  require(spng_decode_image(context.get(), image.rgba.data(), image.rgba.size(), SPNG_FMT_RGBA8, SPNG_DECODE_TRNS));
}

std::string encodePng(const void* pixels, int width, int height, int channels) {
  const Context context = contextFor(SPNG_CTX_ENCODER);
  spng_ihdr header{};
  header.width = width;
  header.height = height;
  header.bit_depth = 8;
  header.color_type = channels == 4 ? SPNG_COLOR_TYPE_TRUECOLOR_ALPHA : SPNG_COLOR_TYPE_TRUECOLOR;
  require(spng_set_option(context.get(), SPNG_ENCODE_TO_BUFFER, 1));
  // Speed matters more than size here.
  require(spng_set_option(context.get(), SPNG_FILTER_CHOICE, SPNG_FILTER_CHOICE_UP));
  require(spng_set_option(context.get(), SPNG_IMG_COMPRESSION_LEVEL, 3));
  require(spng_set_ihdr(context.get(), &header));
  require(spng_encode_image(context.get(), pixels, static_cast<size_t>(width) * height * channels, SPNG_FMT_PNG,
                            SPNG_ENCODE_FINALIZE));
  size_t size = 0;
  int error = 0;
  const std::unique_ptr<void, void (*)(void*)> bytes(spng_get_png_buffer(context.get(), &size, &error), std::free);
  require(error);
  return {static_cast<const char*>(bytes.get()), size};
}

}  // namespace midge::host

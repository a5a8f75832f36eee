// PNG, through libspng. stb would unpack any amount of data behind a small header, and it packs slowly.
#pragma once

#include <string>
#include <string_view>

#include "import/model.h"

namespace midge::host {

/// Sets the size and the pixels. Check the size that the header claims first. Throws BadInput.
void decodePng(std::string_view bytes, Image& image);

/// Rows from the top, of 3 or 4 bytes a pixel.
std::string encodePng(const void* pixels, int width, int height, int channels);

}  // namespace midge::host

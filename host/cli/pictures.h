// Frames as picture files.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

namespace midge::host {

/// RGB565, in rows from the top.
struct Frame {
  int width = 0;
  int height = 0;
  std::vector<uint16_t> pixels;
};

std::string pngBytes(const Frame& frame);

/// An animation that loops. The frames must have one size. A long or large one asks for each frame twice.
std::string gifBytes(int count, const std::function<Frame(int)>& frameAt, int centisecondsEach);

}  // namespace midge::host

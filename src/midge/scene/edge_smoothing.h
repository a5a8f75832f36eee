#pragma once

namespace midge {

/// Drawing one anti-aliases the frame's outlines and creases, and leaves the insides of textured faces as they are.
struct EdgeSmoothing {};

}  // namespace midge

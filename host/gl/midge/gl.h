// The OpenGL ES 3 back end: link midge::gl. Its objects need a current context from their making to their end, and
// they throw gl::Failure.
#pragma once

#include "midge/gl/context.h"
#include "midge/gl/renderer.h"

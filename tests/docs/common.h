// What every page's C++ takes for granted. It is precompiled.
#include <midge.h>

#include <cstdio>
#include <iterator>

extern midge::Renderer renderer;
extern midge::Camera camera;
extern midge::BandSink& display;

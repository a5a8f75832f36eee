// Stops an older compiler before its errors bury the cause. After #error it would go on; after a missing file it does
// not.
#pragma once

#if __cplusplus < 201703L
#include "Midge needs C++17 or later. Compile with -std=gnu++17, or use version 3 of the ESP32 Arduino core"
#endif

#pragma once

#include <midge.h>

namespace game {

/// The colours of one time of day.
struct Daylight {
  midge::Color zenith;
  midge::Color horizon;  ///< Also the fog's.
  midge::Color ambient;
  midge::Color sun;
  midge::Color sea;  ///< Its tint, as it is unlit.
};

/// From 0, which is night, through sunset to 1, which is afternoon.
inline Daylight daylightAt(float share) {
  static constexpr Daylight kHours[] = {
      {{10, 14, 52}, {48, 56, 116}, {104, 116, 200}, {84, 96, 150}, {72, 80, 140}},
      {{64, 60, 150}, {255, 150, 116}, {170, 148, 214}, {255, 150, 96}, {214, 170, 206}},
      {{70, 112, 214}, {255, 208, 164}, {196, 190, 245}, {255, 214, 150}, {255, 236, 236}},
      {{52, 128, 230}, {196, 210, 248}, {200, 204, 255}, {255, 232, 184}, {255, 255, 255}},
      {{44, 128, 236}, {160, 212, 250}, {200, 210, 255}, {255, 242, 208}, {255, 255, 255}}};
  const int place = static_cast<int>(share * 4 * 255);
  const Daylight& from = kHours[place / 256];
  const Daylight& to = kHours[place / 256 + 1];
  const auto mixed = [&](midge::Color Daylight::*member) {
    const auto channel = [&](int a, int b) { return a + (b - a) * (place % 256) / 256; };
    const midge::Color a = from.*member;
    const midge::Color b = to.*member;
    return midge::Color::rgb(channel(a.r, b.r), channel(a.g, b.g), channel(a.b, b.b));
  };
  return {mixed(&Daylight::zenith), mixed(&Daylight::horizon), mixed(&Daylight::ambient), mixed(&Daylight::sun),
          mixed(&Daylight::sea)};
}

}  // namespace game

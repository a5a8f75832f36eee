#include "viewer/panel.h"

#include <algorithm>
#include <cstdio>

namespace midge::host {
namespace {

constexpr int kScale = 2;
constexpr Color kGold{255, 206, 72};
constexpr Color kGrey{168, 178, 208};

std::string printed(const char* format, double value) {
  char text[32];
  std::snprintf(text, sizeof text, format, value);
  return text;
}

/// How many bytes from the start fit a width, without splitting a character.
size_t fitting(std::string_view text, int width) {
  size_t fits = 0;
  for (size_t end = 1; end <= text.size(); ++end) {
    if (end < text.size() && (text[end] & 0xC0) == 0x80) continue;
    if (fits != 0 && measureText(text.substr(0, end), {{}, kScale}).width > width) break;
    fits = end;
  }
  return fits;
}

std::string shortened(const std::string& text, int width) {
  return fitting(text, width) == text.size() ? text : text.substr(0, fitting(text, width - 20)) + "...";
}

}  // namespace

void Panel::heading(const std::string& text, const std::string& value) {
  y_ += kLineHeight * 2 / 3;
  overlay_.text(area_.x, y_, shortened(text, area_.width), {kGold, kScale});
  row({}, value);
}

void Panel::row(const std::string& name, const std::string& value, bool isAlarming) {
  const int room = area_.width - measureText(name + " ", {{}, kScale}).width;
  overlay_.text(area_.x, y_, name, {kGrey, kScale});
  overlay_.text(area_.x + area_.width, y_, shortened(value, room),
                {isAlarming ? Color{255, 110, 100} : Color::white(), kScale, Align::kEnd});
  y_ += kLineHeight;
}

void Panel::legend(const Color* colors, int count) {
  const int width = area_.width / count;
  for (int i = 0; i < count; ++i) {
    overlay_.rectangle({area_.x + i * width, y_ - 1, width, kLineHeight - 4}, colors[i]);
    overlay_.text(area_.x + i * width + width / 2, y_, std::to_string(i) + (i + 1 == count ? "+" : ""),
                  {colors[i].g > 120 ? Color() : Color::white(), kScale, Align::kCenter});
  }
  y_ += kLineHeight;
}

void drawBanner(Overlay& overlay, const Rect& area, const std::string& message, Color color) {
  constexpr int kMargin = 12;
  constexpr int kMaxLines = 8;
  std::string text;
  std::string_view rest = message;
  for (int line = 0; !rest.empty() && line < kMaxLines; ++line) {
    size_t end = fitting(rest, area.width - 2 * kMargin);
    if (const size_t space = rest.rfind(' ', end); end < rest.size() && space < end && space > end / 2) end = space + 1;
    text.append(line > 0 ? "\n" : "").append(rest.substr(0, end));
    rest.remove_prefix(end);
  }
  const TextStyle style{Color::white(), kScale};
  const int height = measureText(text, style).height + 2 * kMargin;
  overlay.rectangle({area.x, area.y + area.height - height, area.width, height}, color);
  overlay.text(area.x + kMargin, area.y + area.height - height + kMargin, text, style);
}

std::string shortNumber(double value) { return printed("%.3g", value); }

std::string kilobytes(size_t bytes) { return printed("%.1f KB", static_cast<double>(bytes) / 1024); }

}  // namespace midge::host

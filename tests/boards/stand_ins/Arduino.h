// The part of an Arduino core that the examples use.
#pragma once

#include <cstdint>
#include <cstdio>

#include "board.h"

inline unsigned long micros() { return stand_in::board().now; }
inline unsigned long millis() { return micros() / 1000; }
inline void delay(uint32_t milliseconds) { stand_in::board().advance(uint64_t{milliseconds} * 1000); }

struct SerialPort {
  void begin(unsigned long /*baud*/) {}
  void println(const char* text = "") { stand_in::board().serial.append(text).append("\n"); }
  void printf(const char* format, ...) __attribute__((format(printf, 2, 3)));
};
inline SerialPort Serial;

void setup();
void loop();

version: "0.1.0"
description: A 3D engine for microcontrollers that draws in bands, without a frame buffer.
license: MIT
dependencies:
  idf: ">=5.1"
files:
  exclude: ["bench/**/*", "host/**/*", "tests/**/*", "scripts/**/*"]

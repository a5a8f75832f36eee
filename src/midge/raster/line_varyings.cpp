#include "midge/base/tuned.h"

#include "midge/raster/line_varyings.h"

#include "midge/raster/runs.h"

namespace midge::detail {

ValuePlane TracedLine::depth(int32_t bias) const {
  const auto& [a, b] = depthsQ14;
  const ValuePlane plane = setup.depth(a, b);
  return bias != 0 ? biased(plane, greater(a, b) >> 14, lesser(a, b) >> 14, bias) : plane;
}

void drawFlat(const Target& target, const TracedLine& line, uint32_t pixel, int32_t depthBias) {
  drawFlat(target, line.setup, line.depth(depthBias), ordered(pixel, target.swapShift));
}

void drawPieces(const Target& target, const TracedLine& line, const Varyings& varyings, const PieceShader& shader) {
  const ValuePlane depth = line.depth(varyings.depthBias);
  const int32_t shift = 30 - bitWidth(wrapping(line.depthsQ14[0] | line.depthsQ14[1] | 1));
  int32_t quarterQ[2];
  for (int end = 0; end < 2; ++end) quarterQ[end] = target.perspective ? line.depthsQ14[end] << shift >> 2 : 1 << 27;
  PerspectiveMap map{};
  map.q = line.setup.timesFour(quarterQ[0], quarterQ[1]);
  map.timesQ[0] = line.setup.timesFour(0, quarterQ[1]);
  const auto weightAt = [&](int32_t x, int32_t y) {
    const int32_t shareQ26 = within<int32_t>(map.ratiosAt(x, y).uv[0], 0, 1 << 26);
    return line.weights[0] + static_cast<int32_t>(wideProduct(line.weights[1] - line.weights[0], shareQ26) >> 26);
  };

  Piece piece{};
  piece.swapShift = target.swapShift;
  piece.steps[0] = depth.perColumn;
  for (piece.y = line.setup.polygon().top; piece.y < line.setup.polygon().bottom; ++piece.y) {
    const Row& row = *(piece.row = &target.row(piece.y));
    if (row.from() >= row.to()) continue;
    const int32_t length = map.pieceLength(row, piece.y);
    for (piece.from = row.from(); piece.from < row.to(); piece.from = piece.to) {
      piece.to = lesser((piece.from | (length - 1)) + 1, row.to());
      const int32_t steps = map.timesQ[0].perColumn != 0 ? piece.to - 1 - piece.from : 0;
      const int32_t weight = weightAt(piece.from, piece.y);
      const int32_t step = steps != 0 ? (weightAt(piece.to - 1, piece.y) - weight) / steps : 0;
      piece.values[0] = depth.at(piece.from, piece.y);
      for (int i = 0; i < shader.count; ++i) {
        const uint32_t first = wrapping(varyings.corners[0][i]);
        const int32_t rise = asSigned(wrapping(varyings.corners[1][i]) - first);
        piece.values[i + 1] = first + static_cast<uint32_t>(wideProduct(rise, weight) / kWholeWeight);
        piece.steps[i + 1] = static_cast<uint32_t>(wideProduct(rise, step) / kWholeWeight);
      }
      shader.draw(shader.shader, piece);
    }
  }
}

}  // namespace midge::detail

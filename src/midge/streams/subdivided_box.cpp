#include "midge/base/tuned.h"

#include "midge/streams/subdivided_box.h"

#include "midge/shapes/box_sides.h"
#include "midge/shapes/shape_buffer.h"

namespace midge {

SubdividedBox::SubdividedBox(const Vector3& size, int segmentsX, int segmentsY, int segmentsZ, float padding) {
  const auto clamped = [](int count) { return static_cast<float>(shapes::clampCount(count, 1, kMaxSegments)); };
  const Status status = generate(size, {clamped(segmentsX), clamped(segmentsY), clamped(segmentsZ)}, padding);
  if (!status) publish(status);
}

Status SubdividedBox::generate(const Vector3& size, const Vector3& segments, float padding) {
  MIDGE_TRY(shapes::checkSizes({size.x, size.y, size.z}));
  if (!(padding >= 0 && padding < 1.0F / 6)) return {Error::kBadPadding};
  const auto along = [&segments](const Vector3& axis) { return static_cast<uint32_t>(dot(absolute(axis), segments)); };
  size_t vertexCount = 0;
  size_t indexCount = 0;
  for (const shapes::BoxSide& side : shapes::kBoxSides) {
    vertexCount += (along(side.right) + 1) * (along(side.up) + 1);
    indexCount += 6 * along(side.right) * along(side.up);
  }
  MIDGE_TRY(positions_.allocate(vertexCount));
  MIDGE_TRY(normals_.allocate(vertexCount));
  MIDGE_TRY(uvs_.allocate(vertexCount));
  MIDGE_TRY(lightmapUVs_.allocate(vertexCount));
  MIDGE_TRY(indices_.allocate(indexCount));

  uint32_t vertex = 0;
  uint32_t* index = indices_.data();
  for (uint32_t chart = 0; chart < 6; ++chart) {
    const shapes::BoxSide& side = shapes::kBoxSides[chart];
    const uint32_t columns = along(side.right);
    const uint32_t rows = along(side.up);
    const Vector2 corner(shapes::fraction(chart % 3, 3) + padding, shapes::fraction(chart / 3, 2) + padding);
    // Measured from the middle, so that two sides give a vertex on their common edge the same bits.
    const auto centred = [](uint32_t at, uint32_t count) {
      return (static_cast<float>(2 * at) - static_cast<float>(count)) / static_cast<float>(2 * count);
    };
    for (uint32_t row = 0; row <= rows; ++row) {
      for (uint32_t column = 0; column <= columns; ++column, ++vertex) {
        const Vector2 uv(shapes::fraction(column, columns), shapes::fraction(row, rows));
        positions_[vertex] = side.point(centred(column, columns), centred(row, rows)) * size;
        normals_[vertex] = side.normal();
        uvs_[vertex] = uv;
        lightmapUVs_[vertex] = corner + Vector2(uv.x * (1.0F / 3 - 2 * padding), uv.y * (0.5F - 2 * padding));
        if (row == 0 || column == 0) continue;
        const uint32_t above = vertex - columns - 1;
        for (const uint32_t next : {above - 1, vertex - 1, vertex, above - 1, vertex, above}) *index++ = next;
      }
    }
  }
  useArrays(
      VertexLayout().add(kPosition, 3).nextStream().add(kNormal, 3).nextStream().add(kUV0, 2).nextStream().add(kUV1, 2),
      {{positions_.data(), vertexCount},
       {normals_.data(), vertexCount},
       {uvs_.data(), vertexCount},
       {lightmapUVs_.data(), vertexCount}},
      {indices_.data(), indexCount}, Topology::kTriangles);
  return {};
}

}  // namespace midge

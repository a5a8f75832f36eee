#include "bake/finishing.h"

#include <algorithm>
#include <cmath>

#include "midge/mesh/lightmap.h"

namespace midge::host {
namespace {

using unwrap::cornerAfter;

/// The most that light by vertex may differ from the texels that it replaces.
constexpr float kVertexTolerance = 0.03F;

Vector3 storable(const Vector3& light) {
  return upper(lower(light, Vector3(1, 1, 1) * (255.0F / Lightmap::kFull)), {});
}

/// The four texels that bilinear filtering mixes.
struct Footprint {
  std::array<uint32_t, 4> texels;
  std::array<float, 4> weights;

  Footprint(const Receiver& receiver, Vector2 at) {
    const auto x = std::min(static_cast<uint32_t>(std::max(at.x, 0.0F)), receiver.width() - 2);
    const auto y = std::min(static_cast<uint32_t>(std::max(at.y, 0.0F)), receiver.height() - 2);
    const uint32_t first = y * receiver.width() + x;
    const auto [right, down] = at - Vector2(x, y);
    texels = {first, first + 1, first + receiver.width(), first + receiver.width() + 1};
    weights = {(1 - right) * (1 - down), right * (1 - down), (1 - right) * down, right * down};
  }
  Vector3 read(const std::vector<Vector3>& light) const {
    Vector3 sum;
    for (int i = 0; i < 4; ++i) sum += light[texels[i]] * weights[i];
    return sum;
  }
  void add(std::vector<Vector3>& light, const Vector3& amount) const {
    for (int i = 0; i < 4; ++i) light[texels[i]] = storable(light[texels[i]] + amount * weights[i]);
  }
};

/// Mixes each known texel with its neighbours on both sides along an axis, or with neither, which keeps slopes.
/// The gap between charts is never known, so nothing crosses it.
void blur(std::vector<Vector3>& light, const std::vector<bool>& isKnown, uint32_t width, float share) {
  for (const size_t step : {size_t{1}, size_t{width}}) {
    const std::vector<Vector3> before = light;
    for (size_t i = step; i + step < light.size(); ++i) {
      if (!isKnown[i - step] || !isKnown[i + step] || (step == 1 && (i + 1) % width < 2)) continue;
      light[i] = before[i] * (1 - 2 * share) + (before[i - step] + before[i + step]) * share;
    }
  }
}

/// Gives each unknown value the mean of its known neighbours, a ring at a time. `forNeighbours(i, visit)` lists them.
template <class ForNeighbours>
void flood(std::vector<Vector3>& light, std::vector<bool> isKnown, const ForNeighbours& forNeighbours) {
  std::vector<bool> isListed = isKnown;
  std::vector<uint32_t> ring;
  for (uint32_t i = 0; i < light.size(); ++i) {
    if (isKnown[i]) ring.push_back(i);
  }
  while (!ring.empty()) {
    std::vector<uint32_t> next;
    for (const uint32_t known : ring) {
      isKnown[known] = true;
      forNeighbours(known, [&](uint32_t other) {
        if (!isListed[other]) next.push_back(other);
        isListed[other] = true;
      });
    }
    for (const uint32_t i : next) {
      Vector3 sum;
      float count = 0;
      forNeighbours(i, [&](uint32_t other) {
        if (!isKnown[other]) return;
        sum += light[other];
        ++count;
      });
      light[i] = sum * (1 / count);
    }
    ring = std::move(next);
  }
}

/// Where a smooth surface passes from one chart to another, moves the texels on both sides until they agree all along
/// the edge. It is Kaczmarz's method, which changes them about as little as can be.
void stitch(const Receiver& receiver, std::vector<Vector3>& light) {
  constexpr int kRounds = 40;
  const unwrap::CornerMesh& corners = receiver.corners();
  std::vector<std::pair<Footprint, Footprint>> pairs;
  for (uint32_t edge = 0; edge < corners.cornerCount(); ++edge) {
    const uint32_t twin = corners.twin(edge);
    if (twin == unwrap::kNoCorner || twin < edge) continue;
    const Vector2 a = receiver.texelOf(edge);
    const Vector2 b = receiver.texelOf(cornerAfter(twin));
    const Vector2 alongA = receiver.texelOf(cornerAfter(edge)) - a;
    const Vector2 alongB = receiver.texelOf(twin) - b;
    if (a == b && alongA == alongB) continue;
    const auto steps = static_cast<int>(2 * std::max(length(alongA), length(alongB))) + 1;
    for (int i = 0; i <= steps; ++i) {
      const float share = static_cast<float>(i) / static_cast<float>(steps);
      pairs.emplace_back(Footprint(receiver, a + alongA * share), Footprint(receiver, b + alongB * share));
    }
  }
  for (int round = 0; round < kRounds; ++round) {
    for (const auto& [a, b] : pairs) {
      float norm = 0;
      for (int i = 0; i < 4; ++i) norm += a.weights[i] * a.weights[i] + b.weights[i] * b.weights[i];
      // Shorter and shorter steps settle where the two sides cannot be made quite equal.
      const Vector3 change = (b.read(light) - a.read(light)) * ((1 - static_cast<float>(round) / kRounds) / norm);
      a.add(light, change);
      b.add(light, -change);
    }
  }
}

/// `lightAt(corner)` for each chunk's vertices in turn.
template <class LightAt>
ObjectLight byVertex(const Receiver& receiver, const LightAt& lightAt) {
  const Mesh& mesh = receiver.mesh();
  std::vector<uint32_t> firsts{0};
  for (uint32_t i = 0; i < mesh.numChunks(); ++i) firsts.push_back(firsts.back() + mesh.getChunk(i).vertexCount);
  ObjectLight light{0, std::vector<Vector3>(firsts.back())};
  for (uint32_t i = 0; i < receiver.corners().cornerCount(); ++i) {
    const uint32_t attribute = receiver.corners().attribute(i);
    light.values[firsts[attribute / kMaxChunkVertices] + attribute % kMaxChunkVertices] = lightAt(i);
  }
  return light;
}

ObjectLight finishVertices(const Receiver& receiver, std::vector<Vector3> light, const std::vector<bool>& isKnown) {
  flood(light, isKnown, [&](uint32_t probe, const auto& visit) {
    for (const Receiver::Site* site = receiver.begin(probe); site != receiver.end(probe); ++site) {
      for (uint32_t i = 0; i < 3; ++i) visit(receiver.probeOf(3 * site->face + i));
    }
  });
  return byVertex(receiver, [&](uint32_t corner) { return light[receiver.probeOf(corner)]; });
}

ObjectLight finishTexels(const Receiver& receiver, std::vector<Vector3> light, const std::vector<bool>& isKnown) {
  const uint32_t width = receiver.width();
  flood(light, isKnown, [&](uint32_t texel, const auto& visit) {
    for (uint32_t y = std::max(texel / width, 1U) - 1; y < std::min(texel / width + 2, receiver.height()); ++y) {
      for (uint32_t x = std::max(texel % width, 1U) - 1; x < std::min(texel % width + 2, width); ++x)
        visit(y * width + x);
    }
  });
  stitch(receiver, light);
  return {width, std::move(light)};
}

}  // namespace

ObjectLight finishLight(const Receiver& receiver, const Gathered* probes) {
  std::vector<Vector3> light;
  std::vector<bool> isKnown;
  for (uint32_t i = 0; i < receiver.probeCount(); ++i) {
    light.push_back(probes[i].indirect);
    isKnown.push_back(probes[i].isKnown);
  }
  if (receiver.width() != 0) blur(light, isKnown, receiver.width(), 0.3F);
  for (size_t i = 0; i < light.size(); ++i) light[i] = storable(light[i] + probes[i].direct);
  if (receiver.width() == 0) return finishVertices(receiver, std::move(light), isKnown);
  // A little more keeps the steps of the texels out of slanting shadows.
  blur(light, isKnown, receiver.width(), 0.125F);
  return finishTexels(receiver, std::move(light), isKnown);
}

ObjectLight atVertices(const Receiver& receiver, const ObjectLight& texels) {
  return byVertex(receiver,
                  [&](uint32_t corner) { return Footprint(receiver, receiver.texelOf(corner)).read(texels.values); });
}

bool verticesServe(const Receiver& receiver, const ObjectLight& texels) {
  const auto lightAt = [&](Vector2 texel) { return Footprint(receiver, texel).read(texels.values); };
  for (uint32_t texel = 0; texel < receiver.probeCount(); ++texel) {
    if (receiver.begin(texel) == receiver.end(texel)) continue;
    const auto [face, weights] = *receiver.begin(texel);
    const Vector2 p[] = {receiver.texelOf(3 * face), receiver.texelOf(3 * face + 1), receiver.texelOf(3 * face + 2)};
    const Vector3 fromCorners = blended(lightAt(p[0]), lightAt(p[1]), lightAt(p[2]), weights);
    if (largest(absolute(fromCorners - lightAt(blended(p[0], p[1], p[2], weights)))) > kVertexTolerance) return false;
  }
  return atVertices(receiver, texels).values.size() < texels.values.size();
}

}  // namespace midge::host

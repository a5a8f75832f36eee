// Stream meshes, lines, points and shaders.
#include "inputs.h"

namespace bench {
namespace {

constexpr VertexLayout kPositions = VertexLayout().add(kPosition, 3);
constexpr VertexLayout kWithNormals = VertexLayout().add(kPosition, 3).nextStream().add(kNormal, 3);

StreamMesh streamsOf(const MeshSource& source) {
  return {kWithNormals,
          {{source.positions, source.vertexCount}, {source.normals, source.vertexCount}},
          {source.indices, 3 * source.faceCount}};
}

void timeDrawing(Trial& trial, uint32_t units, const Mesh& mesh) {
  Stage stage;
  trial.frame(units, stage, [&] { stage.renderer.draw(MeshInstance(mesh)); });
}

/// `update(mesh, source)` is timed on a dynamic mesh that holds the source.
template <class Update>
void timeUpdate(Trial& trial, int faces, const Update& update) {
  const MeshSource source = pretzel(faces);
  StreamMesh mesh(kPositions, StreamCapacity{source.vertexCount, 3 * source.faceCount});
  require(mesh.updateVertices(0, {{source.positions, source.vertexCount}}));
  require(mesh.updateIndices(0, {source.indices, 3 * source.faceCount}));
  trial.time(source.faceCount, [&] { update(mesh, source); });
}

void append(StreamMesh& mesh, const MeshSource& source) {
  require(mesh.clear());
  require(mesh.updateVertices(0, {{source.positions, source.vertexCount}}));
  for (uint32_t at = 0; at < 3 * source.faceCount; at += 6) require(mesh.updateIndices(at, {source.indices + at, 6}));
}

/// A random walk of short steps, which stays in view.
const Vector3* scribble(int points) {
  auto* path = arrayOf<Vector3>(points);
  for (int i = 1; i < points; ++i) path[i] = path[i - 1] * 0.99F + anyPoint({0.2F, 0.2F, 0.1F});
  return path;
}

template <class Vector, class Number>
struct Lit {
  Vector toLight{Vector3(0.3F, 0.5F, 0.4F)};
  Number ambient{0.3F};
  Rgb565 color{Color{255, 200, 120}};

  static constexpr const char* kAttributes[] = {kNormal};
  Number vertex(Vector normal) const { return ambient + saturate(dot(normal, toLight)); }
  Rgb565 fragment(Number level) const { return color * level; }
};

struct Swelling {
  static constexpr const char* kAttributes[] = {kPosition, kNormal};
  static float maxDisplacement() { return 0.1F; }
  static Fixed vertex(Vector3& position, Vector3 normal) {
    position += normal * (0.05F * position.y);
    return 0.6F + 0.4F * normal.y;
  }
  static Rgb565 fragment(Fixed level) { return Rgb565(Color::white()) * level; }
};

template <class Shader>
void timeShader(Trial& trial, int faces) {
  const Mesh& mesh = packed(plainPretzel(faces));
  Stage stage({}, bytesFor(mesh.numChunks(), 24));
  trial.frame(mesh.numFaces(), stage, [&] { stage.renderer.draw(MeshInstance(mesh), Shader()); });
}

const Case kCases[] = {
    {"stream-make/face", 2000,
     [](Trial& trial, int faces) {
       const MeshSource source = pretzel(faces);
       trial.time(source.faceCount, [&] { require(streamsOf(source).status()); });
     }},
    {"subdivided-box/face", 1000,
     [](Trial& trial, int faces) {
       const int side = sideOf(faces / 12);
       trial.time(12 * side * side, [&] { require(SubdividedBox({1, 2, 3}, side, side, side).status()); });
     }},
    {"stream-move-all/face", 2000,
     [](Trial& trial, int faces) {
       timeUpdate(trial, faces, [](StreamMesh& mesh, const MeshSource& source) {
         require(mesh.updateVertices(0, {{source.positions, source.vertexCount}}));
       });
     }},
    {"stream-move-singly/face", 2000,
     [](Trial& trial, int faces) {
       timeUpdate(trial, faces, [](StreamMesh& mesh, const MeshSource& source) {
         for (uint32_t i = 0; i < source.vertexCount; ++i) require(mesh.updateVertices(i, {{source.positions + i, 1}}));
       });
     }},
    {"stream-append/face", 2000, [](Trial& t, int n) { timeUpdate(t, n, append); }},
    {"stream-draw/face", 2000, [](Trial& t, int n) { timeDrawing(t, n, streamsOf(pretzel(n))); }},
    {"stream-draw-soup/face", 2000,
     [](Trial& trial, int faces) {
       const MeshSource soup = soupOf(pretzel(faces));
       timeDrawing(trial, faces, StreamMesh(kPositions, {{soup.positions, soup.vertexCount}}));
     }},
    {"line-strip/line", 1000,
     [](Trial& trial, int count) {
       const Stream points(scribble(count), count);
       timeDrawing(trial, count, StreamMesh(kPositions, {points}, {}, Topology::kLineStrip));
     }},
    {"point-cloud/point", 1000,
     [](Trial& trial, int count) {
       auto* points = arrayOf<Vector3>(count);
       for (int i = 0; i < count; ++i) points[i] = anyPoint({2.2F, 1.7F, 1});
       timeDrawing(trial, count, StreamMesh(kPositions, {Stream(points, count)}, {}, Topology::kPoints));
     }},
    {"draw-line/line", 100,
     [](Trial& trial, int count) {
       const Vector3* path = scribble(count + 1);
       Stage stage({}, bytesFor(count, 16 * sizeof(void*)));
       trial.frame(count, stage, [&] {
         for (int i = 0; i < count; ++i) stage.renderer.drawLine(path[i], path[i + 1], Color::white());
       });
     }},
    {"shader-fixed/face", 2000, timeShader<Lit<Fixed3, Fixed>>},
    {"shader-float/face", 2000, timeShader<Lit<Vector3, float>>},
    {"shader-moving/face", 2000, timeShader<Swelling>},
};

}  // namespace

const Topic kStreams(kCases);

}  // namespace bench

#include "midge/base/tuned.h"

#include "midge/lines/mesh_lines.h"

#include "midge/effects/fogged_blend.h"
#include "midge/lines/line_reach.h"
#include "midge/render/blended_pass.h"
#include "midge/render/canvas.h"
#include "midge/render/fog_table.h"
#include "midge/render/gatherer.h"
#include "midge/streams/stream_source.h"

namespace midge::detail {
namespace {

/// Null unless the mesh has lines or points.
const ChunkTable* lineTableOf(const Mesh* mesh) {
  const StreamSource* streams = mesh != nullptr ? mesh->streams() : nullptr;
  return streams != nullptr && streams->table.lineChunks() != 0 ? &streams->table : nullptr;
}

bool suitsProps(const Mesh& mesh, const ChunkTable& table) {
  return mesh.numChunks() + table.lineChunks() <= kMaxPropChunks;
}

/// Values 1 to 3 are red, green and blue, as `colorWord` gives them.
template <DepthUse kUse>
struct ColorFragments : FragmentShader {
  static constexpr DepthUse kDepthUse = kUse;
  static constexpr int kValues = 4;
  Blend blend;
  uint8_t opacity;
  const FogTable* fog;

  MIDGE_INLINE bool fragment(const uint32_t* values, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    const uint32_t own = Color{channelOf(values[1]), channelOf(values[2]), channelOf(values[3])}.toRgb565();
    pixel = kUse == DepthUse::kWrite ? own : blendedOver(pixel, own, blend, opacity, fog, values[0] >> 16);
    return true;
  }
};

/// Lines are unlit and untextured.
struct PlainLook {
  Color color;
  bool hasColors;
  Blend blend = Blend::kOpaque;
  uint8_t opacity = 255;
  int32_t depthBias = 0;
  const FogTable* fog;

  PlainLook(const Pose& pose, const Chunk& chunk, const Material* material, const FogTable* frameFog)
      : color(pose.mesh->subMeshColor(chunk.subMesh)), hasColors(pose.mesh->has(kVertexColors)), fog(frameFog) {
    if (material != nullptr) {
      color = material->color(color);
      hasColors = hasColors && material->vertexColors();
      blend = material->blend();
      opacity = material->opacity();
      depthBias = material->depthBias();
    }
    color = color * pose.color;
  }

  void paint(const Target& target, const ChunkView& chunk, const TracedLine& line, uint32_t a, uint32_t b) const {
    const Color first = hasColors ? color * chunk.color(a) : color;
    const Color second = hasColors ? color * chunk.color(b) : color;
    if (first == second && blend == Blend::kOpaque) return drawFlat(target, line, first.toRgb565(), depthBias);
    const int32_t values[2][3] = {{colorWord(first.r), colorWord(first.g), colorWord(first.b)},
                                  {colorWord(second.r), colorWord(second.g), colorWord(second.b)}};
    const Varyings varyings{{values[0], values[1], nullptr}, depthBias};
    if (blend == Blend::kOpaque) {
      drawPieces(target, line, varyings, piecesOf(ColorFragments<DepthUse::kWrite>{{}, blend, opacity, fog}));
    } else {
      drawPieces(target, line, varyings, piecesOf(ColorFragments<DepthUse::kTest>{{}, blend, opacity, fog}));
    }
  }
};

/// Cuts a line to the clip planes, and moves the weights of its ends to match. False if nothing is left.
MIDGE_NOINLINE bool clipLine(const Projection& projection, ClipPoint (&ends)[2], int32_t (&weights)[2]) {
  for (int plane = 0; plane < Projection::kPlanes; ++plane) {
    const int32_t distances[2] = {projection.distance(plane, ends[0]), projection.distance(plane, ends[1])};
    if ((distances[0] & distances[1]) < 0) return false;
    if ((distances[0] | distances[1]) >= 0) continue;
    const int outer = distances[0] < 0 ? 0 : 1;
    const ClipShare share(distances[1 - outer], distances[outer]);
    ends[outer] = share.of(ends[1 - outer], ends[outer]);
    weights[outer] = share.of(weights[1 - outer], weights[outer]);
  }
  for (ClipPoint& end : ends) end = projection.inside(end);
  return true;
}

class MeshLines final : public Drawable {
 public:
  MeshLines(const Submissions& submissions, uint32_t record, const Materials* materials)
      : submissions_(submissions), materials_(materials), record_(record) {}

  uint32_t record() const { return record_; }
  void setStyle(const LineStyle& style, bool blends) {
    style_ = &style;
    styleBlends_ = blends;
  }
  /// Takes note of a mesh that it may draw, and returns whether any of its lines are blended.
  bool admit(const Mesh& mesh, const ChunkTable& table) {
    bool blends = false;
    for (uint32_t i = 0; i < table.data().rangeCount; ++i) {
      if (cornersOf(table.data().ranges[i].topology) == 3) continue;
      mostWidth_ = greater(mostWidth_, lineWidthOf(table.data().ranges[i].width));
      blends = blends || isBlended(mesh, i);
    }
    return blends;
  }

  void list(Gatherer& gatherer) const override {
    const Record& record = submissions_.at(record_);
    const LineReach reach(gatherer.window(), mostWidth_);
    if (record.kind == Record::kPose) return list(gatherer, reach, record.pose(), 0);
    const PropField& field = record.field();
    const auto reaches = [&](const ClipBox& box) {
      PixelRect pixels{};
      return coveredPixels(box, field.range(), reach.window(), pixels);
    };
    field.forEachWithin(reaches, [&](const Placement& placement, const ClipBox& box) {
      if (reaches(box)) listPlacement(gatherer, reach, field, placement);
    });
  }

  void draw(Canvas& canvas, uint32_t part, const PixelRect& pixels) const override {
    const Pose& pose = canvas.poseOf(record_, part);
    const uint32_t chunk = submissions_.at(record_).chunkOf(part);
    style_ != nullptr ? style_->bind(canvas, pose, part, chunk) : canvas.view(*pose.mesh, chunk);
    Paint& paint = canvas.chunks.paint;
    const Projection& projection = canvas.chunks.projection;
    const Chunk& entry = paint.chunk.chunk();
    const DrawRange& range = lineTableOf(pose.mesh)->data().ranges[entry.subMesh];
    const int32_t width = lineWidthOf(range.width);
    const PlainLook look(pose, entry, materialOf(*pose.mesh, entry.subMesh), fogOf(canvas));
    const Target target = rowsWithin(canvas.target(), pixels);
    const bool isPoint = range.topology == Topology::kPoints;
    const bool isInside = projection.isCompact(pose.boxAround(entry.corner, entry.size));
    // A chunk is drawn into several runs of rows, so most of its lines miss this one.
    const int32_t above = target.top * 16 - width / 2 - 16;
    const int32_t below = target.bottom * 16 + width / 2 + 16;
    const auto clipPointOf = [&](uint32_t vertex) MIDGE_INLINE_LAMBDA -> ClipPoint {
      const LatticePoint p = paint.chunk.latticePoint(vertex);
      return {pose.clip(0, p.x, p.y, p.z), pose.clip(1, p.x, p.y, p.z), pose.clip(2, p.x, p.y, p.z)};
    };

    FaceReader at = paint.chunk.faces();
    ScreenPoint b{};
    TracedLine line{};
    for (uint32_t i = 0, last = kMaxChunkVertices; i < entry.faceCount; ++i, last = at.b) {
      at.advance();
      ScreenPoint a = b;
      line.weights[0] = 0;
      line.weights[1] = kWholeWeight;
      if (isInside) {
        line.depthsQ14[0] = at.a == last ? line.depthsQ14[1] : projection.project(clipPointOf(at.a), a);
        b = a;
        line.depthsQ14[1] = isPoint ? line.depthsQ14[0] : projection.project(clipPointOf(at.b), b);
      } else {
        ClipPoint ends[2] = {clipPointOf(at.a), clipPointOf(at.b)};
        if (!clipLine(projection, ends, line.weights)) continue;
        line.depthsQ14[0] = projection.project(ends[0], a);
        line.depthsQ14[1] = projection.project(ends[1], b);
      }
      if (greater(a.y, b.y) < above || lesser(a.y, b.y) > below) continue;
      if (!(isPoint ? line.setup.tracePoint(target, a, width) : line.setup.traceLine(target, a, b, width))) continue;
      ++canvas.chunks.trianglesDrawn;
      style_ != nullptr ? style_->paintLine(paint, target, line, at.a, at.b)
                        : look.paint(target, paint.chunk, line, at.a, at.b);
    }
  }

 private:
  const Material* materialOf(const Mesh& mesh, uint32_t range) const {
    const Material* material = materials_ != nullptr ? materials_->of(range) : nullptr;
    return material != nullptr || mesh.materials() == nullptr ? material : mesh.materials()->of(range);
  }
  bool isBlended(const Mesh& mesh, uint32_t range) const {
    if (style_ != nullptr) return styleBlends_;
    const Material* material = materialOf(mesh, range);
    return material != nullptr && material->blend() != Blend::kOpaque;
  }

  void listPlacement(Gatherer& gatherer, const LineReach& reach, const PropField& field,
                     const Placement& placement) const {
    ClipBox box;
    const Mesh* mesh = field.locate(placement, box).mesh;
    if (const ChunkTable* table = lineTableOf(mesh); table == nullptr || !suitsProps(*mesh, *table)) return;
    Pose pose;
    field.pose(placement, pose);
    if (box.nearest() < box.half[2]) field.addEye(placement, gatherer.view(), pose);
    list(gatherer, reach, pose, static_cast<uint32_t>(&placement - field.placements().placements) * kMaxPropChunks);
  }

  void list(Gatherer& gatherer, const LineReach& reach, const Pose& pose, uint32_t firstPart) const {
    if ((pose.flags & Pose::kOutOfView) != 0) return;
    const Mesh& mesh = *pose.mesh;
    const ClipRange range = gatherer.view().rangeAt(pose.exponent, pose.sideExponent);
    bool anyInView = false;
    for (uint32_t i = mesh.numChunks(), end = i + lineTableOf(&mesh)->lineChunks(); i < end; ++i) {
      const Chunk& chunk = mesh.getChunk(i);
      const ClipBox box = pose.boxAround(chunk.corner, chunk.size);
      PixelRect pixels{};
      if (!coveredPixels(box, range, reach.window(), pixels) || !reach.widen(pixels)) continue;
      const Material* material = materialOf(mesh, chunk.subMesh);
      const bool isBiased = material != nullptr && material->depthBias() > 0;
      const auto traits = static_cast<uint8_t>((isBlended(mesh, chunk.subMesh) ? Part::kBlended : 0) |
                                               (isBiased ? Part::kNeverHidden : 0));
      gatherer.add({firstPart + i, pixels, pose.nearKey(chunk, box), distanceKey(box.farthest(), pose.exponent),
                    orderKey(box.center[2], pose.exponent), traits});
      anyInView = true;
    }
    if (anyInView && mesh.numChunks() == 0) gatherer.countObject();
  }

  const Submissions& submissions_;
  const Materials* materials_;  ///< The instance's or the set's.
  const LineStyle* style_ = nullptr;
  uint32_t record_;  ///< Of the Pose or PropField.
  int32_t mostWidth_ = 0;
  bool styleBlends_ = false;
};

/// Null if they are not this record's.
MeshLines* lastLines(Submissions& submissions, uint32_t record) {
  auto* lines = submissions.single<MeshLines>(Submissions::kLines);
  return lines != nullptr && lines->record() == record ? lines : nullptr;
}

}  // namespace

Status StreamSource::submitted(Submissions& submissions, const Mesh& mesh, const Materials* materials,
                               const void* poseOrField) const {
  submissions.watch(edits);
  if (table.lineChunks() == 0) return {};
  if (poseOrField == nullptr) {
    submissions.reserve(sizeof(MeshLines));
    markBlended(submissions, nullptr);
    return {};
  }
  const uint32_t record = submissions.offsetOf(poseOrField);
  if (submissions.at(record).kind == Record::kField && !suitsProps(mesh, table)) return {Error::kBadPlacementSet};
  MeshLines* lines = lastLines(submissions, record);
  if (lines == nullptr) lines = submissions.addDrawable<MeshLines>(0, submissions, record, materials);
  submissions.isFirstUse(Submissions::kLines);
  submissions.singles[Submissions::kLines] = lines;
  if (lines != nullptr && lines->admit(mesh, table)) markBlended(submissions, lines);
  return {};
}

void styleLines(Submissions& submissions, const void* poseOrField, const LineStyle& style, bool blends) {
  MeshLines* lines = lastLines(submissions, submissions.offsetOf(poseOrField));
  if (lines == nullptr) return;
  lines->setStyle(style, blends);
  if (blends) markBlended(submissions, lines);
}

}  // namespace midge::detail

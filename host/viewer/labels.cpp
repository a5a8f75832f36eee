#include "viewer/labels.h"

#include "midge/raster/varyings.h"
#include "midge/render/canvas.h"
#include "midge/render/named_corners.h"

namespace midge::host {
namespace {

using namespace detail;

template <Label kLabel>
struct LabelShader : FragmentShader {
  static constexpr int kValues = 1;
  static constexpr DepthUse kDepthUse = kLabel == Label::kLayers ? DepthUse::kNone : DepthUse::kWrite;
  uint32_t hash;

  bool fragment(const uint32_t* /*values*/, int32_t /*x*/, int32_t /*y*/, uint32_t& pixel) const {
    pixel = kLabel == Label::kLayers ? atMost(pixel + 1, 0xFFFF) : hash;
    return true;
  }
};

template <Label kLabel>
class LabelStyle final : public Style {
 public:
  uint8_t traitsOf(const Pose& pose, const Chunk& chunk, uint32_t /*part*/) const override {
    const bool showsBacks = pose.mesh->twoSided() || (pose.mesh->subMesh(chunk.subMesh).flags & kSubMeshTwoSided) != 0;
    return showsBacks ? Part::kTwoSided : 0;
  }

  void bind(Canvas& canvas, const Pose& pose, uint32_t part, uint32_t chunk) const override {
    canvas.view(*pose.mesh, chunk);
    const uintptr_t firstFace = (pose.mesh->numFaces() + chunk) * kMaxChunkFaces;
    canvas.chunks.paint.takeOver({paint<SmallTriangle>, paint<WideTriangle>}, reinterpret_cast<const void*>(firstFace),
                                 traitsOf(pose, pose.mesh->getChunk(chunk), part) != 0);
  }

 private:
  template <class Triangle>
  static void paint(Paint& with, const Triangle& triangle) {
    const uint32_t face = kLabel == Label::kFace ? NamedFace(triangle).number() : 0;
    const uint32_t key = static_cast<uint32_t>(reinterpret_cast<uintptr_t>(with.context)) + face;
    drawVarying(with.target, triangle, {}, LabelShader<kLabel>{{}, key * 0x9E37'79B1U % 0xFFFF + 1});
  }
};

const Style* styleOf(Label label) {
  static const LabelStyle<Label::kFace> faces;
  static const LabelStyle<Label::kChunk> chunks;
  static const LabelStyle<Label::kLayers> layers;
  const Style* const styles[] = {&faces, &chunks, &layers};
  return styles[static_cast<int>(label)];
}

}  // namespace

void drawAsLabels(Renderer& renderer, Label label) {
  renderer.extend([style = styleOf(label)](Submissions& submissions, FrameStats&) {
    submissions.firstPass = nullptr;
    submissions.background = 0;
    for (size_t at = 0; submissions.isComplete() && at < submissions.size(); at += submissions.at(at).size) {
      Record& record = submissions.recordOf(&submissions.at(at) + 1);
      record.blends = 0;
      if (record.kind == Record::kDrawable) record.kind = Record::kOther;
      if (record.kind == Record::kPose) const_cast<Pose&>(record.pose()).style = style;
      if (record.kind == Record::kField) const_cast<PropField&>(record.field()).style = style;
    }
    return Status();
  });
}

}  // namespace midge::host

// Which blobs a frame has.
#include "midge/base/tuned.h"

#include <initializer_list>

#include "midge/effects/aura.h"
#include "midge/effects/blob.h"

namespace midge::detail {
namespace {

struct InstanceBlob {
  const InstanceBlob* next;
  Blob blob;
};

/// A set's blobs are found again for each band, so they take no memory.
class FieldBlobs {
 public:
  const FieldBlobs* next = nullptr;

  MIDGE_COLD FieldBlobs(const PropField* field, const View& view, const BlobLook& look) : field_(*field) {
    float widest = 0;
    for (const PropLevel& level : field_) {
      if (level.mesh == nullptr) continue;
      const uint16_t* extent = level.mesh->header().extent;
      widest = greater(widest, static_cast<float>(greater(extent[0], extent[2])) * level.mesh->latticeStep());
    }
    const float radius = widest * static_cast<float>(look.sizeQ8) * (1.1F / 512) * powerOfTwo(field_.exponent());
    for (int i = 0; i < 3; ++i) {
      const auto held = [](float value) { return static_cast<int32_t>(within(value, -0x1p28F, 0x1p28F)); };
      const Vector3 row = view.rows[i] * radius;
      const float middle = row.y * static_cast<float>(BlobLook::kRiseQ8 - look.dropQ8) * (1.0F / 512);
      margin_.center[i] = held(middle);
      margin_.half[i] =
          2 * held(0.5F * length({row.x, 0, row.z}) +
                   magnitude(row.y) * static_cast<float>(BlobLook::kRiseQ8 + look.dropQ8) * (1.0F / 1024));
    }
  }

  /// Virtual, so that a program without placements does not link it.
  virtual void paint(const BlobPainter& painter, const BlobLook& look, const View& view) const {
    const auto reaches = [&](ClipBox box) {
      for (int i = 0; i < 3; ++i) {
        box.center[i] += margin_.center[i];
        box.half[i] += margin_.half[i];
      }
      PixelRect pixels;
      return coveredPixels(box, field_.range(), painter.window(), pixels);
    };
    field_.forEachWithin(reaches, [&](const Placement& placement, const ClipBox& box) {
      if (!field_.placements().hasBlobShadow(placement) || !reaches(box)) return;
      Blob blob = blobOf(placement, field_.finestLevel(placement));
      if (blob.place(look, view)) painter.paint(blob);
    });
  }

 private:
  Blob blobOf(const Placement& placement, const PropLevel& level) const {
    const uint16_t* extent = level.mesh->header().extent;
    const auto length = [&level](uint32_t steps) {
      return static_cast<int32_t>(wideProduct(level.step.mantissa, asSigned(steps)) >>
                                  within<int32_t>(-level.step.exponent, 0, 63));
    };
    Blob blob;
    blob.cosineQ14 = kTurnTable[placement.yaw].cosine;
    blob.sineQ14 = kTurnTable[placement.yaw].sine;
    const auto turned = [](int32_t a, int32_t aQ14, int32_t b, int32_t bQ14) {
      return static_cast<int32_t>((wideProduct(a, aQ14) + wideProduct(b, bQ14)) >> 14);
    };
    // The level's middle is at a whole step.
    const int32_t x = level.middle[0] + (length(extent[0] & 1U) >> 1);
    const int32_t z = level.middle[2] + (length(extent[2] & 1U) >> 1);
    blob.foot[0] = field_.fine(0, placement.x) + turned(x, blob.cosineQ14, z, blob.sineQ14);
    blob.foot[1] = field_.fine(1, placement.y) + level.middle[1] - length(extent[1] >> 1);
    blob.foot[2] = field_.fine(2, placement.z) + turned(x, -blob.sineQ14, z, blob.cosineQ14);
    blob.halves[0] = length(extent[0]) >> 1;
    blob.halves[1] = length(extent[2]) >> 1;
    blob.height = length(extent[1]);
    blob.perWorld = field_.finePerWorld();
    return blob;
  }

  const PropField& field_;
  ClipBox margin_;  ///< What a blob adds to the box around its prop.
};

struct BlobPass final : BandPass {
  BlobPass(const View& view, const BlobShadows& settings) : look(view, settings) {}

  void run(Canvas& canvas) const override {
    if (canvas.cleared().bottom <= canvas.target().top) return;
    const BlobPainter painter(canvas, look);
    const PixelRect window = painter.window();
    for (const InstanceBlob* at = instances; at != nullptr; at = at->next) {
      if (at->blob.pixels.top < window.bottom && at->blob.pixels.bottom > window.top) painter.paint(at->blob);
    }
    for (const FieldBlobs* at = fields; at != nullptr; at = at->next)
      at->paint(painter, look, canvas.submissions->view);
  }

  BlobLook look;
  const InstanceBlob* instances = nullptr;
  const FieldBlobs* fields = nullptr;
};

/// Null when there is no room.
BlobPass* passOf(Submissions& submissions, const BlobShadows& settings = {}) {
  if (submissions.isFirstUse(Submissions::kBlobPass))
    submissions.singles[Submissions::kBlobPass] =
        submissions.addPass<BlobPass>(BandPass::kShadows, submissions.view, settings);
  return submissions.single<BlobPass>(Submissions::kBlobPass);
}

/// The halves of an upright box around a tilted one, and the direction of its first.
MIDGE_COLD Vector3 uprightHalves(const Matrix3& edges, float radius, Vector3& direction) {
  Vector3 longest;
  for (const Vector3* edge : {&edges.x, &edges.y, &edges.z}) {
    const Vector3 level{edge->x, 0, edge->z};
    if (dot(level, level) > dot(longest, longest)) longest = level;
  }
  direction = normalize(longest);
  // Held within the bounding sphere, a rolling ball's blob keeps its size.
  const auto reach = [&](const Vector3& way) {
    return lesser(dot(absolute(edges.transposedTimes(way)), {1, 1, 1}), radius);
  };
  return {reach(direction), reach({0, 1, 0}), reach({-direction.z, 0, direction.x})};
}

}  // namespace

void submitBlob(Submissions& submissions, const Subject& subject) {
  const View& view = submissions.view;
  const Matrix3& shape = subject.stance.shape;
  const Body body(*subject.instance.mesh(), subject.stance, view);
  Vector3 half = body.half;
  Vector3 direction = shape.x;
  if (!subject.stance.isRigid || magnitude(shape.y.y) < 0.99999F) {
    half =
        uprightHalves(shape.scaled(half), subject.radius + length(subject.center - view.eye - body.center), direction);
  }
  int32_t bits = -90;
  for (int i = 0; i < 3; ++i) bits = greater(bits, greater(exponentAbove(body.center[i]), exponentAbove(half[i])));
  if (bits > 90) return;

  Blob blob;
  blob.perWorld = powerOfTwo(Blob::kMostBits - 1 - bits);
  const auto whole = [bits](float value) { return Factor(value).times2To(Blob::kMostBits - 1 - bits); };
  blob.height = 2 * whole(half.y);
  blob.foot[0] = whole(body.center.x);
  blob.foot[1] = whole(body.center.y) - blob.height / 2;
  blob.foot[2] = whole(body.center.z);
  blob.halves[0] = whole(half.x);
  blob.halves[1] = whole(half.z);
  blob.cosineQ14 = static_cast<int16_t>(toQ30(direction.x) >> 16);
  blob.sineQ14 = static_cast<int16_t>(-toQ30(direction.z) >> 16);

  BlobPass* pass = passOf(submissions);
  // Without room for the pass, the blob is still counted among the bytes that the frame needs.
  if (pass != nullptr && !blob.place(pass->look, view)) return;
  const auto* made = submissions.make<InstanceBlob>(0, InstanceBlob{pass != nullptr ? pass->instances : nullptr, blob});
  if (pass != nullptr && made != nullptr) pass->instances = made;
}

void submitBlobs(Submissions& submissions, const PropField* field) {
  BlobPass* pass = passOf(submissions);
  if (pass == nullptr || field == nullptr) return submissions.reserve(sizeof(FieldBlobs));
  auto* made = submissions.make<FieldBlobs>(0, field, submissions.view, pass->look);
  if (made == nullptr) return;
  made->next = pass->fields;
  pass->fields = made;
}

}  // namespace midge::detail

void midge::Renderer::draw(const BlobShadows& settings) {
  using detail::isWithin;
  extend([&](detail::Submissions& submissions, FrameStats& stats) -> Status {
    if (!isWithin(settings.opacity, 0, 1) || !isWithin(settings.size, 0.5F, 4) || !isWithin(settings.reach, 0.5F, 16))
      return {Error::kBadShadows};
    if (stats.objectsSubmitted != 0) return {Error::kShadowsAfterObjects};
    if (submissions.isUsed(detail::Submissions::kBlobPass)) return {Error::kEffectRepeated};
    detail::passOf(submissions, settings);
    return {};
  });
}

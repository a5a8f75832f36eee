#include "midge/base/tuned.h"

#include "midge/render/blended_pass.h"

#include "midge/render/canvas.h"
#include "midge/render/gatherer.h"

namespace midge::detail {
namespace {

struct Entry {
  uint32_t order;
  uint32_t record;
  uint32_t part;
  PixelRect pixels;

  /// At equal distance, what was submitted first is drawn first.
  bool isBefore(const Entry& other) const {
    if (order != other.order) return order > other.order;
    return record != other.record ? record < other.record : part < other.part;
  }
};

/// The next parts of a band in drawing order. A band with more than it holds is gathered again for the rest.
class Queue final : public BlendedSink {
 public:
  void draw(Canvas& canvas, const Interleaved* others, bool isLastWithDepth) {
    const Submissions& submissions = *canvas.submissions;
    const Target& target = canvas.target();
    window = submissions.view.frame;
    window.top = static_cast<int16_t>(target.top);
    window.bottom = static_cast<int16_t>(target.bottom);
    hasDrawn_ = false;
    if (others != nullptr) others->beginBand(canvas);
    do {
      count_ = 0;
      isFull_ = false;
      leastOrder = 0;
      mostOrder = hasDrawn_ ? lastDrawn_.order : UINT32_MAX;
      gatherBlended(submissions, *this);
      for (uint32_t i = 0; i < count_; ++i) {
        if (others != nullptr) others->drawDownTo(canvas, entries_[i].order);
        canvas.isDepthReadLater = !isLastWithDepth || others != nullptr || isFull_ || i + 1 != count_;
        draw(canvas, entries_[i]);
      }
      if (isFull_) lastDrawn_ = entries_[count_ - 1];
      hasDrawn_ = true;
    } while (isFull_);
    if (others != nullptr) others->drawDownTo(canvas, 0);
  }

 private:
  static constexpr uint32_t kSize = 48;

  void add(uint32_t record, const Part& part) override {
    const Entry entry{part.order, record, part.id, part.pixels};
    if (hasDrawn_ && !lastDrawn_.isBefore(entry)) return;
    if (count_ == kSize) {
      isFull_ = true;
      leastOrder = entries_[kSize - 1].order;
      if (!entry.isBefore(entries_[kSize - 1])) return;
      --count_;
    }
    uint32_t at = count_++;
    for (; at != 0 && entry.isBefore(entries_[at - 1]); --at) entries_[at] = entries_[at - 1];
    entries_[at] = entry;
  }

  static void draw(Canvas& canvas, const Entry& entry) {
    canvas.clearDepths(entry.pixels);
    const Record& record = canvas.submissions->at(entry.record);
    if (record.kind == Record::kDrawable) return record.drawable().draw(canvas, entry.part, entry.pixels);
    const Pose& pose = canvas.poseOf(entry.record, entry.part);
    pose.style->bind(canvas, pose, entry.part, record.chunkOf(entry.part));
    const auto drawInstead = canvas.chunks.paint.drawInstead;
    drawInstead != nullptr ? drawInstead(canvas, pose) : canvas.chunks.drawFarToNear(pose);
  }

  Entry entries_[kSize];
  Entry lastDrawn_;
  uint32_t count_;
  bool isFull_;
  bool hasDrawn_;
};

class BlendedPass final : public BandPass {
 public:
  explicit BlendedPass(Queue* queues) : queues_(queues) {}
  void run(Canvas& canvas) const override {
    queues_[canvas.worker].draw(canvas, others, next == nullptr || next->stage == kOverlay);
  }

  const Interleaved* others = nullptr;

 private:
  Queue* queues_;
};

}  // namespace

void markBlended(Submissions& submissions, const void* submitted) {
  if (submitted != nullptr) submissions.recordOf(submitted).blends = 1;
  if (submissions.isFirstUse(Submissions::kBlendedPass)) {
    submissions.singles[Submissions::kBlendedPass] =
        submissions.addPass<BlendedPass>(BandPass::kBlended, submissions.makeForWorkers<Queue>());
  }
}

void reserveBlended(Submissions& submissions) {
  if (!submissions.isFirstUse(Submissions::kBlendedPass)) return;
  submissions.reserve(sizeof(Queue) * submissions.workers());
  submissions.reserve(sizeof(BlendedPass));
}

const Interleaved* interleave(Submissions& submissions, const Interleaved& things) {
  auto& pass = *static_cast<BlendedPass*>(submissions.singles[Submissions::kBlendedPass]);
  const Interleaved* before = pass.others;
  pass.others = &things;
  return before;
}

}  // namespace midge::detail

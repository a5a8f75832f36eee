// Ear clipping, on whole numbers so that every test is exact. Holes are first joined to the outline by doubled edges.
// Cutting an ear changes only its two neighbours, so corners wait in queues, and only corners that are not convex can
// spoil an ear, so those are kept in a k-d tree.
#define MIDGE_SMALL_CODE
#include "midge/base/tuned.h"

#include "midge/mesh/triangulate.h"

#include <algorithm>

#include "midge/math/fixed.h"
#include "midge/mesh/scratch.h"

namespace midge {
namespace {

using detail::greater;
using detail::lesser;

/// Joining holes takes time in proportion to their number times the number of corners.
constexpr uint32_t kMaxEdgeTests = 200'000'000;
constexpr uint32_t kCut = UINT32_MAX;

/// Below 2^30 in size, so that differences fit 32 bits and areas 64.
struct Point {
  int32_t x;
  int32_t y;

  bool operator==(const Point& other) const { return x == other.x && y == other.y; }
  /// Ties go by height, as if the plane were tilted a little.
  bool isLeftOf(const Point& other) const { return x != other.x ? x < other.x : y < other.y; }
};

/// Positive when c lies to the left of the line from a to b.
MIDGE_INLINE int64_t turn(Point a, Point b, Point c) {
  return detail::wideProduct(b.x - a.x, c.y - a.y) - detail::wideProduct(b.y - a.y, c.x - a.x);
}

struct Box {
  Point low;
  Point high;

  void include(Point p) {
    low = {lesser(low.x, p.x), lesser(low.y, p.y)};
    high = {greater(high.x, p.x), greater(high.y, p.y)};
  }
  bool meets(const Box& other) const {
    return low.x <= other.high.x && high.x >= other.low.x && low.y <= other.high.y && high.y >= other.low.y;
  }
};

Box boxOf(Point a, Point b) {
  Box box{a, a};
  box.include(b);
  return box;
}

/// Counter-clockwise. Its edges count as part of it.
struct Ear {
  Point corner[3];
  Box bounds;

  bool touches(const Box& box) const {
    if (!bounds.meets(box)) return false;
    for (int i = 0; i < 3; ++i) {
      const Point a = corner[i];
      const Point b = corner[i == 2 ? 0 : i + 1];
      const Point innermost{b.y > a.y ? box.low.x : box.high.x, b.x > a.x ? box.high.y : box.low.y};
      if (turn(a, b, innermost) < 0) return false;
    }
    return true;
  }
};

struct Corner {
  Point point;
  uint32_t source;  ///< Its index in the polygon's points, or kCut.
  uint32_t previous;
  uint32_t next;
  uint32_t ahead;  ///< With `behind`, its place in a circular queue.
  uint32_t behind;
};

/// The middle node of each range is the root of that range and holds its box.
struct Node {
  uint32_t corner;
  Box box;
};

/// When no true ear is left, corners are cut anyway, the least harmful kind first.
enum Queue : uint8_t { kUntested, kStraight, kSpoiled, kReflex, kQueueCount };

static_assert(triangulationWords(1) * 4 == (1 + kQueueCount) * sizeof(Corner) + sizeof(Node));

class EarClipper {
 public:
  /// The queues' heads follow the corners. The heaps that join holes use the tree's memory before it does.
  EarClipper(uint32_t* work, uint32_t capacity)
      : corners_(new (work) Corner[capacity + kQueueCount]), rest_(corners_ + capacity + kQueueCount) {}

  void add(Point point) {
    corners_[count_] = {point, count_, 0, 0, 0, 0};
    ++count_;
  }

  /// Takes the loops of `polygon`, whose points have been added.
  Status link(const Outline& polygon) {
    // Seen from the side on which the outline runs counter-clockwise.
    if (isClockwise(0, polygon.loopEnd(0))) {
      for (uint32_t i = 0; i < count_; ++i) corners_[i].point.y = -corners_[i].point.y;
    }
    linkLoop(0, polygon.loopEnd(0), false);
    // Holes are joined from the right, each by its rightmost corner, so that no later hole can be in the way.
    auto* holes = new (rest_) uint32_t[count_ + 3 * polygon.holeCount];
    const auto isLeftOf = [this](uint32_t a, uint32_t b) { return pointAt(a).isLeftOf(pointAt(b)); };
    for (uint32_t i = 0; i < polygon.holeCount; ++i) {
      const uint32_t start = polygon.loopStart(i + 1);
      const uint32_t end = polygon.loopEnd(i + 1);
      linkLoop(start, end, !isClockwise(start, end));
      holes[i] = start;
      for (uint32_t at = start; at < end; ++at) holes[i] = isLeftOf(holes[i], at) ? at : holes[i];
    }
    uint32_t* const candidates = holes + polygon.holeCount;
    std::make_heap(holes, candidates, isLeftOf);
    for (uint32_t* end = candidates; end != holes; std::pop_heap(holes, end--, isLeftOf)) {
      MIDGE_TRY(joinHole(*holes, candidates));
    }
    return {};
  }

  void clip(uint32_t* indices) {
    tree_ = new (rest_) Node[count_];
    for (uint32_t head = count_; head < count_ + kQueueCount; ++head) {
      corners_[head].ahead = corners_[head].behind = head;
    }
    for (uint32_t i = 0; i < count_; ++i) {
      enqueue(i, kUntested);
      if (turnAt(i) <= 0) tree_[treeSize_++].corner = i;
    }
    buildTree(0, treeSize_);
    for (uint32_t left = count_; left > 2; --left) {
      Corner& tip = corners_[nextEar()];
      *indices++ = corners_[tip.previous].source;
      *indices++ = tip.source;
      *indices++ = corners_[tip.next].source;
      tip.source = kCut;
      connect(tip.previous, tip.next);
      for (const uint32_t neighbour : {tip.previous, tip.next}) {
        dequeue(neighbour);
        enqueue(neighbour, kUntested);
      }
    }
  }

 private:
  Point pointAt(uint32_t i) const { return corners_[i].point; }
  Point before(uint32_t i) const { return pointAt(corners_[i].previous); }
  Point after(uint32_t i) const { return pointAt(corners_[i].next); }
  int64_t turnAt(uint32_t i) const { return turn(before(i), pointAt(i), after(i)); }
  void connect(uint32_t from, uint32_t to) {
    corners_[from].next = to;
    corners_[to].previous = from;
  }

  bool isClockwise(uint32_t start, uint32_t end) const {
    uint64_t area = 0;  // The sum may wrap on the way, harmlessly.
    for (uint32_t i = start + 2; i < end; ++i) {
      area += static_cast<uint64_t>(turn(pointAt(start), pointAt(i - 1), pointAt(i)));
    }
    return area >> 63 != 0;
  }

  void linkLoop(uint32_t start, uint32_t end, bool backwards) {
    for (uint32_t i = start, last = end - 1; i < end; last = i++) connect(backwards ? i : last, backwards ? last : i);
  }

  /// Whether the way from a corner to `target` sets out into the polygon, or ends on one of the corner's edges.
  bool opensTowards(uint32_t i, Point target) const {
    const auto opens = [&](Point from, Point to) {
      const int64_t side = turn(from, to, target);
      return side > 0 || (side == 0 && boxOf(from, to).meets({target, target}));
    };
    const bool arrival = opens(before(i), pointAt(i));
    const bool departure = opens(pointAt(i), after(i));
    return turnAt(i) >= 0 ? arrival && departure : arrival || departure;
  }

  bool crossesOutline(Point from, Point to) {
    const auto apart = [](int64_t p, int64_t q) { return (p < 0 && q > 0) || (p > 0 && q < 0); };
    uint32_t i = 0;
    do {
      ++edgeTests_;
      const Point a = pointAt(i);
      const Point b = after(i);
      if (apart(turn(from, to, a), turn(from, to, b)) && apart(turn(a, b, from), turn(a, b, to))) return true;
      i = corners_[i].next;
    } while (i != 0);
    return false;
  }

  /// Joins a hole's rightmost corner to the nearest corner on its right that can see it.
  Status joinHole(uint32_t hole, uint32_t* candidates) {
    const Point target = pointAt(hole);
    uint32_t* end = candidates;
    uint32_t i = 0;
    do {
      const Point p = pointAt(i);
      if (!p.isLeftOf(target) && opensTowards(i, p == target ? after(hole) : target)) *end++ = i;
      i = corners_[i].next;
    } while (i != 0);
    const auto distanceOf = [&](Point p) { return greater(p.x - target.x, detail::magnitude(p.y - target.y)); };
    const auto isFarther = [&](uint32_t a, uint32_t b) { return distanceOf(pointAt(a)) > distanceOf(pointAt(b)); };
    for (std::make_heap(candidates, end, isFarther); end != candidates; std::pop_heap(candidates, end--, isFarther)) {
      if (edgeTests_ > kMaxEdgeTests) return {Error::kPolygonTooLarge};
      const uint32_t bridge = *candidates;
      if (crossesOutline(pointAt(bridge), target)) continue;
      const uint32_t holeAgain = count_++;
      const uint32_t bridgeAgain = count_++;
      corners_[holeAgain] = corners_[hole];
      corners_[bridgeAgain] = corners_[bridge];
      connect(corners_[hole].previous, holeAgain);
      connect(holeAgain, bridgeAgain);
      connect(bridgeAgain, corners_[bridge].next);
      connect(bridge, hole);
      return {};
    }
    return {Error::kHoleOutside};
  }

  void enqueue(uint32_t i, Queue queue) {
    Corner& head = corners_[count_ + queue];
    corners_[i].ahead = head.ahead;
    corners_[i].behind = count_ + queue;
    corners_[head.ahead].behind = i;
    head.ahead = i;
  }
  void dequeue(uint32_t i) {
    corners_[corners_[i].ahead].behind = corners_[i].behind;
    corners_[corners_[i].behind].ahead = corners_[i].ahead;
  }

  void buildTree(uint32_t begin, uint32_t end) {
    if (begin == end) return;
    Box box{pointAt(tree_[begin].corner), pointAt(tree_[begin].corner)};
    for (uint32_t i = begin; i < end; ++i) box.include(pointAt(tree_[i].corner));
    const auto axis = box.high.x - box.low.x > box.high.y - box.low.y ? &Point::x : &Point::y;
    const uint32_t middle = (begin + end) / 2;
    std::nth_element(tree_ + begin, tree_ + middle, tree_ + end, [&](const Node& a, const Node& b) {
      return corners_[a.corner].point.*axis < corners_[b.corner].point.*axis;
    });
    tree_[middle].box = box;
    buildTree(begin, middle);
    buildTree(middle + 1, end);
  }

  bool spoils(uint32_t i, const Ear& ear) const {
    const Point p = pointAt(i);
    // A corner in the same place as one of the ear's is the other side of a doubled edge, or a hole that touches it.
    if (corners_[i].source == kCut || p == ear.corner[0] || p == ear.corner[2]) return false;
    const auto leadsIn = [&](Point to) { return turn(ear.corner[0], p, to) > 0 && turn(p, ear.corner[2], to) > 0; };
    return p == ear.corner[1] ? leadsIn(before(i)) || leadsIn(after(i)) : ear.touches({p, p});
  }

  bool isSpoiled(const Ear& ear, uint32_t begin, uint32_t end) const {
    const uint32_t middle = (begin + end) / 2;
    if (begin == end || !ear.touches(tree_[middle].box)) return false;
    return spoils(tree_[middle].corner, ear) || isSpoiled(ear, begin, middle) || isSpoiled(ear, middle + 1, end);
  }

  uint32_t nextEar() {
    for (;;) {
      uint32_t head = count_;
      while (corners_[head].behind == head) ++head;
      const uint32_t tip = corners_[head].behind;
      dequeue(tip);
      if (head != count_ + kUntested) return tip;

      Ear ear{{before(tip), pointAt(tip), after(tip)}, boxOf(before(tip), after(tip))};
      ear.bounds.include(pointAt(tip));
      const int64_t area = turnAt(tip);
      // A repeated corner or a spike of no width hides which way its neighbours turn, so it goes at once.
      const bool isBetween = boxOf(before(tip), after(tip)).meets({pointAt(tip), pointAt(tip)});
      if (area == 0 && (!isBetween || pointAt(tip) == before(tip) || pointAt(tip) == after(tip))) return tip;
      if (area > 0 && !isSpoiled(ear, 0, treeSize_)) return tip;
      enqueue(tip, area > 0 ? kSpoiled : area < 0 ? kReflex : kStraight);
    }
  }

  Corner* corners_;
  void* rest_;
  Node* tree_ = nullptr;
  uint32_t count_ = 0;
  uint32_t treeSize_ = 0;
  uint32_t edgeTests_ = 0;
};

/// `loops` has the counts of a polygon whose points are `pointAt(i)`.
template <class PointAt>
Status clipEars(const Outline& loops, const PointAt& pointAt, uint32_t* indices, uint32_t* work) {
  Scratch<uint32_t> owned;
  if (work == nullptr) {
    MIDGE_TRY(owned.allocate(triangulationWords(loops.count, loops.holeCount)));
    work = owned.data();
  }
  int32_t exponent = -96;
  for (uint32_t i = 0; i < loops.count; ++i) {
    const Vector2 p = pointAt(i);
    exponent = greater(exponent, greater(detail::exponentAbove(p.x), detail::exponentAbove(p.y)));
  }
  const float scale = detail::powerOfTwo(30 - exponent);
  EarClipper clipper(work, loops.count + 2 * loops.holeCount);
  for (uint32_t i = 0; i < loops.count; ++i) {
    const Vector2 p = pointAt(i) * scale;
    clipper.add({static_cast<int32_t>(p.x), static_cast<int32_t>(p.y)});
  }
  MIDGE_TRY(clipper.link(loops));
  clipper.clip(indices);
  return {};
}

template <class Point>
Status check(const BasicOutline<Point>& polygon) {
  if (polygon.count > kMaxPolygonCorners) return {Error::kPolygonTooLarge};
  if ((polygon.count > 0 && polygon.points == nullptr) || (polygon.holeCount > 0 && polygon.holeStarts == nullptr)) {
    return {Error::kBadOutline};
  }
  for (uint32_t loop = 0; polygon.holeCount > 0 && loop <= polygon.holeCount; ++loop) {
    const uint32_t end = polygon.loopEnd(loop);
    if (end > polygon.count || end < polygon.loopStart(loop) + 3) return {Error::kBadOutline};
  }
  for (uint32_t i = 0; i < polygon.count; ++i) {
    if (!isFinite(polygon.points[i])) return {Error::kNotFinite};
  }
  return {};
}

/// Positive when the two triangles on the diagonal from a to c face the same way.
float agreement(const Vector3& a, const Vector3& b, const Vector3& c, const Vector3& d) {
  return dot(normalize(cross(b - a, c - a)), normalize(cross(c - a, d - a)));
}

}  // namespace

Vector3 areaVector(const Vector3* corners, size_t count) {
  Vector3 sum;
  for (size_t i = 2; i < count; ++i) sum += cross(corners[i - 1] - corners[0], corners[i] - corners[0]);
  return sum;
}

Status checkOutline(const Outline& polygon) { return check(polygon); }

Status triangulate(const Outline& polygon, uint32_t* indices, uint32_t* work) {
  MIDGE_TRY(check(polygon));
  if (polygon.count < 3) return {};
  const auto pointAt = [&](uint32_t i) { return polygon.points[i]; };
  return clipEars(polygon, pointAt, indices, work);
}

Status triangulate(const Outline3& polygon, uint32_t* indices, uint32_t* work) {
  MIDGE_TRY(check(polygon));
  const Vector3* p = polygon.points;
  if (polygon.count <= 4) {
    uint32_t from = 0;
    if (polygon.count == 4) {
      // Modelling programs show the first diagonal, so it stays unless it folds the quad and the other does better.
      const float first = agreement(p[0], p[1], p[2], p[3]);
      if (first <= 0 && first < agreement(p[1], p[2], p[3], p[0])) from = 1;
    }
    for (uint32_t i = 2; i < polygon.count; ++i) {
      *indices++ = from;
      *indices++ = from + i - 1;
      *indices++ = (from + i) % 4;
    }
    return {};
  }
  const Vector3 size = absolute(areaVector(p, polygon.loopEnd(0)));
  const int dropped = largest(size) == size.x ? 0 : largest(size) == size.y ? 1 : 2;
  const auto pointAt = [&](uint32_t i) { return Vector2(p[i][(dropped + 1) % 3], p[i][(dropped + 2) % 3]); };
  return clipEars({nullptr, polygon.count, polygon.holeStarts, polygon.holeCount}, pointAt, indices, work);
}

}  // namespace midge

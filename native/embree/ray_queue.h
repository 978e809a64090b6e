// Follows rays one by one through the parts of a hierarchy where they have too little in common to
// walk together. Many wait at once, so each node is fetched from memory well before its turn, and
// no step has a branch to mispredict.
#pragma once

#include "eight_lanes.h"
#include "tile.h"

namespace rayrover {
namespace {

// The nearest hit of each ray of a tile so far.
struct alignas(32) Nearest {
  float nearness[kTileRays];  // 1 / range.
  int32_t slots[kTileRays];   // 8 * leaf + lane, or -1.
};

template <typename T>
void Prefetch(const T& thing) {
  for (size_t at = 0; at < sizeof(T); at += 64)
    __builtin_prefetch(reinterpret_cast<const char*>(&thing) + at);
}

// One coordinate of one corner of each of a leaf's eight triangles.
inline Floats Corners(const Bvh::Leaf::Coordinates& along, int corner) {
  return corner == 2 ? Load<Floats>(along.apex) : LoadTwice(corner == 0 ? along.a : along.b);
}

// The standard library's would be shared with the builds for other processors.
inline int Least(int a, int b) { return a < b ? a : b; }

class RayQueue {
 public:
  RayQueue(const Bvh::Node* nodes, const Bvh::Leaf* leaves, const TileRays& rays, Nearest& nearest)
      : nodes_(nodes), leaves_(leaves), rays_(rays), nearest_(nearest) {}

  int size() const { return at_nodes_.size + at_leaves_.size; }
  bool IsFull() const { return size() > kBatch; }

  // Has the rays of a packet that `lanes` names visit a node's child. Run it once it is full.
  void Add(int32_t child, int packet, unsigned lanes) {
    Visits& visits = child < 0 ? at_leaves_ : at_nodes_;
    StorePacked(visits.rays + visits.size, kLaneNumbers + kLanes * packet, lanes);
    Store(visits.children + visits.size, SplatInt(child));
    visits.size += __builtin_popcount(lanes);
    wanted_ |= 1u << packet;
  }

  void Run() {
    for (uint32_t left = wanted_ & ~prepared_; left != 0; left &= left - 1)
      Prepare(__builtin_ctz(left));
    prepared_ = wanted_;
    while (at_nodes_.size > 0) {
      VisitNodes();
      if (at_leaves_.size > kBatch) VisitLeaves();
    }
    VisitLeaves();
  }

 private:
  static constexpr int kBatch = 512;
  // Visits that are worked on together. Taking the latest first bounds those that wait.
  static constexpr int kWave = 256, kRoom = 4096;
  static constexpr int kLeafWave = 64;
  // How many visits before its turn a node or a leaf is asked for.
  static constexpr int kAhead = 24;
  // Boxes grow by this share of their distance, which is more than rounding can move a hit.
  static constexpr float kSlack = 1e-6f;

  struct Visits {
    int32_t rays[kRoom], children[kRoom];
    int size = 0;

    void Put(int& at, int ray, Ints all, unsigned lanes) {
      Store(rays + at, SplatInt(ray));
      StorePacked(children + at, all, lanes);
      at += __builtin_popcount(lanes);
    }
  };

  void Prepare(int packet) {
    const int at = kLanes * packet;
    Floats from[3], along[3];
    for (int axis = 0; axis < 3; axis++) {
      from[axis] = rays_.origins ? Load<Floats>(rays_.origins[packet].along[axis])
                                 : Splat(rays_.origin[axis]);
      along[axis] = Load<Floats>(rays_.directions[packet].along[axis]);
      const Floats inverse = Inverse(Signed(Max(Abs(along[axis]), Splat(1e-18f)), along[axis]));
      const Floats start = -from[axis] * inverse;
      const Floats slack = Fma(Abs(start), Splat(2e-7f), Abs(inverse) * 1e-12f);
      Store(inverse_[axis] + at, inverse);
      Store(enter_[axis] + at, start - slack);
      Store(leave_[axis] + at, start + slack);
      Store(backward_[axis] + at, (inverse < 0) & 3 * kLanes);
    }
    // The ray's longest component becomes its depth.
    const Ints by_x = Abs(along[0]) >= Max(Abs(along[1]), Abs(along[2]));
    const Ints by_y = Abs(along[1]) >= Abs(along[2]);
    const auto turned = [&](const auto& three, int axis) {
      return Select(by_x, three[(axis + 1) % 3], Select(by_y, three[(axis + 2) % 3], three[axis]));
    };
    const Ints axes[3] = {SplatInt(0), SplatInt(1), SplatInt(2)};
    const Floats depth = turned(along, 2);
    for (int axis = 0; axis < 3; axis++) {
      Store(axes_[axis] + at, turned(axes, axis));
      Store(origin_[axis] + at, turned(from, axis));
      Store(shear_[axis] + at, axis == 2 ? depth : -turned(along, axis) / depth);
    }
  }

  // A bit for each of the node's boxes that the ray enters before it ends.
  unsigned Enters(const Bvh::Node& node, int ray) const {
    Floats enter[3], leave[3];
    for (int axis = 0; axis < 3; axis++) {
      const float* low = reinterpret_cast<const float*>(&node) + axis * kLanes;
      const ptrdiff_t backward = backward_[axis][ray];
      const Floats inverse = Splat(inverse_[axis][ray]);
      enter[axis] = Fma(Load<Floats>(low + backward), inverse, Splat(enter_[axis][ray]));
      leave[axis] =
          Fma(Load<Floats>(low + 3 * kLanes - backward), inverse, Splat(leave_[axis][ray]));
    }
    const Floats first = Max(Max(enter[0], enter[1]), Max(enter[2], Floats{})) * (1 - kSlack);
    const Floats last = Min(Min(leave[0], leave[1]), leave[2]);
    return Bits((first <= last) & (first * nearest_.nearness[ray] <= 1));
  }

  // The tests come first and the bookkeeping after, so that no test waits for the one before it.
  void VisitNodes() {
    const int room = (kRoom - at_nodes_.size) / kLanes - Bvh::kMaxDepth;
    const int count = room < 1 ? 1 : Least(room, Least(kWave, at_nodes_.size)),
              first = at_nodes_.size - count;
    const int32_t *const numbers = at_nodes_.children + first, *const waiting =
                                                                   at_nodes_.rays + first;
    Ints children[kWave];
    int32_t rays[kWave];
    uint8_t to_nodes[kWave], to_leaves[kWave];
    for (int i = 0; i < Least(count, kAhead); i++) Prefetch(nodes_[numbers[i]]);
    for (int i = 0; i < count; i++) {
      Prefetch(nodes_[numbers[Least(i + kAhead, count - 1)]]);
      const Bvh::Node& node = nodes_[numbers[i]];
      children[i] = Load<Ints>(node.children);
      rays[i] = waiting[i];
      const unsigned met = Enters(node, rays[i]), is_leaf = Bits(children[i]);
      to_nodes[i] = met & ~is_leaf;
      to_leaves[i] = met & is_leaf;
    }
    int nodes = first, leaves = at_leaves_.size;
    for (int i = 0; i < count; i++) {
      at_nodes_.Put(nodes, rays[i], children[i], to_nodes[i]);
      at_leaves_.Put(leaves, rays[i], children[i], to_leaves[i]);
    }
    at_nodes_.size = nodes;
    at_leaves_.size = leaves;
  }

  void VisitLeaves() {
    const int size = at_leaves_.size;
    at_leaves_.size = 0;
    const int32_t *const children = at_leaves_.children, *const rays = at_leaves_.rays;
    for (int at = 0; at < Least(size, kAhead); at++) Prefetch(leaves_[~children[at]]);
    for (int first = 0; first < size; first += kLeafWave) {
      const int count = Least(kLeafWave, size - first);
      float offers[kLeafWave + kLanes][kLanes];
      for (int i = 0; i < count; i++) {
        Prefetch(leaves_[~children[Least(first + i + kAhead, size - 1)]]);
        Store(offers[i], Hits(leaves_[~children[first + i]], rays[first + i]));
      }
      for (int i = 0; i < kLanes; i++) Store(offers[count + i], Floats{});
      // The nearest of each leaf, with its lane in the lowest bits.
      int32_t best[kLeafWave];
      for (int i = 0; i < count; i += kLanes) {
        const auto row = [&](int k) {
          return AsFloats((Load<Ints>(offers[i + k]) & -kLanes) | kLaneNumbers);
        };
        Store(best + i, FoldRows(row, kMax));
      }
      for (int i = 0; i < count; i++) {
        const int ray = rays[first + i], lane = best[i] & (kLanes - 1);
        // Positive floats compare as their bits do, and integers are chosen without a branch.
        const int32_t offered = Load<int32_t>(&offers[i][lane]),
                      held = Load<int32_t>(nearest_.nearness + ray);
        const int32_t wins = -int32_t{offered > held}, slot = kLanes * ~children[first + i] + lane;
        Store(nearest_.nearness + ray, held ^ ((held ^ offered) & wins));
        nearest_.slots[ray] ^= (nearest_.slots[ray] ^ slot) & wins;
      }
    }
  }

  // Shears the corners so that the ray is a point. Triangles that share a corner then get the very
  // same one, and the sign of an edge is never wrong (Woop, Benthin and Wald, 2013).
  // Returns the nearness of each triangle that is hit, and otherwise 0.
  __attribute__((always_inline)) Floats Hits(const Bvh::Leaf& leaf, int ray) const {
    Floats x[3], y[3], z[3], sides[3];
    for (int i = 0; i < 3; i++) {
      const auto offset = [&](int axis) {
        return Corners(leaf.along[axes_[axis][ray]], i) - origin_[axis][ray];
      };
      z[i] = offset(2);
      x[i] = Fma(z[i], Splat(shear_[0][ray]), offset(0));
      y[i] = Fma(z[i], Splat(shear_[1][ray]), offset(1));
    }
    for (int i = 0; i < 3; i++)
      sides[i] = x[(i + 1) % 3] * y[(i + 2) % 3] - y[(i + 1) % 3] * x[(i + 2) % 3];
    Floats least = Min(Min(sides[0], sides[1]), sides[2]),
           most = Max(Max(sides[0], sides[1]), sides[2]);
    // A product that was rounded may hide which side of an edge the ray is on.
    if (__builtin_expect(Bits((least == 0) ^ (most == 0)) != 0, 0)) {
      for (int i = 0; i < 3; i++) {
        float exact[kLanes];
        const int j = (i + 1) % 3, k = (i + 2) % 3;
        for (int lane = 0; lane < kLanes; lane++)
          exact[lane] = double{x[j][lane]} * y[k][lane] - double{y[j][lane]} * x[k][lane];
        sides[i] = Load<Floats>(exact);
      }
      least = Min(Min(sides[0], sides[1]), sides[2]);
      most = Max(Max(sides[0], sides[1]), sides[2]);
    }
    const Floats nearness = (sides[0] + sides[1] + sides[2]) * shear_[2][ray] /
                            Fma(sides[0], z[0], Fma(sides[1], z[1], sides[2] * z[2]));
    // A ray that starts in a triangle's plane, to within rounding, does not see it.
    const Ints apart = nearness * (Abs(z[0]) + Abs(z[1]) + Abs(z[2])) < 2e6f;
    return AsFloats(AsInts(Max(nearness, Floats{})) & apart & ((least >= 0) | (most <= 0)));
  }

  const Bvh::Node* const nodes_;
  const Bvh::Leaf* const leaves_;
  const TileRays& rays_;
  Nearest& nearest_;
  uint32_t wanted_ = 0, prepared_ = 0;  // A bit for each packet.
  // By axis and ray. A box's face at c is reached at c * inverse + enter, or + leave.
  float inverse_[3][kTileRays], enter_[3][kTileRays], leave_[3][kTileRays];
  int32_t backward_[3][kTileRays];  // From a node's low faces to those that the ray enters by.
  // The same, with the axes turned so that the last is the ray's depth.
  int32_t axes_[3][kTileRays];
  float origin_[3][kTileRays], shear_[3][kTileRays];
  Visits at_nodes_, at_leaves_;
};

}  // namespace
}  // namespace rayrover

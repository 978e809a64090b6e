// Walks a hierarchy once for a whole tile, near to far. With one origin, a packet is a narrow beam
// that can be tested against eight boxes or triangles at once, and a triangle is four planes that
// serve every ray. Where few rays go on together, they leave the walk for a RayQueue.
// On x86-64 this is compiled three times: as it is, for AVX2, and for AVX-512.
#include "tile.h"

#include "ray_queue.h"

namespace rayrover {
namespace {

static_assert(kLanes == kPacketRays && kLanes == Bvh::kWidth);

// Shares of a distance. Triangles grow by more than rounding can shrink them, here or in a
// RayQueue, and beams by more again.
constexpr float kEdgeSlack = 3e-7f;
constexpr float kBeamSlack = 2e-6f;
constexpr float kInfinity = __builtin_inff();

// Up to this many rays visit a node, or a leaf, more quickly one by one.
constexpr int kFewRaysForNode = 20, kFewRaysForLeaf = 4;
// More packets than this enter a node on their beams' word, without a test of each ray.
constexpr int kManyPackets = 6;
// A shorter queue is not worth running early.
constexpr int kLeastQueue = 12;

// Swapping is ours, as the standard library's would be shared with the other builds.
inline void SwapIf(bool wanted, Floats& a, Floats& b) {
  if (!wanted) return;
  const Floats held = a;
  a = b;
  b = held;
}

// Eight triangles as seen from the origin. A direction d meets one where edges[i].d is not negative
// for any i, and its nearness there, 1 / range, is plane.d.
struct Outlines {
  Vectors edges[3], plane;

  Outlines(const Bvh::Leaf& leaf, const Vectors& origin) {
    const auto corner = [&](int i) -> Vectors {
      return {Corners(leaf.along[0], i), Corners(leaf.along[1], i), Corners(leaf.along[2], i)};
    };
    const Vectors a = corner(0), b = corner(1), c = corner(2);
    const Vectors sides[3] = {b - a, c - b, a - c};
    const Vectors corners[3] = {a - origin, b - origin, c - origin};
    const Vectors normal = sides[0].Cross(sides[1]);
    const Floats volume = normal.Dot(corners[0]);
    // Seen edge-on to within rounding, a triangle hides nothing. NaN fails every test.
    const Ints seen = Abs(volume) > normal.Sizes().Dot(corners[0].Sizes()) * 2e-7f;
    plane = normal * Inverse(Select(seen, volume, Splat(__builtin_nanf(""))));
    const Floats sign = Signed(Splat(1), volume);
    const Floats slack =
        Max(Max(corners[0].Sizes().Sum(), corners[1].Sizes().Sum()), corners[2].Sizes().Sum()) *
        kEdgeSlack;
    // All but edge-on, a small angle is a long way: no triangle grows by over a hundredth.
    const Floats most = Abs(volume) * 0.01f;
    for (int i = 0; i < 3; i++) {
      const Vectors edge = (corners[i] + corners[(i + 1) % 3]).Cross(sides[i]);
      const Vectors growth = plane * Min(slack * edge.Sizes().Sum(), most);
      edges[i] = {Fma(edge.x, sign, growth.x), Fma(edge.y, sign, growth.y),
                  Fma(edge.z, sign, growth.z)};
    }
  }
};

// `kOneOctant` says that along each axis all rays go the same way, so all enter a box by one face.
template <bool kOneOctant>
class Drawing {
 public:
  Drawing(const Bvh::Node* nodes, const Bvh::Leaf* leaves, const TileRays& rays, TileHits& hits)
      : nodes_(nodes),
        leaves_(leaves),
        directions_(rays.directions),
        packets_(rays.packets),
        margin_(rays.margin),
        one_origin_(!rays.origins),
        origin_{Splat(rays.origin[0]), Splat(rays.origin[1]), Splat(rays.origin[2])},
        queue_(nodes, leaves, rays, nearest_) {
    for (int p = 0; p < packets_; p++) {
      Store(nearest_.nearness + kLanes * p, Inverse(Load<Floats>(hits.ranges + kLanes * p)));
      Store(nearest_.slots + kLanes * p, SplatInt(-1));
      const Vectors direction = Rows(directions_[p].along);
      inverses_[p] = {Inverse(direction.x), Inverse(direction.y), Inverse(direction.z)};
    }
    for (int first = 0; first < packets_; first += kLanes) {
      for (int axis = 0; axis < 3; axis++) {
        const auto row = [&](int i) {
          return Load<Floats>(directions_[PacketOrFirst(first + i)].along[axis]);
        };
        SetBeams(axis, first, FoldRows(row, kMin) - kBeamSlack, FoldRows(row, kMax) + kBeamSlack);
      }
    }
    for (int axis = 0; axis < 3; axis++) backward_[axis] = directions_[0].along[axis][0] < 0;
    SetReach();
    DrawNode(nodes_[0], ~0u >> (kTilePackets - packets_));
    queue_.Run();
    for (int at = 0; at < kLanes * packets_; at += kLanes) {
      const Ints slots = Load<Ints>(nearest_.slots + at);
      Store(hits.numbers + at, slots);
      Store(hits.ranges + at, Select(slots < 0, Load<Floats>(hits.ranges + at),
                                     Inverse(Load<Floats>(nearest_.nearness + at))));
    }
  }

 private:
  // Lanes past the last packet repeat the first.
  int PacketOrFirst(int p) const { return p < packets_ ? p : 0; }
  Floats Nearness(int p) const { return Load<Floats>(nearest_.nearness + kLanes * p); }

  void SetReach() {
    for (int first = 0; first < packets_; first += kLanes)
      Store(reach_ + first,
            Inverse(FoldRows([&](int i) { return Nearness(PacketOrFirst(first + i)); }, kMin)));
  }

  // At range t a beam spans t * least to t * most. That bounds t by a box's two faces, each from
  // below or from above. NaN stands for no bound, as Min and Max pass over it.
  void SetBeams(int axis, int first, Floats least, Floats most) {
    const Floats by_low = Inverse(most), by_high = Inverse(least);
    if constexpr (kOneOctant) {
      Store(enter_low_[axis] + first, Select(least > 0, by_low, by_high));
      Store(leave_high_[axis] + first, Select(least > 0, by_high, by_low));
    } else {
      const Floats none = Splat(__builtin_nanf(""));
      Store(enter_low_[axis] + first, Select(most > 0, by_low, none));
      Store(leave_low_[axis] + first, Select(most < 0, by_low, none));
      Store(enter_high_[axis] + first, Select(least < 0, by_high, none));
      Store(leave_high_[axis] + first, Select(least > 0, by_high, none));
    }
    Store(middle_[axis] + first, (most + least) * 0.5f);
    Store(spread_[axis] + first, (most - least) * 0.5f);
  }

  // `packets` has a bit for each packet that may meet the node.
  void DrawNode(const Bvh::Node& node, uint32_t packets) {
    Vectors low = Rows(node.low) - origin_, high = Rows(node.high) - origin_;
    const Floats slack =
        Fma(low.Sizes().Sum() + high.Sizes().Sum(), Splat(kBeamSlack), Splat(margin_));
    low = low - Vectors{slack, slack, slack};
    high = high + Vectors{slack, slack, slack};
    // In one octant, `low` holds the faces that the rays enter by.
    SwapIf(kOneOctant && backward_[0], low.x, high.x);
    SwapIf(kOneOctant && backward_[1], low.y, high.y);
    SwapIf(kOneOctant && backward_[2], low.z, high.z);
    Ints met = {};
    Floats nearest = Splat(kInfinity);
    do {
      const int p = __builtin_ctz(packets);
      const auto bound = [&](auto pick, const Vectors& faces, const Vectors& by, Floats start) {
        return pick(faces.x * by.x, pick(faces.y * by.y, pick(faces.z * by.z, start)));
      };
      Floats enter = bound(kMax, low, Column(enter_low_, p), Floats{});
      Floats leave = bound(kMin, high, Column(leave_high_, p), Splat(reach_[p]));
      if constexpr (!kOneOctant) {
        enter = bound(kMax, high, Column(enter_high_, p), enter);
        leave = bound(kMin, low, Column(leave_low_, p), leave);
      }
      const Ints meets = enter <= leave;
      met = met | (meets & static_cast<int32_t>(packets & -packets));
      nearest = Min(Select(meets, enter, Splat(kInfinity)), nearest);
      packets &= packets - 1;
    } while (packets != 0);

    const Ints seen = (met != 0) & (kLaneNumbers < node.count);
    // Positive floats sort as their bits do. The child's number, in the lowest bits, breaks ties.
    Floats keys = Select(seen, AsFloats((AsInts(nearest) & (INT32_MAX & -kLanes)) | kLaneNumbers),
                         Splat(kInfinity));
    for (unsigned left = Bits(seen); left != 0; left &= left - 1)
      PrefetchChild(node.children[__builtin_ctz(left)]);
    for (int left = __builtin_popcount(Bits(seen)); left > 0; left--) {
      const float key = Fold(keys, kMin);
      const int i = Load<int32_t>(&key) & (kLanes - 1);
      keys = Select(kLaneNumbers == i, Splat(kInfinity), keys);
      const int32_t child = node.children[i];
      uint32_t open = met[i];
      if (child >= 0 && __builtin_popcount(open) > kManyPackets) {
        open &= Reaching(key);
        if (__builtin_popcount(open) > kManyPackets) {
          DrawNode(nodes_[child], open);
          continue;
        }
      }
      DrawChild(child, Lane(low, i), Lane(high, i), open);
    }
  }

  // Without a branch, since nodes and leaves come in no order that could be predicted.
  void PrefetchChild(int32_t child) const {
    const uintptr_t leaf = reinterpret_cast<uintptr_t>(leaves_) + sizeof *leaves_ * ~child,
                    node = reinterpret_cast<uintptr_t>(nodes_) + sizeof *nodes_ * child;
    Prefetch(*reinterpret_cast<const Bvh::Node*>(node ^ ((node ^ leaf) & intptr_t{child >> 31})));
  }

  // A bit for each packet with a ray that is at least this long.
  uint32_t Reaching(float range) const {
    uint32_t packets = 0;
    for (int first = 0; first < packets_; first += kLanes)
      packets |= Bits(Load<Floats>(reach_ + first) >= range * (1 - kBeamSlack)) << first;
    return packets;
  }

  void DrawChild(int32_t child, const Vectors& low, const Vectors& high, uint32_t packets) {
    // The rays that enter the box before they end: a bit for each packet, and for each lane.
    uint32_t open = 0;
    uint8_t lanes[kTilePackets];
    int rays = 0, waiting = 0;
    for (uint32_t left = packets; left != 0; left &= left - 1) {
      const int p = __builtin_ctz(left);
      const Vectors& by = inverses_[p];
      Vectors a = {low.x * by.x, low.y * by.y, low.z * by.z},
              b = {high.x * by.x, high.y * by.y, high.z * by.z};
      if constexpr (!kOneOctant) {
        const Vectors least = {Min(a.x, b.x), Min(a.y, b.y), Min(a.z, b.z)};
        b = {Max(a.x, b.x), Max(a.y, b.y), Max(a.z, b.z)};
        a = least;
      }
      const Floats enter = Max(Max(a.x, a.y), Max(a.z, Floats{}));
      const Floats leave = Min(Min(b.x, b.y), b.z);
      const unsigned entering = Bits((enter <= leave) & (enter * Nearness(p) <= 1));
      lanes[p] = entering;
      open |= uint32_t{entering != 0} << p;
      rays += __builtin_popcount(entering);
      waiting += __builtin_popcount(entering & queued_[p]);
    }
    if (rays == 0) return;
    // If all of them wait at something nearer, that may well hide the box.
    if (waiting == rays && queue_.size() >= kLeastQueue) {
      RunQueue();
      return DrawChild(child, low, high, open);
    }
    if (child >= 0 && rays > kFewRaysForNode) return DrawNode(nodes_[child], open);
    if (child < 0 && rays > kFewRaysForLeaf && one_origin_) return DrawLeaf(~child, open);
    for (; open != 0; open &= open - 1) {
      const int p = __builtin_ctz(open);
      queue_.Add(child, p, lanes[p]);
      queued_[p] |= lanes[p];
    }
    if (queue_.IsFull()) RunQueue();
  }

  void RunQueue() {
    queue_.Run();
    __builtin_memset(queued_, 0, sizeof queued_);
    SetReach();
  }

  void DrawLeaf(int32_t leaf, uint32_t packets) {
    const Outlines outlines(leaves_[leaf], origin_);
    // Each is 8 * packet + triangle. One flat list leaves one loop to mispredict.
    uint8_t pairs[kTileRays + kLanes];
    int count = 0;
    do {
      const int p = __builtin_ctz(packets);
      const Vectors middle = Column(middle_, p), spread = Column(spread_, p);
      const auto most = [&](const Vectors& v) { return v.Dot(middle, v.Sizes().Dot(spread)); };
      const Floats inside =
          Min(Min(most(outlines.edges[0]), most(outlines.edges[1])), most(outlines.edges[2]));
      const unsigned met = Bits((inside >= 0) & (most(outlines.plane) * reach_[p] >= 1));
      Store(pairs + count, kBitLists.of[met] + p * 0x0808080808080808u);
      count += __builtin_popcount(met);
      packets &= packets - 1;
    } while (packets != 0);

    for (int pair = 0; pair < count; pair++) {
      const int p = pairs[pair] / kLanes, i = pairs[pair] % kLanes;
      const Vectors direction = Rows(directions_[p].along);
      const auto side = [&](int edge) { return Lane(outlines.edges[edge], i).Dot(direction); };
      const Floats offered = Lane(outlines.plane, i).Dot(direction), held = Nearness(p);
      const Ints wins = (Min(Min(side(0), side(1)), side(2)) >= 0) & (offered > held);
      const Floats nearness = Select(wins, offered, held);
      int32_t* slots = nearest_.slots + kLanes * p;
      Store(nearest_.nearness + kLanes * p, nearness);
      Store(slots, Select(wins, SplatInt(kLanes * leaf + i), Load<Ints>(slots)));
      reach_[p] = 1 / Fold(nearness, kMin);
    }
  }

  const Bvh::Node* const nodes_;
  const Bvh::Leaf* const leaves_;
  const Packet* const directions_;
  const int packets_;
  const float margin_;
  const bool one_origin_;
  bool backward_[3];
  const Vectors origin_;
  Vectors inverses_[kTilePackets];
  Nearest nearest_;
  RayQueue queue_;
  uint8_t queued_[kTilePackets] = {};  // A bit for each ray that waits in the queue.
  // By packet: its longest range, and along each axis, what bounds its directions.
  float reach_[kTilePackets];
  float enter_low_[3][kTilePackets], enter_high_[3][kTilePackets];
  float leave_low_[3][kTilePackets], leave_high_[3][kTilePackets];
  float middle_[3][kTilePackets], spread_[3][kTilePackets];
};

}  // namespace

void RAYROVER_DRAW_TILE(const Bvh::Node* nodes, const Bvh::Leaf* leaves, const TileRays& rays,
                        TileHits& hits) {
  bool one_octant = true;
  for (int axis = 0; axis < 3; axis++) {
    Floats least = Splat(1), most = Splat(-1);
    for (int p = 0; p < rays.packets; p++) {
      least = Min(least, Load<Floats>(rays.directions[p].along[axis]));
      most = Max(most, Load<Floats>(rays.directions[p].along[axis]));
    }
    one_octant &= Bits(least > 2 * kBeamSlack) == 0xff || Bits(most < -2 * kBeamSlack) == 0xff;
  }
  if (one_octant) {
    Drawing<true>(nodes, leaves, rays, hits);
  } else {
    Drawing<false>(nodes, leaves, rays, hits);
  }
}

}  // namespace rayrover

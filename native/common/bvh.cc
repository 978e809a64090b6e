// Splits triangles in two by the binned surface-area heuristic, and then gathers the splits into
// the wide nodes of least area (Ylitie, Karras and Laine, 2017).
#include "bvh.h"

#include <algorithm>
#include <cstring>

#include "digest.h"

namespace rayrover {
namespace {

constexpr int kWidth = Bvh::kWidth;
constexpr int kLeafItems = kWidth / 2;
constexpr int kBins = 32;
// Below this depth groups are simply halved, which bounds the recursion on any input.
constexpr int kMaxBinnedDepth = 48;

using Point = float __attribute__((vector_size(16)));
using Bins = int32_t __attribute__((vector_size(16)));

struct Box {
  Point low = Point{} + INFINITY, high = Point{} - INFINITY;

  void Add(const Box& box) {
    low = low < box.low ? low : box.low;
    high = high > box.high ? high : box.high;
  }
  Point Middle() const { return (low + high) * 0.5f; }
  float Area() const {
    const Point size = high - low;
    return size[0] * size[1] + size[1] * size[2] + size[2] * size[0];
  }
};

// An edge of a triangle: 4 * the triangle's number, plus the corner where the edge starts.
using Edge = uint32_t;

// One triangle, or two that share an edge.
struct Item {
  Box box;
  Edge first, second;  // The second may be kNoHit.
};

// The corner `step` places on from the edge's start.
const float* Corner(const Mesh& mesh, Edge edge, int step) {
  return &mesh.vertices[3 * size_t{mesh.triangles[3 * (edge / 4) + (edge % 4 + step) % 3]}];
}

// By position, since many files repeat a vertex for each triangle that has it.
bool AreSame(const Mesh& mesh, Edge a, Edge b) {
  const auto meet = [&](int i, int j) {
    return std::memcmp(Corner(mesh, a, i), Corner(mesh, b, j), 3 * sizeof(float)) == 0;
  };
  return (meet(0, 1) && meet(1, 0)) || (meet(0, 0) && meet(1, 1));
}

// Joins single triangles to earlier ones that are still single, along the first `edges` of each.
class Pairing {
 public:
  Pairing(const Mesh& mesh, size_t triangles, int edges)
      : mesh_(mesh),
        edges_(edges),
        bits_(std::clamp(static_cast<int>(std::log2(edges * triangles + 1)) + 2, 8, 23)),
        table_(size_t{1} << bits_) {}

  // Returns false if the item found no partner, and then waits for one as `items[index]`.
  bool Join(const Item& item, Item* items, uint32_t index) {
    uint64_t hashes[3];
    for (int i = 0; i < std::min(3, edges_ + 1); i++)
      hashes[i] = Digest(Corner(mesh_, item.first, i), 3 * sizeof(float));
    const auto entry = [&](int i) -> Waiting& {
      return table_[(hashes[i] + hashes[(i + 1) % 3]) >> (64 - bits_)];
    };
    const auto edge = [&](int i) -> Edge { return item.first / 4 * 4 + (item.first % 4 + i) % 3; };
    for (int i = 0; i < edges_; i++) {
      const Waiting other = entry(i);
      if (other.item == kNoHit || items[other.item].second != kNoHit ||
          !AreSame(mesh_, other.edge, edge(i)))
        continue;
      items[other.item].box.Add(item.box);
      items[other.item].first = other.edge;
      items[other.item].second = edge(i);
      return true;
    }
    for (int i = 0; i < edges_; i++) entry(i) = {index, edge(i)};
    return false;
  }

 private:
  struct Waiting {
    uint32_t item = kNoHit;
    Edge edge;
  };

  const Mesh& mesh_;
  const int edges_, bits_;
  std::vector<Waiting> table_;  // A newer edge pushes out an older one, which only costs a pair.
};

// The triangles that have an area. Those that share their longest edge make the most compact pairs.
std::vector<Item> PairTriangles(const Mesh& mesh) {
  std::vector<Item> items;
  items.reserve(mesh.size());
  Pairing by_longest(mesh, mesh.size(), 1);
  size_t singles = 0;
  for (uint32_t triangle = 0; triangle < mesh.size(); triangle++) {
    if (mesh.Normal(triangle) == Vector{}) continue;
    Item item = {{}, 4 * triangle, kNoHit};
    double longest = 0;
    for (int i = 0; i < 3; i++) {
      const float* corner = Corner(mesh, 4 * triangle, i);
      const Point point = {corner[0], corner[1], corner[2]};
      item.box.Add({point, point});
      const Vector side = mesh.Corner(triangle, (i + 1) % 3) - mesh.Corner(triangle, i);
      if (Dot(side, side) > longest) item.first = 4 * triangle + i;
      longest = std::max(longest, Dot(side, side));
    }
    const bool joined = by_longest.Join(item, items.data(), items.size());
    joined ? singles-- : singles++;
    if (!joined) items.push_back(item);
  }
  Pairing by_any(mesh, singles, 3);
  size_t kept = 0;
  for (const Item item : items) {
    if (item.second != kNoHit || !by_any.Join(item, items.data(), kept)) items[kept++] = item;
  }
  items.resize(kept);
  return items;
}

struct Group {
  Item* begin = nullptr;
  Item* end = nullptr;
  Box box, middles;

  Group() = default;
  Group(Item* first, Item* past) : begin(first), end(past) {
    for (const Item* item = begin; item != end; item++) {
      box.Add(item->box);
      middles.Add({item->box.Middle(), item->box.Middle()});
    }
  }
  size_t size() const { return end - begin; }
};

float Cost(const Box& box, size_t items) {
  return box.Area() * ((items + kLeafItems - 1) / kLeafItems);
}

// Reorders a group around its cheapest cut, and returns where that falls.
Item* Partition(const Group& group) {
  const Point scale = (kBins - 0.01f) / (group.middles.high - group.middles.low + 1e-20f);
  const auto bins_of = [&](const Item& item) {
    return __builtin_convertvector((item.box.Middle() - group.middles.low) * scale, Bins);
  };
  Box boxes[3][kBins];
  uint32_t sizes[3][kBins] = {};
  for (const Item* item = group.begin; item != group.end; item++) {
    const Bins bins = bins_of(*item);
    for (int axis = 0; axis < 3; axis++) {
      boxes[axis][bins[axis]].Add(item->box);
      sizes[axis][bins[axis]]++;
    }
  }
  float best_cost = INFINITY;
  int best_axis = 0, best_cut = 0;
  for (int axis = 0; axis < 3; axis++) {
    float costs_above[kBins];
    Box above, below;
    size_t count = 0;
    for (int cut = kBins - 1; cut > 0; cut--) {
      above.Add(boxes[axis][cut]);
      count += sizes[axis][cut];
      costs_above[cut] = count > 0 ? Cost(above, count) : INFINITY;
    }
    count = 0;
    for (int cut = 1; cut < kBins; cut++) {
      if (sizes[axis][cut - 1] == 0) continue;
      below.Add(boxes[axis][cut - 1]);
      count += sizes[axis][cut - 1];
      const float cost = Cost(below, count) + costs_above[cut];
      if (cost < best_cost) {
        best_cost = cost;
        best_axis = axis;
        best_cut = cut;
      }
    }
  }
  if (best_cut == 0) return group.begin + group.size() / 2;
  return std::partition(group.begin, group.end,
                        [&](const Item& item) { return bins_of(item)[best_axis] < best_cut; });
}

int32_t AddLeaf(const Item* items, const Item* end, const Mesh& mesh, Bvh& bvh) {
  Bvh::Leaf& leaf = bvh.leaves.emplace_back();
  uint32_t* triangles = &*bvh.triangles.insert(bvh.triangles.end(), kWidth, kNoHit);
  for (int lane = 0; items + lane != end; lane++) {
    const Edge first = items[lane].first, second = items[lane].second;
    triangles[lane] = first / 4;
    if (second != kNoHit) triangles[kLeafItems + lane] = second / 4;
    const float* apex = second == kNoHit ? Corner(mesh, first, 1) : Corner(mesh, second, 2);
    for (int axis = 0; axis < 3; axis++) {
      leaf.along[axis].a[lane] = Corner(mesh, first, 0)[axis];
      leaf.along[axis].b[lane] = Corner(mesh, first, 1)[axis];
      leaf.along[axis].apex[lane] = Corner(mesh, first, 2)[axis];
      leaf.along[axis].apex[kLeafItems + lane] = apex[axis];
    }
  }
  return ~static_cast<int32_t>(bvh.leaves.size() - 1);
}

// A node of the binary tree. Its first half comes right after it.
struct Split {
  Box box;
  uint32_t first, end;  // Its items.
  uint32_t second;      // Its second half, or 0 if it is a leaf.
  // Given n + 1 lanes of a wide node: how many its first half takes, or 0 if it stays whole.
  uint8_t shares[kWidth];
};

// The least area of the wide nodes in a subtree, given n + 1 lanes of its parent.
using Costs = std::array<float, kWidth>;

class Builder {
 public:
  Builder(std::vector<Item>& items, const Mesh& mesh, Bvh& bvh)
      : items_(items.data()), mesh_(mesh), bvh_(bvh) {
    splits_.reserve(items.size() * 2 / 3);
    Divide(Group(items_, items_ + items.size()), 0);
    bvh.leaves.reserve(splits_.size() / 2 + 1);
    bvh.triangles.reserve(kWidth * bvh.leaves.capacity());
    AddNode(0);
  }

 private:
  Costs Divide(const Group& group, int depth) {
    const size_t index = splits_.size();
    splits_.push_back({group.box,
                       static_cast<uint32_t>(group.begin - items_),
                       static_cast<uint32_t>(group.end - items_),
                       0,
                       {}});
    if (group.size() <= kLeafItems) return {};
    Item* cut = depth < kMaxBinnedDepth ? Partition(group) : group.begin + group.size() / 2;
    const Costs a = Divide(Group(group.begin, cut), depth + 1);
    splits_[index].second = splits_.size();
    const Costs b = Divide(Group(cut, group.end), depth + 1);
    uint8_t* shares = splits_[index].shares;
    Costs costs;
    for (int n = 1; n < kWidth; n++) {
      for (int share = 1; share <= n; share++) {
        const float cost = a[share - 1] + b[n - share];
        if (share > 1 && cost >= costs[n]) continue;
        costs[n] = cost;
        shares[n] = share;
      }
    }
    costs[0] = group.box.Area() + costs[kWidth - 1];
    for (int n = 1; n < kWidth - 1; n++) {
      if (costs[n] <= costs[0]) continue;
      costs[n] = costs[0];
      shares[n] = 0;
    }
    return costs;
  }

  void Fill(Bvh::Node& node, uint32_t index, int lanes) {
    const Split& split = splits_[index];
    if (const int share = split.shares[lanes - 1]) {
      Fill(node, index + 1, share);
      return Fill(node, split.second, lanes - share);
    }
    const int lane = node.count++;
    node.children[lane] = split.second
                              ? AddNode(index)
                              : AddLeaf(items_ + split.first, items_ + split.end, mesh_, bvh_);
    // Rounding moves a hit by a share of its triangle's size.
    const Point size = split.box.high - split.box.low;
    const float slack = 1e-6f * (size[0] + size[1] + size[2]);
    for (int axis = 0; axis < 3; axis++) {
      node.low[axis][lane] = split.box.low[axis] - slack;
      node.high[axis][lane] = split.box.high[axis] + slack;
    }
  }

  int32_t AddNode(uint32_t index) {
    const auto number = static_cast<int32_t>(bvh_.nodes.size());
    bvh_.nodes.emplace_back();
    Bvh::Node node = {};
    for (int axis = 0; axis < 3; axis++) {
      std::fill_n(node.low[axis], kWidth, 1e18f);
      std::fill_n(node.high[axis], kWidth, -1e18f);
    }
    if (splits_[index].end > 0) Fill(node, index, kWidth);
    bvh_.nodes[number] = node;
    return number;
  }

  Item* const items_;
  const Mesh& mesh_;
  Bvh& bvh_;
  std::vector<Split> splits_;
};

}  // namespace

Bvh::Bvh(const Mesh& mesh) {
  std::vector<Item> items = PairTriangles(mesh);
  Builder(items, mesh, *this);
}

}  // namespace rayrover

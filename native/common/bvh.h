#pragma once

#include <cstdint>
#include <vector>

#include "geometry.h"
#include "huge_pages.h"

namespace rayrover {

// A bounding-volume hierarchy over a mesh, laid out for eight SIMD lanes.
struct Bvh {
  static constexpr int kWidth = 8;
  static constexpr int kMaxDepth = 80;

  struct alignas(64) Node {
    float low[3][kWidth], high[3][kWidth];
    int32_t children[kWidth];  // A node's number, or the complement of a leaf's.
    int32_t count;
  };

  // Four pairs of triangles, each pair on one edge. Lanes i and 4 + i share the corners a[i] and
  // b[i]. A lane that is not used has its apex at b, so its normal is 0 however it is rounded.
  struct alignas(64) Leaf {
    struct Coordinates {
      float a[kWidth / 2], b[kWidth / 2], apex[kWidth];
    } along[3];
  };

  Bvh() = default;
  explicit Bvh(const Mesh& mesh);

  std::vector<Node, HugePageAllocator<Node>> nodes;  // The root comes first.
  std::vector<Leaf, HugePageAllocator<Leaf>> leaves;
  std::vector<uint32_t> triangles;  // The number of the one in each lane of each leaf, or kNoHit.
};

}  // namespace rayrover

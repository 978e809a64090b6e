// A scene as level scans see it: walls, and the segments where their plane cuts the meshes.
#pragma once

#include <memory>
#include <mutex>

#include "common/tree_cache.h"
#include "wall_tree.h"

namespace rayrover {

struct Extent {
  Vector middle, reach;

  // How far the box reaches from its middle along a unit vector.
  double Along(const Vector& v) const {
    return reach[0] * std::abs(v[0]) + reach[1] * std::abs(v[1]) + reach[2] * std::abs(v[2]);
  }
};

class LevelScene {
 public:
  explicit LevelScene(Geometry geometry);
  void Build(const TreeCache& cache);

  // Whether a plane at this height may cut a mesh. It cuts no floor, which lies flat.
  bool Reaches(double z) const { return z >= lowest_ && z <= highest_; }

  // The tree of the cut at a height that was asked for lately, or else null: cutting afresh is
  // quicker than building a tree for one scan. Both ways draw the very same depths.
  std::shared_ptr<const WallTree> SectionAt(double z) const;

  // Calls `take` with the cut through each triangle at the height z, for the mesh's centre at
  // `pose`. It leaves out triangles whose box, in the mesh's frame, `wanted` turns down.
  template <typename Wanted, typename Take>
  void Cut(const Pose& pose, double z, const Wanted& wanted, const Take& take,
           int32_t at = 0) const {
    const Vector up = pose.Inward({0, 0, 1});
    const Bvh::Node& node = bvh_.nodes[at];
    for (int lane = 0; lane < node.count; lane++) {
      Extent box;
      for (int axis = 0; axis < 3; axis++) {
        box.middle[axis] = (double{node.high[axis][lane]} + node.low[axis][lane]) / 2;
        box.reach[axis] = (double{node.high[axis][lane]} - node.low[axis][lane]) / 2 + 1e-6;
      }
      if (std::abs(Dot(box.middle, up) + pose.origin[2] - z) > box.Along(up) || !wanted(box))
        continue;
      if (node.children[lane] >= 0) {
        Cut(pose, z, wanted, take, node.children[lane]);
        continue;
      }
      const uint32_t* triangles = &bvh_.triangles[size_t{Bvh::kWidth} * ~node.children[lane]];
      for (int i = 0; i < Bvh::kWidth; i++) {
        if (Wall wall; triangles[i] != kNoHit && CutTriangle(triangles[i], pose, z, wall))
          take(wall);
      }
    }
  }

  const std::vector<double> walls;  // x1, y1, x2, y2 for each.
  const double wall_height;
  const Mesh mesh;
  Pose place;  // Of the mesh's centre, when the scene stands still.
  WallTree wall_tree;

 private:
  struct Section {
    double z = NAN;
    int requests = 0;
    std::shared_ptr<const WallTree> tree;
  };

  bool CutTriangle(uint32_t triangle, const Pose& pose, double z, Wall& cut) const;

  Bvh bvh_;
  double lowest_ = INFINITY, highest_ = -INFINITY;
  mutable std::mutex mutex_;
  mutable std::array<Section, 16> sections_;  // The latest comes first.
};

// Remembers a few shapes' sections, since most moving objects look like many others.
class LatestSections {
 public:
  // As `shape.SectionAt(z)`. The tree lasts until the next call.
  const WallTree* At(const LevelScene& shape, double z) {
    for (const Known& known : known_) {
      if (known.shape == &shape && known.z == z) return known.tree.get();
    }
    Known& oldest = known_[added_++ % known_.size()];
    oldest = {&shape, z, shape.SectionAt(z)};
    return oldest.tree.get();
  }

 private:
  struct Known {
    const LevelScene* shape = nullptr;
    double z = NAN;
    std::shared_ptr<const WallTree> tree;
  };

  std::array<Known, 4> known_;
  size_t added_ = 0;
};

}  // namespace rayrover

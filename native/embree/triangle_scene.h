#pragma once

#include <mutex>
#include <optional>

#include "common/tree_cache.h"
#include "embree_scene.h"

namespace rayrover {

// As METHODS in src/raycast/kernels.ts. The first three draw tiles, with the best instructions that
// the processor has, up to those named. The last two are Embree's.
enum class Method { kAvx512, kAvx2, kPortable, kPackets, kSingleRays };

// The best of the first three that this processor has.
Method FastestMethod();

// Walls and meshes as triangles.
class TriangleScene {
 public:
  // A `baseline` has only Embree's hierarchy, the best that it can build however slowly.
  TriangleScene(Geometry geometry, bool baseline);
  void Build(const TreeCache& cache);

  // Embree's hierarchy is built by the first call that needs it.
  void Trace(Method method, const TileRays& rays, TileHits& hits) const;
  // The triangle of a hit that `method` found.
  uint32_t Triangle(Method method, uint32_t hit) const {
    return method < Method::kPackets ? bvh_.triangles[hit] : hit;
  }
  Label LabelOf(uint32_t triangle) const;
  const Bvh& bvh() const { return bvh_; }

  const Mesh mesh;  // The walls come last.

 private:
  const EmbreeScene& Embree() const;

  const bool baseline_;
  Bvh bvh_;
  mutable std::mutex mutex_;
  mutable std::optional<EmbreeScene> embree_;
};

}  // namespace rayrover

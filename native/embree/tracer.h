#pragma once

#include "common/scan.h"
#include "tiling.h"
#include "triangle_scene.h"

namespace rayrover {

// The one casting loop for every pattern. A miss is infinity.
class Tracer {
 public:
  using Bodies = BodyTree<TriangleScene>;

  Tracer(std::shared_ptr<const TriangleScene> scene, const Pattern& pattern, double range_max,
         Method method);

  size_t rays() const { return rays_; }
  size_t parts() const { return tiling_.tiles.size(); }
  void Cast(const Scan<Bodies>& scan, size_t first_part, size_t end_part) const;

 private:
  struct Work;

  void Skew(const Scan<Bodies>& scan, Work& work) const;
  void TraceBodies(const Scan<Bodies>& scan, Work& work) const;
  void Describe(const Scan<Bodies>& scan, const Work& work) const;

  std::shared_ptr<const TriangleScene> scene_;
  Tiling tiling_;
  size_t rays_, columns_;
  float range_max_;
  Method method_;
};

}  // namespace rayrover

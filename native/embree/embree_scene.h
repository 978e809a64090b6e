#pragma once

#if EMBREE_MAJOR == 3
#include <embree3/rtcore.h>
#else
#include <embree4/rtcore.h>
#endif

#include <memory>

#include "tile.h"

namespace rayrover {

// Embree's own hierarchy over a mesh, which must outlive it. Hits name triangles.
class EmbreeScene {
 public:
  // The `best` hierarchy takes much longer to build.
  EmbreeScene(const Mesh& mesh, bool best);

  void TracePackets(const TileRays& rays, TileHits& hits) const;
  void TraceSingly(const TileRays& rays, TileHits& hits) const;

 private:
  void ThrowIfFailed() const;

  std::shared_ptr<RTCDeviceTy> device_;
  std::unique_ptr<RTCSceneTy, decltype(&rtcReleaseScene)> scene_;
};

}  // namespace rayrover

#pragma once

#include <string>

#include "bvh.h"

namespace rayrover {

// Where hierarchies are kept between runs, by the content of their mesh.
struct TreeCache {
  std::string folder;  // Empty for none.
  double most_bytes = 0;

  // Reads the mesh's hierarchy, or builds and stores it if the file is missing, stale or damaged.
  Bvh Get(const Mesh& mesh) const;
};

}  // namespace rayrover

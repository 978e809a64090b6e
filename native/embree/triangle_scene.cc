#include "triangle_scene.h"

namespace rayrover {
namespace {

// Metres added above and below the walls, so that a scan at floor level is not on an edge.
constexpr double kWallMargin = 1e-5;

// Adds a last mesh, with two triangles for each wall.
Geometry WithWallsRaised(Geometry geometry) {
  const double bottom = -kWallMargin, top = geometry.wall_height + kWallMargin;
  std::vector<double> vertices;
  std::vector<uint32_t> triangles;
  for (uint32_t at = 0; at < geometry.walls.size(); at += 4) {
    const double* w = &geometry.walls[at];
    vertices.insert(vertices.end(),
                    {w[0], w[1], bottom, w[2], w[3], bottom, w[2], w[3], top, w[0], w[1], top});
    triangles.insert(triangles.end(), {at, at + 1, at + 2, at, at + 2, at + 3});
  }
  geometry.AddMesh(vertices.data(), vertices.size(), triangles.data(), triangles.size());
  return geometry;
}

}  // namespace

Method FastestMethod() {
#ifdef __x86_64__
  if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
      __builtin_cpu_supports("bmi")) {
    const bool avx512 = __builtin_cpu_supports("avx512vl") && __builtin_cpu_supports("avx512dq") &&
                        __builtin_cpu_supports("avx512bw");
    return avx512 ? Method::kAvx512 : Method::kAvx2;
  }
#endif
  return Method::kPortable;
}

TriangleScene::TriangleScene(Geometry geometry, bool baseline)
    : mesh(WithWallsRaised(std::move(geometry))), baseline_(baseline) {}

void TriangleScene::Build(const TreeCache& cache) {
  if (baseline_) Embree();
  bvh_ = baseline_ ? Bvh(Mesh()) : cache.Get(mesh);
}

const EmbreeScene& TriangleScene::Embree() const {
  const std::lock_guard lock(mutex_);
  return embree_ ? *embree_ : embree_.emplace(mesh, baseline_);
}

Label TriangleScene::LabelOf(uint32_t triangle) const {
  const uint32_t walls = mesh.first_triangles.back();
  return triangle < walls ? mesh.LabelOf(triangle) : Label{kWallsId, (triangle - walls) / 2};
}

void TriangleScene::Trace(Method method, const TileRays& rays, TileHits& hits) const {
  if (method == Method::kPackets) return Embree().TracePackets(rays, hits);
  if (method == Method::kSingleRays) return Embree().TraceSingly(rays, hits);
  auto draw = DrawTilePortable;
#ifdef __x86_64__
  if (method == Method::kAvx512) draw = DrawTileAvx512;
  if (method == Method::kAvx2) draw = DrawTileAvx2;
#endif
  draw(bvh_.nodes.data(), bvh_.leaves.data(), rays, hits);
}

}  // namespace rayrover

// Casts with both addons' kernels inside a cube of small triangles, and compares with geometry.
// It needs neither Node nor Embree, so .ci/neon can build it for ARM and run it under qemu.
#include <cstdio>
#include <random>

#include "embree/tile.h"
#include "planar/fan.h"

using namespace rayrover;

// Metres from the cube's middle to a face.
constexpr double kHalf = 4;

Geometry Cube(int cells) {
  std::vector<double> vertices;
  std::vector<uint32_t> triangles;
  for (int face = 0; face < 6; face++) {
    for (int u = 0; u <= cells; u++) {
      for (int v = 0; v <= cells; v++) {
        const uint32_t at = vertices.size() / 3, next = at + cells + 1;
        const double point[] = {face < 3 ? kHalf : -kHalf, kHalf * (2.0 * u / cells - 1),
                                kHalf * (2.0 * v / cells - 1)};
        for (int axis = 0; axis < 3; axis++) vertices.push_back(point[(axis + face) % 3]);
        if (u < cells && v < cells)
          triangles.insert(triangles.end(), {at, at + 1, next + 1, at, next + 1, next});
      }
    }
  }
  Geometry geometry(nullptr, 0, 1);
  geometry.AddMesh(vertices.data(), vertices.size(), triangles.data(), triangles.size());
  return geometry;
}

bool IsExact(float range, const Vector& origin, const Vector& direction) {
  double exact = INFINITY;
  for (int axis = 0; axis < 3; axis++)
    exact =
        std::min(exact, (std::copysign(kHalf, direction[axis]) - origin[axis]) / direction[axis]);
  return std::abs(range - exact) < 1e-4;
}

std::mt19937 engine(1);
double Between(double most) { return std::uniform_real_distribution(-most, most)(engine); }
Vector Point(double most) { return {Between(most), Between(most), Between(most)}; }

// Half of the rays are aimed at corners. `spread` says how far apart they are aimed, in metres.
int WrongInTile(const Bvh& bvh, int cells, double spread, float margin) {
  const Vector origin = Point(3), target = Point(kHalf);
  const int wall = engine() % 3;
  Packet origins[kTilePackets], directions[kTilePackets];
  Vector from[kTileRays], along[kTileRays];
  TileHits hits;
  for (int ray = 0; ray < kTileRays; ray++) {
    Vector aim = target + Point(spread);
    for (double& at : aim)
      at = ray % 2 ? at : std::round(at * cells / (2 * kHalf)) * 2 * kHalf / cells;
    aim[wall] = std::copysign(kHalf, target[wall]);
    from[ray] = origin + Point(margin);
    along[ray] = (aim - from[ray]) * (1 / Length(aim - from[ray]));
    for (int axis = 0; axis < 3; axis++) {
      origins[ray / kPacketRays].along[axis][ray % kPacketRays] = from[ray][axis];
      directions[ray / kPacketRays].along[axis][ray % kPacketRays] = along[ray][axis];
    }
    hits.ranges[ray] = 100;
  }
  TileRays rays = {kTilePackets, {}, margin > 0 ? origins : nullptr, directions, margin};
  std::copy(origin.begin(), origin.end(), rays.origin);
  DrawTilePortable(bvh.nodes.data(), bvh.leaves.data(), rays, hits);
  int wrong = 0;
  for (int ray = 0; ray < kTileRays; ray++)
    wrong += !IsExact(hits.ranges[ray], from[ray], along[ray]);
  return wrong;
}

int WrongInFans(int cells) {
  constexpr int kBeams = 1000;
  const auto scene = std::make_shared<LevelScene>(Cube(cells));
  scene->Build({});
  const Fan fan(scene, 0.001, 0.006, kBeams, 100, true);
  float ranges[kBeams];
  Batch<Fan> batch = {false, {}, {{0, kNoHit}}, {}, {ranges, nullptr, nullptr, nullptr}};
  int wrong = 0;
  for (int scan = 0; scan < 70; scan++) {
    const Vector origin = {Between(3), Between(3), 0.3};
    batch.poses = {origin[0], origin[1], origin[2], 0, 0, 0, 1};
    batch.Cast(fan, 0, fan.parts());
    for (int beam = 0; beam < kBeams; beam++)
      wrong += !IsExact(ranges[beam], origin,
                        {std::cos(0.001 + 0.006 * beam), std::sin(0.001 + 0.006 * beam), 0});
  }
  return wrong;
}

int main() {
  int wrong = 0;
  for (const int cells : {2, 64}) {
    const Bvh bvh{Mesh(Cube(cells))};
    for (int tile = 0; tile < 120; tile++)
      wrong += WrongInTile(bvh, cells, tile % 3 ? 0.2 * (tile % 3) : 6, tile % 2 ? 0.05 : 0);
    wrong += WrongInFans(cells);
  }
  std::printf("%d rays are wrong.\n", wrong);
  return wrong > 0;
}

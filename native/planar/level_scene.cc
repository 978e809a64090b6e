#include "level_scene.h"

namespace rayrover {
namespace {

// A height gets its tree once cutting afresh has cost about as much as building one would.
constexpr int kRequestsForTree = 64;

}  // namespace

LevelScene::LevelScene(Geometry geometry)
    : walls(std::move(geometry.walls)),
      wall_height(geometry.wall_height),
      mesh(std::move(geometry)) {
  place.origin = mesh.centre;
}

void LevelScene::Build(const TreeCache& cache) {
  std::vector<Wall> numbered;
  for (size_t at = 0; at < walls.size(); at += 4) {
    numbered.push_back(
        {{walls[at], walls[at + 1]}, {walls[at + 2], walls[at + 3]}, static_cast<int32_t>(at / 4)});
  }
  wall_tree = WallTree(std::move(numbered));
  bvh_ = cache.Get(mesh);
  for (size_t triangle = 0; triangle < mesh.size(); triangle++) {
    const auto height = [&](int corner) {
      return mesh.Corner(triangle, corner)[2] + mesh.centre[2];
    };
    const auto [low, high] = std::minmax({height(0), height(1), height(2)});
    if (low == high) continue;
    lowest_ = std::min(lowest_, low);
    highest_ = std::max(highest_, high);
  }
}

std::shared_ptr<const WallTree> LevelScene::SectionAt(double z) const {
  const std::lock_guard lock(mutex_);
  const auto found = std::find_if(sections_.begin(), sections_.end() - 1,
                                  [z](const Section& section) { return section.z == z; });
  std::rotate(sections_.begin(), found, found + 1);
  Section& section = sections_.front();
  if (section.z != z) section = {z, 0, nullptr};
  if (!section.tree && ++section.requests >= kRequestsForTree) {
    std::vector<Wall> cuts;
    Cut(
        place, z, [](const Extent&) { return true; },
        [&](const Wall& cut) { cuts.push_back(cut); });
    section.tree = std::make_shared<WallTree>(std::move(cuts));
  }
  return section.tree;
}

bool LevelScene::CutTriangle(uint32_t triangle, const Pose& pose, double z, Wall& cut) const {
  Vector corners[3];
  unsigned above = 0, level = 0;
  for (int i = 0; i < 3; i++) {
    corners[i] = pose.Place(mesh.Corner(triangle, i));
    above |= (corners[i][2] > z) << i;
    level |= (corners[i][2] == z) << i;
  }
  // A triangle that only reaches up to the plane is cut too, unless it lies flat in it.
  if (above == 0) above = level;
  if (above == 0 || above == 7) return false;
  for (int from = 0; from < 3; from++) {
    const int to = (from + 1) % 3;
    const bool falls = above >> from & 1;
    if (falls == (above >> to & 1)) continue;
    // Always from the lower end, so that both triangles on an edge get the very same point.
    const Vector &low = corners[falls ? to : from], &high = corners[falls ? from : to];
    const double part = (z - low[2]) / (high[2] - low[2]);
    const Vector point = part == 1 ? high : low + (high - low) * part;
    std::copy_n(point.begin(), 2, falls ? cut.a : cut.b);
  }
  cut.number = triangle;
  return true;
}

}  // namespace rayrover

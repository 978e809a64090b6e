#include "fan.h"

#include <algorithm>
#include <cmath>

namespace rayrover {
namespace {

// Few enough for a sector's buffers to stand on the stack.
constexpr int kMaxSectorBeams = 1024;

// The moving objects follow on.
enum Layer { kWalls, kMeshes, kFirstBody };

}  // namespace

bool HasAvx2() {
#ifdef RAYROVER_HAS_AVX2
  return __builtin_cpu_supports("avx2");
#else
  return false;
#endif
}

Fan::Fan(std::shared_ptr<const LevelScene> scene, double angle_min, double angle_increment,
         int count, double range_max, [[maybe_unused]] bool portable)
    : scene_(std::move(scene)),
      draw_(DrawPortable),
      count_(count),
      angle_min_(angle_min),
      increment_(angle_increment) {
  if (!(range_max > 0 && std::isfinite(angle_min + count * angle_increment))) {
    throw std::invalid_argument("A fan needs finite angles and a range.");
  }
#ifdef RAYROVER_HAS_AVX2
  if (!portable && HasAvx2()) draw_ = DrawAvx2;
#endif
  range_max_ = static_cast<float>(std::min(range_max, 1e30));
  const double step = std::abs(increment_);
  const int most = static_cast<int>(std::min<double>(kMaxSectorBeams, M_PI / 2 / step + 1));
  const int sectors = (count_ + most - 1) / most;
  sector_beams_ = (count_ + sectors - 1) / sectors;
  const double middle = (sector_beams_ - 1) / 2.0;
  for (int first = 0; first < count_; first += sector_beams_) {
    const double angle = angle_min + (first + middle) * increment_;
    headings_.push_back({std::cos(angle), std::sin(angle)});
  }
  for (auto* array : {&slopes_, &secants_, &limits_}) {
    array->resize(sector_beams_ + 2 * kBeamPadding);
  }
  for (int beam = 0; beam < sector_beams_; beam++) {
    const double angle = (beam - middle) * step;
    slopes_[kBeamPadding + beam] = std::tan(angle);
    secants_[kBeamPadding + beam] = 1 / std::cos(angle);
    limits_[kBeamPadding + beam] = range_max_ * kOvershoot * std::cos(angle);
  }
}

void Fan::Cast(const Scan<Bodies>& scan, size_t first_part, size_t end_part) const {
  const double z = scan.pose.origin[2];
  const auto section = scene_->Reaches(z) ? scene_->SectionAt(z) : nullptr;
  LatestSections sections;
  const int end = std::min<int>(count_, end_part * sector_beams_);
  for (int ray = first_part * sector_beams_; ray < end; ray += scan.sweep ? 1 : sector_beams_) {
    if (scan.sweep) {
      const Pose pose = scan.sweep->At(static_cast<double>(ray) / count_);
      CastBeams(scan, pose, pose.origin[2] == z ? section.get() : nullptr, sections, ray, 1);
    } else {
      CastBeams(scan, scan.pose, section.get(), sections, ray, std::min(sector_beams_, end - ray));
    }
  }
}

// The rays lie in one sector.
void Fan::CastBeams(const Scan<Bodies>& scan, const Pose& pose, const WallTree* section,
                    LatestSections& sections, int first_ray, int rays) const {
  constexpr int kRoom = kMaxSectorBeams + 2 * kBeamPadding;
  alignas(32) float depths[kRoom];
  alignas(32) int32_t numbers[kRoom], layers[kRoom];
  const bool extras = scan.out.HasExtras();
  const auto [cos, sin] = headings_[first_ray / sector_beams_];
  Sector sector;
  sector.x = pose.origin[0];
  sector.y = pose.origin[1];
  sector.forward_x = pose.axes[0][0] * cos + pose.axes[1][0] * sin;
  sector.forward_y = pose.axes[0][1] * cos + pose.axes[1][1] * sin;
  sector.middle_beam = (sector_beams_ - 1) / 2.0f;
  sector.beams_per_radian = std::clamp(1 / std::abs(increment_), 0.1, 1e12);
  sector.slopes = slopes_.data() + kBeamPadding;
  sector.depths = depths + kBeamPadding;
  sector.numbers = extras ? numbers + kBeamPadding : nullptr;
  sector.layers = layers + kBeamPadding;

  const bool clockwise = pose.axes[2][2] * increment_ < 0;
  const int skipped = first_ray % sector_beams_;
  const int first = clockwise ? sector_beams_ - skipped - rays : skipped;
  const View view = {pose, sector, first, first + rays - 1};
  std::copy_n(limits_.data() + first, rays + 2 * kBeamPadding, depths + first);
  if (extras) {
    std::fill_n(numbers + first, rays + 2 * kBeamPadding, -1);
    std::fill_n(layers + first, rays + 2 * kBeamPadding, kWalls);
  }

  const auto draw_tree = [&](const WallTree& tree) {
    sector.nodes = tree.nodes.data();
    draw_(sector, view.first, view.last);
  };
  const double z = pose.origin[2];
  sector.layer = kWalls;
  if (z >= 0 && z <= scene_->wall_height) draw_tree(scene_->wall_tree);
  sector.layer = kMeshes;
  if (scene_->Reaches(z)) section ? draw_tree(*section) : DrawCut(view, *scene_, scene_->place);
  if (scan.group) DrawBodies(scan, view, sections);

  float* ranges = scan.out.ranges + first_ray;
  const float* secants = secants_.data() + kBeamPadding;
  const float range_max = range_max_;
  for (int i = 0; i < rays; i++) {
    const float range = sector.depths[first + i] * secants[first + i];
    ranges[i] = range > range_max ? INFINITY : range;
  }
  if (clockwise) std::reverse(ranges, ranges + rays);
  for (int i = 0; extras && i < rays; i++) {
    const int beam = clockwise ? view.last - i : first + i;
    const int number = sector.depths[beam] * secants[beam] > range_max ? -1 : sector.numbers[beam];
    Describe(scan, pose, first_ray + i, sector.layers[beam], number);
  }
}

void Fan::DrawBodies(const Scan<Bodies>& scan, const View& view, LatestSections& sections) const {
  auto draw = [&](int32_t number, int first, int last) {
    const Body<LevelScene>& body = scan.bodies[number];
    const double rise = std::abs(body.pose.origin[2] - view.pose.origin[2]);
    if (body.id == scan.ignored || rise > body.shape->mesh.radius + 1e-4) return;
    Sector sector = view.sector;
    sector.layer = kFirstBody + number;
    DrawBody({view.pose, sector, first, last}, body, sections);
  };
  Sector boxes = view.sector;
  boxes.nodes = scan.bodies.nodes();
  boxes.root = scan.bodies.Root(*scan.group);
  boxes.context = &draw;
  boxes.open = [](void* context, int32_t number, int first, int last) {
    (*static_cast<decltype(draw)*>(context))(number, first, last);
  };
  draw_(boxes, view.first, view.last);
}

// An upright object's section is the same wherever it stands, so it is drawn in its mesh's frame.
void Fan::DrawBody(const View& view, const Body<LevelScene>& body, LatestSections& sections) const {
  const LevelScene& shape = *body.shape;
  if (body.pose.axes[2] != Vector{0, 0, 1}) return DrawCut(view, shape, body.pose);
  Pose sensor;
  sensor.origin = body.pose.Inward(view.pose.origin - body.pose.origin) + shape.mesh.centre;
  if (!shape.Reaches(sensor.origin[2])) return;
  const Vector forward = body.pose.Inward({view.sector.forward_x, view.sector.forward_y, 0});
  Sector sector = view.sector;
  sector.x = sensor.origin[0];
  sector.y = sensor.origin[1];
  sector.forward_x = forward[0];
  sector.forward_y = forward[1];
  const WallTree* section = sections.At(shape, sensor.origin[2]);
  if (!section) return DrawCut({sensor, sector, view.first, view.last}, shape, shape.place);
  sector.nodes = section->nodes.data();
  draw_(sector, view.first, view.last);
}

// Cuts the triangles that lie between the outer beams and within range, and draws them as they
// come.
void Fan::DrawCut(const View& view, const LevelScene& shape, const Pose& place) const {
  Sector& sector = view.sector;
  const Vector sensor = place.Inward(view.pose.origin - place.origin);
  const Vector forward = place.Inward({sector.forward_x, sector.forward_y, 0});
  const Vector left = place.Inward({-sector.forward_y, sector.forward_x, 0});
  // These point inward from the outer beams, which are moved out by far more than any rounding.
  const Vector from_right = left - forward * (sector.slopes[view.first] - 1e-4);
  const Vector from_left = forward * (sector.slopes[view.last] + 1e-4) - left;
  const auto in_view = [&](const Extent& box) {
    const Vector offset = box.middle - sensor;
    return Dot(offset, from_right) >= -box.Along(from_right) &&
           Dot(offset, from_left) >= -box.Along(from_left) &&
           Dot(offset, forward) - box.Along(forward) <= range_max_ * 1.001;
  };

  // Lanes past a leaf's count are read, though not used, so it is cleared once.
  static thread_local Node leaf = {};
  leaf.is_leaf = true;
  sector.nodes = &leaf;
  const auto draw = [&] {
    if (leaf.count > 0) draw_(sector, view.first, view.last);
    leaf.count = 0;
  };
  shape.Cut(place, view.pose.origin[2], in_view, [&](const Wall& cut) {
    AddToLeaf(leaf, cut);
    if (leaf.count == kBranches) draw();
  });
  draw();
}

void Fan::Describe(const Scan<Bodies>& scan, const Pose& pose, int ray, int layer,
                   uint32_t number) const {
  if (number == kNoHit) return scan.out.SetMiss(ray);
  Vector normal;
  if (layer == kWalls) {
    const double* wall = &scene_->walls[4 * size_t{number}];
    scan.out.SetLabel(ray, {kWallsId, number});
    normal = {wall[3] - wall[1], wall[0] - wall[2], 0};
  } else if (layer == kMeshes) {
    scan.out.SetLabel(ray, scene_->mesh.LabelOf(number));
    normal = scene_->mesh.Normal(number);
  } else {
    const auto& body = scan.bodies[layer - kFirstBody];
    scan.out.SetLabel(ray, {body.id, number});
    normal = body.pose.Outward(body.shape->mesh.Normal(number));
  }
  if (!scan.out.normals) return;
  const double angle = angle_min_ + ray * increment_;
  scan.out.SetNormal(ray, pose.Inward(normal), {std::cos(angle), std::sin(angle), 0});
}

}  // namespace rayrover

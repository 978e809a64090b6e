#include "tracer.h"

namespace rayrover {
namespace {

// Turns vectors out of a pose's frame, and adds `shift`.
void Turn(const Pose& pose, const Vector& shift, const Packet* __restrict from,
          Packet* __restrict to, int packets) {
  for (int axis = 0; axis < 3; axis++) {
    const float x = pose.axes[0][axis], y = pose.axes[1][axis], z = pose.axes[2][axis],
                plus = shift[axis];
    for (int p = 0; p < packets; p++) {
      const auto& v = from[p].along;
      for (int i = 0; i < kPacketRays; i++)
        to[p].along[axis][i] = x * v[0][i] + y * v[1][i] + z * v[2][i] + plus;
    }
  }
}

const Pattern& Checked(const Pattern& pattern, double range_max) {
  const size_t rays = pattern.rows * pattern.columns;
  bool valid = range_max > 0 &&
               std::all_of(pattern.origins, pattern.origins + (pattern.many_origins ? 3 * rays : 3),
                           IsCoordinate);
  for (const double* d = pattern.directions; d < pattern.directions + 3 * rays; d += 3) {
    valid &= std::abs(Length({d[0], d[1], d[2]}) - 1) < 1e-6;
  }
  if (!valid)
    throw std::invalid_argument("A pattern needs unit directions, finite origins and a range.");
  return pattern;
}

}  // namespace

// One tile of one scan. Its rays are in the frame that the sensor has as the scan starts.
struct Tracer::Work {
  const Tile* tile;
  const uint32_t* rays;
  const Packet *origins, *directions;
  TileHits hits;
  const Body<TriangleScene>* bodies[kTileRays];  // Null for the fixed scene.
  // In a sweep: the pose of each of the tile's columns in that frame, and the rays that follow.
  std::optional<std::array<Pose, kTileRays>> skews;
  Packet skewed_origins[kTilePackets], skewed_directions[kTilePackets];

  Work() {}
  int lanes() const { return tile->packets * kPacketRays; }
};

Tracer::Tracer(std::shared_ptr<const TriangleScene> scene, const Pattern& pattern, double range_max,
               Method method)
    : scene_(std::move(scene)),
      tiling_(Checked(pattern, range_max), method == Method::kSingleRays),
      rays_(pattern.rows * pattern.columns),
      columns_(pattern.columns),
      range_max_(std::min(range_max, 1e30)),
      method_(method) {}

void Tracer::Cast(const Scan<Bodies>& scan, size_t first_part, size_t end_part) const {
  Pose sensor = scan.pose;
  sensor.origin = sensor.origin - scene_->mesh.centre;
  const float range_max = range_max_;
  Work work;
  for (size_t part = first_part; part < end_part; part++) {
    const Tile& tile = tiling_.tiles[part];
    work.tile = &tile;
    work.rays = &tiling_.rays[tile.first_packet * kPacketRays];
    work.origins = tiling_.origins.empty() ? nullptr : &tiling_.origins[tile.first_packet];
    work.directions = &tiling_.directions[tile.first_packet];
    if (scan.sweep) Skew(scan, work);
    float* ranges = work.hits.ranges;
    const int lanes = work.lanes();
    std::fill_n(ranges, lanes, range_max * kOvershoot);
    TraceShape(*scene_, sensor, work, work.hits);
    if (scan.out.HasExtras()) std::fill_n(work.bodies, lanes, nullptr);
    if (scan.group) TraceBodies(scan, work);
    for (int at = 0; at < lanes; at++) ranges[at] = ranges[at] > range_max ? INFINITY : ranges[at];
    for (int at = 0; at < lanes; at++) scan.out.ranges[work.rays[at]] = ranges[at];
    if (scan.out.HasExtras()) Describe(scan, work);
  }
}

void Tracer::Skew(const Scan<Bodies>& scan, Work& work) const {
  const Tile& tile = *work.tile;
  auto& skews = work.skews ? *work.skews : work.skews.emplace();
  for (size_t i = 0; i < tile.columns; i++) {
    skews[i] =
        scan.sweep->At(static_cast<double>(tile.first_column + i) / columns_).Within(scan.pose);
  }
  for (int at = 0; at < work.lanes(); at++) {
    const Pose& skew = skews[work.rays[at] % columns_ - tile.first_column];
    SetRay(work.skewed_origins, at,
           skew.Place(work.origins ? RayOf(work.origins, at) : tiling_.origin));
    SetRay(work.skewed_directions, at, skew.Outward(RayOf(work.directions, at)));
  }
  work.origins = work.skewed_origins;
  work.directions = work.skewed_directions;
}

// `sensor` is its pose as seen from the shape's centre.
void Tracer::TraceShape(const TriangleScene& shape, const Pose& sensor, const Work& work,
                        TileHits& hits) const {
  Packet origins[kTilePackets], directions[kTilePackets];
  TileRays rays = {work.tile->packets, {}, work.origins ? origins : nullptr, directions};
  std::copy_n(sensor.Place(tiling_.origin).begin(), 3, rays.origin);
  if (work.origins) Turn(sensor, sensor.origin, work.origins, origins, rays.packets);
  Turn(sensor, {}, work.directions, directions, rays.packets);
  std::fill_n(hits.triangles, work.lanes(), kNoHit);
  shape.Trace(method_, rays, hits);
}

void Tracer::TraceBodies(const Scan<Bodies>& scan, Work& work) const {
  const Cone cone =
      scan.sweep ? Cone({}, work.origins, work.directions, work.tile->packets) : work.tile->cone;
  const auto longest = [&] {
    return *std::max_element(work.hits.ranges, work.hits.ranges + work.lanes());
  };
  float reach = longest();
  const auto in_view = [&](const Ball& ball) {
    return cone.Meets(scan.pose.Inward(ball.centre - scan.pose.origin), ball.radius, reach);
  };
  const auto trace = [&](const Body<TriangleScene>& body) {
    if (body.id == scan.ignored) return;
    TileHits hits;
    std::copy_n(work.hits.ranges, work.lanes(), hits.ranges);
    TraceShape(*body.shape, scan.pose.Within(body.pose), work, hits);
    for (int at = 0; at < work.lanes(); at++) {
      if (hits.triangles[at] == kNoHit) continue;
      work.hits.ranges[at] = hits.ranges[at];
      work.hits.triangles[at] = hits.triangles[at];
      work.bodies[at] = &body;
    }
    reach = longest();
  };
  scan.bodies.Visit(scan.group->first, scan.group->end, scan.pose.origin, in_view, trace);
}

void Tracer::Describe(const Scan<Bodies>& scan, const Work& work) const {
  const Outputs& out = scan.out;
  Label label = {};
  Vector normal = {};
  // Neighbours mostly hit the same face.
  uint32_t last_triangle = kNoHit;
  const Body<TriangleScene>* last_body = nullptr;
  for (int at = 0; at < work.lanes(); at++) {
    const uint32_t ray = work.rays[at], triangle = work.hits.triangles[at];
    const Body<TriangleScene>* body = work.bodies[at];
    if (work.hits.ranges[at] == INFINITY) {
      out.SetMiss(ray);
      continue;
    }
    if (triangle != last_triangle || body != last_body) {
      if (out.object_ids || out.face_ids)
        label = body ? Label{body->id, triangle} : scene_->LabelOf(triangle);
      if (out.normals) {
        normal = scan.pose.Inward(body ? body->pose.Outward(body->shape->mesh.Normal(triangle))
                                       : scene_->mesh.Normal(triangle));
      }
      last_triangle = triangle;
      last_body = body;
    }
    out.SetLabel(ray, label);
    if (!out.normals) continue;
    const Vector direction = RayOf(&tiling_.directions[work.tile->first_packet], at);
    out.SetNormal(ray,
                  scan.sweep
                      ? (*work.skews)[ray % columns_ - work.tile->first_column].Inward(normal)
                      : normal,
                  direction);
  }
}

}  // namespace rayrover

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

// Sets `origin` to the middle of the rays' origins, and `margin` to how far they reach from there.
void Surround(TileRays& rays) {
  for (int axis = 0; axis < 3; axis++) {
    float low = INFINITY, high = -INFINITY;
    for (int p = 0; p < rays.packets; p++) {
      for (const float at : rays.origins[p].along[axis]) {
        low = std::min(low, at);
        high = std::max(high, at);
      }
    }
    rays.origin[axis] = (low + high) / 2;
    rays.margin = std::max({rays.margin, high - rays.origin[axis], rays.origin[axis] - low});
  }
}

// Rays in the frame that the sensor has as its scan starts.
struct SensorRays {
  int packets;
  const Vector& origin;
  const Packet *origins, *directions;  // No origins if all start at `origin`.

  // `sensor` is its pose as seen from the shape's centre.
  void Trace(const TriangleScene& shape, Method method, const Pose& sensor, TileHits& hits) const {
    Packet turned_origins[kTilePackets], turned[kTilePackets];
    TileRays rays = {packets, {}, origins ? turned_origins : nullptr, turned, 0};
    std::copy_n(sensor.Place(origin).begin(), 3, rays.origin);
    Turn(sensor, {}, directions, turned, packets);
    if (origins) {
      Turn(sensor, sensor.origin, origins, turned_origins, packets);
      Surround(rays);
    }
    shape.Trace(method, rays, hits);
  }
};

// Whether a ray of the packet, from the origin, may reach a ball before it ends.
bool MayReach(const Packet& directions, const float* ranges, const Vector& centre, float radius,
              float distance) {
  const float x = centre[0], y = centre[1], z = centre[2];
  // How far along a ray the centre lies, if the ray just touches the ball.
  const float least = distance > radius
                          ? std::sqrt(distance * distance - radius * radius) - 1e-5f * distance
                          : -INFINITY;
  const auto& d = directions.along;
  int reached = 0;
  for (int i = 0; i < kPacketRays; i++)
    reached |=
        (x * d[0][i] + y * d[1][i] + z * d[2][i] >= least) & (ranges[i] >= distance - radius);
  return reached;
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
      method_(std::max(method, FastestMethod())) {}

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
    const SensorRays rays = {tile.packets, tiling_.origin, work.origins, work.directions};
    rays.Trace(*scene_, method_, sensor, work.hits);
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

void Tracer::TraceBodies(const Scan<Bodies>& scan, Work& work) const {
  const Cone cone =
      scan.sweep ? Cone({}, work.origins, work.directions, work.tile->packets) : work.tile->cone;
  const float reach = *std::max_element(work.hits.ranges, work.hits.ranges + work.lanes());
  const auto in_view = [&](const Ball& ball) {
    return cone.Meets(scan.pose.Inward(ball.centre - scan.pose.origin), ball.radius, reach);
  };
  const auto trace = [&](const Body<TriangleScene>& body) {
    if (body.id == scan.ignored) return;
    // A body mostly fills a small part of a tile, so only the packets that may reach it are traced.
    const Vector centre = scan.pose.Inward(body.pose.origin - scan.pose.origin) - cone.apex;
    const float radius = (body.shape->mesh.radius + cone.margin) * 1.001 + 1e-4,
                distance = Length(centre);
    Packet origins[kTilePackets], directions[kTilePackets];
    SensorRays rays = {0, tiling_.origin, work.origins ? origins : nullptr, directions};
    TileHits hits;
    int chosen[kTilePackets];
    for (int p = 0; p < work.tile->packets; p++) {
      const float* ranges = work.hits.ranges + kPacketRays * p;
      if (!MayReach(work.directions[p], ranges, centre, radius, distance)) continue;
      if (work.origins) origins[rays.packets] = work.origins[p];
      directions[rays.packets] = work.directions[p];
      std::copy_n(ranges, kPacketRays, hits.ranges + kPacketRays * rays.packets);
      chosen[rays.packets++] = p;
    }
    if (rays.packets == 0) return;
    rays.Trace(*body.shape, method_, scan.pose.Within(body.pose), hits);
    for (int from = 0; from < kPacketRays * rays.packets; from++) {
      if (hits.numbers[from] == kNoHit) continue;
      const int at = kPacketRays * chosen[from / kPacketRays] + from % kPacketRays;
      work.hits.ranges[at] = hits.ranges[from];
      work.hits.numbers[at] = hits.numbers[from];
      work.bodies[at] = &body;
    }
  };
  scan.bodies.Visit(scan.group->first, scan.group->end, scan.pose.origin, in_view, trace);
}

void Tracer::Describe(const Scan<Bodies>& scan, const Work& work) const {
  const Outputs& out = scan.out;
  Label label = {};
  Vector normal = {};
  // Neighbours mostly hit the same face.
  uint32_t last_hit = kNoHit;
  const Body<TriangleScene>* last_body = nullptr;
  for (int at = 0; at < work.lanes(); at++) {
    const uint32_t ray = work.rays[at], hit = work.hits.numbers[at];
    const Body<TriangleScene>* body = work.bodies[at];
    if (work.hits.ranges[at] == INFINITY) {
      out.SetMiss(ray);
      continue;
    }
    if (hit != last_hit || body != last_body) {
      const uint32_t triangle = (body ? *body->shape : *scene_).Triangle(method_, hit);
      if (out.object_ids || out.face_ids)
        label = body ? Label{body->id, triangle} : scene_->LabelOf(triangle);
      if (out.normals) {
        normal = scan.pose.Inward(body ? body->pose.Outward(body->shape->mesh.Normal(triangle))
                                       : scene_->mesh.Normal(triangle));
      }
      last_hit = hit;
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

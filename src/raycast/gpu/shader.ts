// The compute shader: one invocation for each ray of each scan. layout.ts fills its buffers.

export const WORKGROUP_SIZE = 128;

/**
 * Follows a ray through a tree in `buffer`, laid out as in native/common/bvh.h. A shader cannot
 * choose between buffers as it runs, so each gets a copy of these functions.
 */
function traversal(buffer: string): string {
  return /* wgsl */ `
fn row_${buffer}(at: u32) -> vec4f { return bitcast<vec4f>(${buffer}[at]); }

// For four of a node's boxes: where the ray enters, with the lane in the lowest bits, or NONE.
fn enter_${buffer}(node: u32, half: u32, ray: Ray, range: f32, lanes: u32) -> vec4u {
  let near = node + half + ray.near_rows;
  let far = node + half + vec3u(6, 10, 14) - ray.near_rows;
  let enter = max(
    max((row_${buffer}(near.x) - ray.ahead.x) * ray.inverse.x, (row_${buffer}(near.y) - ray.ahead.y) * ray.inverse.y),
    max((row_${buffer}(near.z) - ray.ahead.z) * ray.inverse.z, vec4f()));
  let leave = min(
    min((row_${buffer}(far.x) - ray.behind.x) * ray.inverse.x, (row_${buffer}(far.y) - ray.behind.y) * ray.inverse.y),
    min((row_${buffer}(far.z) - ray.behind.z) * ray.inverse.z, vec4f(range)));
  let numbers = vec4u(0, 1, 2, 3) + 4 * half;
  let met = (enter * 0.999998 <= leave) & (((vec4u(lanes) >> numbers) & vec4u(1)) != vec4u());
  return select(vec4u(NONE), (bitcast<vec4u>(enter) & vec4u(0x7ffffff8)) | numbers, met);
}

// Four corners, sheared so that the ray is the z axis.
fn corners_${buffer}(at: u32, ray: Ray) -> Corners {
  let z = row_${buffer}(at + ray.rows.z) - ray.turned.z;
  return Corners(
    fma(z, vec4f(ray.shear.x), row_${buffer}(at + ray.rows.x) - ray.turned.x),
    fma(z, vec4f(ray.shear.y), row_${buffer}(at + ray.rows.y) - ray.turned.y),
    z * ray.shear.z);
}

fn trace_${buffer}(index: u32, ray: Ray, hit: ptr<function, Hit>) {
  let tree = bodies[index].tree;
  // Each entry is a node, and a bit for each of its lanes that is still to be visited.
  var stack: array<u32, MAX_DEPTH>;
  var depth = 0u;
  var entry = 255u;
  loop {
    let node = tree.x + 16 * (entry >> 8);
    let low = enter_${buffer}(node, 0, ray, hit.range, entry);
    let high = enter_${buffer}(node, 1, ray, hit.range, entry);
    let keys = min(low, high);
    let nearest = min(min(keys.x, keys.y), min(keys.z, keys.w));
    if (nearest != NONE) {
      let lane = nearest & 7;
      let left = (dot(vec4u(low != vec4u(NONE)), vec4u(1, 2, 4, 8)) +
        dot(vec4u(high != vec4u(NONE)), vec4u(16, 32, 64, 128))) ^ (1u << lane);
      if (left != 0) {
        stack[depth] = (entry & 0xffffff00) | left;
        depth++;
      }
      let child = ${buffer}[node + 12 + (lane >> 2)][lane & 3];
      if (child < 0x80000000) {
        entry = (child << 8) | 255;
        continue;
      }
      let leaf = tree.y + 12 * ~child;
      let a = corners_${buffer}(leaf, ray);
      let b = corners_${buffer}(leaf + 1, ray);
      offer(a, b, corners_${buffer}(leaf + 2, ray), index, 8 * ~child, hit);
      offer(a, b, corners_${buffer}(leaf + 3, ray), index, 8 * ~child + 4, hit);
    }
    if (depth == 0) { break; }
    depth--;
    entry = stack[depth];
  }
}

fn corner_${buffer}(at: u32, lane: u32) -> vec3f {
  return bitcast<vec3f>(vec3u(${buffer}[at][lane], ${buffer}[at + 4][lane], ${buffer}[at + 8][lane]));
}

fn surface_${buffer}(hit: Hit) -> Surface {
  let tree = bodies[hit.body].tree;
  let leaf = tree.y + 12 * (hit.slot >> 3);
  let lane = hit.slot & 3;
  let a = corner_${buffer}(leaf, lane);
  let apex = corner_${buffer}(leaf + 2 + ((hit.slot >> 2) & 1), lane);
  let labels = ${buffer}[tree.z + (hit.slot >> 1)];
  let label = select(labels.xy, labels.zw, (hit.slot & 1) == 1);
  return Surface(cross(corner_${buffer}(leaf + 1, lane) - a, apex - a), label.x, label.y);
}`;
}

export const SHADER = /* wgsl */ `
const NONE = 0xffffffffu;
const INFINITY_BITS = 0x7f800000u;
const NAN_BITS = 0x7fc00000u;
const MAX_DEPTH = 80;

// Whole metres and the rest, so that two places far from the origin still subtract exactly.
struct Place { metres: vec3i, word: u32, rest: vec3f, number: f32 }

// A ball around bodies, or around one. place.word is the entry that follows those inside it, and
// place.number its radius. tree is where its nodes, leaves and labels start, and its id; or NONE.
struct Body { place: Place, turn: vec4f, tree: vec4u }

// place.word is the id that it ignores, and place.number the angle between its two quaternions.
struct Scan { place: Place, start: vec4f, end: vec4f, travel: vec3f, first_body: u32 }

struct PatternRay { direction: vec3f, number: u32, origin: vec3f, column_share: f32 }

// Each output starts at its word of the results, or is not wanted if that is 0.
struct Order { stamp: u32, rays: u32, range_max: f32, normals: u32, object_ids: u32, face_ids: u32 }

@group(0) @binding(0) var<storage> fixed: array<vec4u>;
@group(0) @binding(1) var<storage> moving: array<vec4u>;
@group(0) @binding(2) var<storage> pattern: array<PatternRay>;
@group(0) @binding(3) var<storage> bodies: array<Body>;
@group(0) @binding(4) var<storage> scans: array<Scan>;
@group(0) @binding(5) var<uniform> order: Order;
// The order's stamp, the ranges, and then the other outputs.
@group(0) @binding(6) var<storage, read_write> results: array<u32>;

struct Hit { range: f32, body: u32, slot: u32 }
struct Surface { normal: vec3f, object_id: u32, face_id: u32 }
struct Corners { x: vec4f, y: vec4f, z: vec4f }

struct Ray {
  // For boxes: the origin, moved each way by more than its rounding, and the faces to enter by.
  ahead: vec3f, behind: vec3f, inverse: vec3f, near_rows: vec3u,
  // For triangles: the axes, turned so that the ray's longest component comes last.
  rows: vec3u, turned: vec3f, shear: vec3f,
}

fn make_ray(origin: vec3f, direction: vec3f) -> Ray {
  let backward = direction < vec3f();
  let signs = select(vec3f(1), vec3f(-1), backward);
  let size = abs(direction);
  let slack = signs * (2e-7 * abs(origin) + 1e-12);
  let axes = select(select(vec3u(0, 1, 2), vec3u(2, 0, 1), size.y >= size.z), vec3u(1, 2, 0),
    size.x >= max(size.y, size.z));
  return Ray(origin + slack, origin - slack, signs / max(size, vec3f(1e-18)),
    vec3u(0, 2, 4) + 6 * vec3u(backward), 4 * axes,
    vec3f(origin[axes.x], origin[axes.y], origin[axes.z]),
    vec3f(-direction[axes.x], -direction[axes.y], 1) / direction[axes.z]);
}

// Shortens the hit to the nearest of four triangles. Products are compared and not subtracted, as a
// driver may fuse a subtraction, and the two triangles on an edge would then disagree about it.
fn offer(a: Corners, b: Corners, c: Corners, body: u32, slot: u32, hit: ptr<function, Hit>) {
  let left = array(b.x * c.y, c.x * a.y, a.x * b.y);
  let right = array(b.y * c.x, c.y * a.x, a.y * b.x);
  let inside = ((left[0] >= right[0]) & (left[1] >= right[1]) & (left[2] >= right[2])) |
    ((left[0] <= right[0]) & (left[1] <= right[1]) & (left[2] <= right[2]));
  if (!any(inside)) { return; }
  // Seen edge-on, products that round alike say nothing, and only the corners' bounds do.
  let bounded = (max(min(min(a.x, b.x), c.x), min(min(a.y, b.y), c.y)) <= vec4f()) &
    (min(max(max(a.x, b.x), c.x), max(max(a.y, b.y), c.y)) >= vec4f());
  let weights = array(abs(left[0] - right[0]), abs(left[1] - right[1]), abs(left[2] - right[2]));
  let area = weights[0] + weights[1] + weights[2];
  let ranges = (weights[0] * a.z + weights[1] * b.z + weights[2] * c.z) / max(area, vec4f(1e-30));
  // A lane that is not used repeats a corner. A ray that starts on a triangle does not see it.
  let met = inside & bounded & ((b.x != c.x) | (b.y != c.y)) &
    (ranges > 5e-7 * (abs(a.z) + abs(b.z) + abs(c.z)));
  for (var lane = 0u; lane < 4; lane++) {
    if (met[lane] && ranges[lane] < hit.range) { *hit = Hit(ranges[lane], body, slot + lane); }
  }
}

${traversal('fixed')}
${traversal('moving')}

// Up to a quarter turn. WebGPU's own may be wrong by 0.0005.
fn sine(x: f32) -> f32 {
  let s = x * x;
  return x * (1 - s / 6 * (1 - s / 20 * (1 - s / 42 * (1 - s / 72 * (1 - s / 110)))));
}

// The quaternion may have any length.
fn rotate(q: vec4f, v: vec3f) -> vec3f {
  return v + cross(q.xyz, cross(q.xyz, v) + q.w * v) * (2 / dot(q, q));
}

fn unrotate(q: vec4f, v: vec3f) -> vec3f { return rotate(vec4f(-q.xyz, q.w), v); }

fn between(start: Place, end: Place) -> vec3f {
  return vec3f(end.metres - start.metres) + (end.rest - start.rest);
}

@compute @workgroup_size(${WORKGROUP_SIZE})
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) grid: vec3u) {
  let ray = id.y * grid.x * ${WORKGROUP_SIZE} + id.x;
  if (ray >= order.rays) { return; }
  if (ray == 0) { results[0] = order.stamp; }
  let count = arrayLength(&pattern);
  let scan = scans[ray / count];
  let own = pattern[ray % count];
  var turn = scan.start;
  let angle = scan.place.number;
  if (angle > 0) {
    turn = (sine((1 - own.column_share) * angle) * scan.start + sine(own.column_share * angle) * scan.end) / angle;
  }
  let direction = rotate(turn, own.direction);
  let shift = rotate(turn, own.origin) + own.column_share * scan.travel;

  var hit = Hit(order.range_max * 1.00001, NONE, 0);
  trace_fixed(0, make_ray(between(bodies[0].place, scan.place) + shift, direction), &hit);
  let end = select(bodies[scan.first_body].place.word, 0, scan.first_body == 0);
  for (var index = scan.first_body; index < end;) {
    let body = bodies[index];
    let origin = between(body.place, scan.place) + shift;
    let along = clamp(-dot(origin, direction), 0, hit.range);
    if (length(origin + along * direction) > body.place.number + 1e-5 * along) {
      index = body.place.word;
      continue;
    }
    if (body.tree.x != NONE && body.tree.w != scan.place.word) {
      trace_moving(index, make_ray(unrotate(body.turn, origin), unrotate(body.turn, direction)), &hit);
    }
    index++;
  }

  let at = ray - ray % count + own.number;
  let missed = hit.range > order.range_max;
  results[1 + at] = select(bitcast<u32>(hit.range), INFINITY_BITS, missed);
  if ((order.normals | order.object_ids | order.face_ids) == 0) { return; }
  var surface = Surface(vec3f(), NONE, NONE);
  var normal = vec3u(NAN_BITS);
  if (!missed) {
    if (hit.body == 0) {
      surface = surface_fixed(hit);
    } else {
      surface = surface_moving(hit);
      surface.object_id = bodies[hit.body].tree.w;
    }
    let size = abs(surface.normal);
    let scaled = surface.normal / max(max(size.x, size.y), max(size.z, 1e-30));
    let seen = select(unrotate(turn, rotate(bodies[hit.body].turn, scaled)), own.direction, all(size == vec3f()));
    normal = bitcast<vec3u>(seen / select(length(seen), -length(seen), dot(seen, own.direction) > 0));
  }
  if (order.object_ids != 0) { results[order.object_ids + at] = surface.object_id; }
  if (order.face_ids != 0) { results[order.face_ids + at] = surface.face_id; }
  if (order.normals == 0) { return; }
  for (var axis = 0u; axis < 3; axis++) { results[order.normals + 3 * at + axis] = normal[axis]; }
}
`;

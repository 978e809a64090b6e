// Compiled twice on x86-64: once as it is, and once with RAYROVER_AVX2.
#include "sector.h"

#include "common/lanes.h"

namespace rayrover {
namespace {

// Radians: more than the error of the arctangent in BeamAt.
constexpr float kAngleSlack = 1e-4f;

// A node's corners or wall ends from the sensor, along the world's axes.
struct Corners {
  Floats x0, y0, x1, y1;

  Corners(const Sector& s, const Node& node, int at)
      : x0(Offsets(node.x0 + at, s.x)),
        y0(Offsets(node.y0 + at, s.y)),
        x1(Offsets(node.x1 + at, s.x)),
        y1(Offsets(node.y1 + at, s.y)) {}
};

struct Points {
  Floats depth, side;

  Points(const Sector& s, Floats x, Floats y)
      : depth(x * s.forward_x + y * s.forward_y), side(y * s.forward_x - x * s.forward_y) {}
};

// The fractional beam number of each slope. Beyond 1 and -1 lie no beams.
inline Floats BeamAt(const Sector& s, Floats slope) {
  const Floats t = Min(Max(slope, Splat(-1.01f)), Splat(1.01f));
  const Floats t2 = t * t;
  const Floats series = (0.999214f - t2 * 0.321175f) + (t2 * t2) * (0.146264f - t2 * 0.038986f);
  return s.middle_beam + (t * s.beams_per_radian) * series;
}

// For each branch of a node, the beams that may meet it.
struct Spans {
  int32_t first[kBranches], last[kBranches];

  // Keeps those of the beams `from` to `to` that lie between two slopes; true where any do.
  Ints Set(const Sector& s, int at, Floats right, Floats left, int from, int to) {
    const float slack = kAngleSlack * s.beams_per_radian;
    // Shifted by one, so that truncation rounds the first up and the last down.
    const Floats low = Max(BeamAt(s, right) + (1 - slack), Splat(from));
    const Floats high = Min(BeamAt(s, left) + (1 + slack), Splat(to + 1));
    const Ints firsts = __builtin_convertvector(Min(low, Splat(to + 1)), Ints);
    const Ints lasts = __builtin_convertvector(Max(high, Splat(0)), Ints) - 1;
    Store(first + at, firsts);
    Store(last + at, lasts);
    return firsts <= lasts;
  }
};

void DrawWalls(const Sector& s, const Node& leaf, int first, int last) {
  float a_depth[kBranches], a_side[kBranches], b_depth[kBranches], b_side[kBranches];
  Spans spans;
  unsigned seen = 0;
  for (int at = 0; at < leaf.count; at += kLanes) {
    const Corners ends(s, leaf, at);
    const Points a(s, ends.x0, ends.y0), b(s, ends.x1, ends.y1);
    const Floats a_slope = a.side / a.depth, b_slope = b.side / b.depth;
    const Ints ahead = Min(a.depth, b.depth) > 0;
    const Ints met = spans.Set(s, at, ahead ? Min(a_slope, b_slope) : Splat(-2),
                               ahead ? Max(a_slope, b_slope) : Splat(2), first, last);
    seen |= Bits(met & (Max(a.depth, b.depth) >= 0) & (kLaneNumbers + at < leaf.count)) << at;
    Store(a_depth + at, a.depth);
    Store(a_side + at, a.side);
    Store(b_depth + at, b.depth);
    Store(b_side + at, b.side);
  }
  const float* slopes = s.slopes;
  float* depths = s.depths;
  int32_t* numbers = s.numbers;
  for (; seen != 0; seen &= seen - 1) {
    const int i = __builtin_ctz(seen);
    int beam = spans.first[i] & -kLanes;
    do {
      // Walls that share an end get the very same offset for it, so no beam slips between them.
      const Floats slope = Load<Floats>(slopes + beam);
      const Floats a = a_side[i] - slope * a_depth[i];
      const Floats b = b_side[i] - slope * b_depth[i];
      const Floats depth = a_depth[i] + (b_depth[i] - a_depth[i]) * (a / (a - b));
      // A hit has the ends on either side of the beam, and lies ahead. Edge-on gives NaN: no hit.
      const Ints hit = Min(Min(Max(a, b), -Min(a, b)), depth) >= 0;
      const Floats held = Load<Floats>(depths + beam);
      Store(depths + beam, Min(hit ? depth : Splat(__builtin_inff()), held));
      if (numbers) {
        // Ties go to the lower number, so that the order of drawing does not show.
        const Ints number = Load<Ints>(numbers + beam);
        const Ints wins = hit & ((depth < held) | ((depth == held) & (leaf.children[i] < number)));
        Store(numbers + beam, wins ? leaf.children[i] - Ints{} : number);
        Store(s.layers + beam, wins ? s.layer - Ints{} : Load<Ints>(s.layers + beam));
      }
      beam += kLanes;
    } while (beam <= spans.last[i]);
  }
}

// Drops from both ends the beams that already end short of `nearest`; false if none is left.
inline bool Trim(const float* depths, float nearest, int& first, int& last) {
  unsigned open;
  while ((open = Bits(Load<Floats>(depths + first) >= nearest)) == 0) {
    first += kLanes;
    if (first > last) return false;
  }
  first += __builtin_ctz(open);
  if (first > last) return false;
  while ((open = Bits(Load<Floats>(depths + last - (kLanes - 1)) >= nearest)) == 0) last -= kLanes;
  last -= __builtin_clz(open) - (32 - kLanes);
  return true;
}

void DrawBoxes(const Sector& s, const Node& node, int first, int last) {
  float nearest[kBranches];
  int32_t keys[kBranches];
  Spans spans;
  unsigned visible = 0;
  for (int at = 0; at < node.count; at += kLanes) {
    const auto [x0, y0, x1, y1] = Corners(s, node, at);
    // The two corners that outline each box, seen from outside it.
    const Ints east = x0 > 0, west = 0 > x1, north = y0 > 0, south = 0 > y1;
    const Points right(s, north | (~south & ~east) ? x1 : x0, east | (~west & north) ? y0 : y1);
    const Points left(s, north | (~south & east) ? x0 : x1, east | (~west & ~north) ? y1 : y0);
    const Ints outside = east | west | north | south;
    const Ints right_ahead = outside & (right.depth > 0), left_ahead = outside & (left.depth > 0);
    const Ints met = spans.Set(s, at, right_ahead ? right.side / right.depth : Splat(-2),
                               left_ahead ? left.side / left.depth : Splat(2), first, last);
    const Ints seen =
        met & (right_ahead | left_ahead | ~outside) & (kLaneNumbers + at < node.count);
    // Less the rounding of a wall's depth, so that skipping a box never changes a range.
    const Floats depth = Min(x0 * s.forward_x, x1 * s.forward_x) +
                         Min(y0 * s.forward_y, y1 * s.forward_y) -
                         1e-6f * (Max(x1, -x0) + Max(y1, -y0));
    visible |= Bits(seen) << at;
    Store(nearest + at, depth);
    // Positive floats sort as their bits do. The branch's number, in the lowest bits, breaks ties.
    const Ints bits = reinterpret_cast<Ints>(Max(depth, Splat(0)));
    Store(keys + at, ((seen ? bits : INT32_MAX) & -kBranches) | (kLaneNumbers + at));
  }

  // Near to far. Counting the smaller keys sorts without comparisons to mispredict.
  int order[kBranches];
  int count = 0;
  for (; visible != 0; visible &= visible - 1, count++) {
    const int i = __builtin_ctz(visible);
    unsigned nearer = 0;
    for (int at = 0; at < node.count; at += kLanes)
      nearer |= Bits(Load<Ints>(keys + at) < keys[i]) << at;
    order[__builtin_popcount(nearer)] = i;
  }

  for (int rank = 0; rank < count; rank++) {
    const int i = order[rank];
    int from = spans.first[i], to = spans.last[i];
    if (!Trim(s.depths, nearest[i], from, to)) continue;
    if (node.is_leaf) {
      s.open(s.context, node.children[i], from, to);
      continue;
    }
    const Node& child = s.nodes[node.children[i]];
    child.is_leaf && !s.open ? DrawWalls(s, child, from, to) : DrawBoxes(s, child, from, to);
  }
}

}  // namespace

#ifdef RAYROVER_AVX2
void DrawAvx2(const Sector& sector, int first, int last) {
#else
void DrawPortable(const Sector& sector, int first, int last) {
#endif
  const Node& root = sector.nodes[sector.root];
  root.is_leaf && !sector.open ? DrawWalls(sector, root, first, last)
                               : DrawBoxes(sector, root, first, last);
}

}  // namespace rayrover

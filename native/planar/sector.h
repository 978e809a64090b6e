#pragma once

#include "wall_tree.h"

namespace rayrover {

// Each per-beam array is readable this far before its first beam and after its last.
constexpr int kBeamPadding = 8;

// A one-row depth buffer over at most a quarter turn. Its frame has depth along the middle of the
// sector and "side" to the left of that, so beam i is the line side = slopes[i] * depth.
struct Sector {
  const Node* nodes;
  double x, y;                 // The sensor, in the world.
  float forward_x, forward_y;  // The middle of the sector, in the world.
  float middle_beam;
  float beams_per_radian;
  const float* slopes;
  float* depths;  // Each beam's limit before drawing, and its nearest wall within that afterwards.
  // Unless null: the number of that wall, and the layer that it was drawn in.
  int32_t* numbers;
  int32_t* layers;
  int32_t layer;
  int32_t root = 0;
  // If set, the leaves hold boxes, and this is called with the beams that can see each.
  void (*open)(void* context, int32_t number, int first, int last) = nullptr;
  void* context = nullptr;
};

// Draws the walls that beams `first` to `last` can see. Both give the same depths.
void DrawPortable(const Sector& sector, int first, int last);
void DrawAvx2(const Sector& sector, int first, int last);

}  // namespace rayrover

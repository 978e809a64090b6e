// A tile is a block of neighbouring rays, in packets of eight.
#pragma once

#include "common/bvh.h"

namespace rayrover {

constexpr int kPacketRays = 8;
constexpr int kTilePackets = 32;  // One for each bit of a lane.
constexpr int kTileRays = kTilePackets * kPacketRays;

// A point or a direction for each ray of a packet.
struct alignas(32) Packet {
  float along[3][kPacketRays];
};

// A tile's rays in a mesh's frame.
struct TileRays {
  int packets;
  float origin[3];
  const Packet* origins;  // Null if all start at `origin`.
  const Packet* directions;
  float margin;  // No ray starts further than this from `origin`, along any axis.
};

// Tracing shortens the range of each ray that meets a triangle within it, and numbers the hit.
struct alignas(32) TileHits {
  float ranges[kTileRays];
  uint32_t numbers[kTileRays];  // kNoHit for the other rays.
};

// Each is tile.cc, compiled for other instructions. A hit's number is 8 * leaf + lane.
using DrawTile = void(const Bvh::Node*, const Bvh::Leaf*, const TileRays&, TileHits&);
DrawTile DrawTilePortable, DrawTileAvx2, DrawTileAvx512;

}  // namespace rayrover

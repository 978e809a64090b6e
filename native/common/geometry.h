// What a scene is made of, before a backend builds on it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <vector>

#include "pose.h"

namespace rayrover {

constexpr uint32_t kNoHit = 0xffffffff;
constexpr uint32_t kWallsId = 0;
constexpr size_t kMaxFaces = 1 << 28;

struct Label {
  uint32_t object, face;
};

// Walls and numbered meshes, copied and checked.
struct Geometry {
  std::vector<double> walls;  // x1, y1, x2, y2 for each.
  double wall_height;
  std::vector<double> vertices;
  std::vector<uint32_t> triangles;
  std::vector<uint32_t> first_triangles;  // Of each mesh.

  Geometry(const double* numbers, size_t count, double height)
      : walls(numbers, numbers + count), wall_height(height) {
    if (!std::all_of(walls.begin(), walls.end(), IsCoordinate) || !IsCoordinate(height)) {
      throw std::invalid_argument("Walls need finite coordinates.");
    }
    if (count / 2 > kMaxFaces) throw std::length_error("The scene has too many walls.");
  }

  template <typename Number>
  void AddMesh(const Number* points, size_t numbers, const uint32_t* corners, size_t corner_count) {
    if (std::max(vertices.size() + numbers, triangles.size() + corner_count) / 3 > kMaxFaces) {
      throw std::length_error("The scene has too many triangles.");
    }
    // The copies are checked, since another thread may write to shared originals.
    const size_t base = vertices.size(), first = triangles.size();
    vertices.insert(vertices.end(), points, points + numbers);
    triangles.insert(triangles.end(), corners, corners + corner_count);
    first_triangles.push_back(first / 3);
    if (!std::all_of(vertices.begin() + base, vertices.end(), IsCoordinate)) {
      throw std::invalid_argument("Vertices need finite coordinates.");
    }
    for (size_t at = first; at < triangles.size(); at++) {
      if (triangles[at] >= numbers / 3) {
        throw std::out_of_range("A triangle names a vertex that does not exist.");
      }
      triangles[at] += base / 3;
    }
  }
};

// All the meshes of a scene as one, in floats, moved so that their middle is the origin.
struct Mesh {
  Vector centre = {};
  double radius = 0, level_radius = 0;  // How far it reaches from there, and from its z axis.
  std::vector<float> vertices;  // With a spare number at the end, as Embree reads four at a time.
  std::vector<uint32_t> triangles, first_triangles;

  Mesh() = default;
  explicit Mesh(Geometry geometry)
      : vertices(geometry.vertices.size() + 1),
        triangles(std::move(geometry.triangles)),
        first_triangles(std::move(geometry.first_triangles)) {
    const double* points = geometry.vertices.data();
    const size_t count = geometry.vertices.size() / 3;
    // The mean, unlike the middle of the bounds, is not dragged away by one distant wall. Steps of
    // 64 m leave a mesh near the origin, and every height in it, as it is.
    for (size_t i = 0; i < 3 * count; i++) centre[i % 3] += points[i];
    for (double& sum : centre) sum = 64 * std::round(sum / (64 * std::max<size_t>(count, 1)));
    for (size_t i = 0; i < 3 * count; i++) vertices[i] = points[i] - centre[i % 3];
    for (size_t vertex = 0; vertex < count; vertex++) {
      const auto [x, y, z] = Vertex(vertex);
      radius = std::max(radius, x * x + y * y + z * z);
      level_radius = std::max(level_radius, x * x + y * y);
    }
    radius = std::sqrt(radius);
    level_radius = std::sqrt(level_radius);
  }

  size_t size() const { return triangles.size() / 3; }

  Vector Vertex(size_t number) const {
    return {vertices[3 * number], vertices[3 * number + 1], vertices[3 * number + 2]};
  }
  Vector Corner(size_t triangle, int corner) const {
    return Vertex(triangles[3 * triangle + corner]);
  }

  // To either side, and as long as twice the area.
  Vector Normal(size_t triangle) const {
    const Vector a = Corner(triangle, 0);
    return Cross(Corner(triangle, 1) - a, Corner(triangle, 2) - a);
  }

  // Meshes count from 1, after the walls.
  Label LabelOf(uint32_t triangle) const {
    const auto next = std::upper_bound(first_triangles.begin(), first_triangles.end(), triangle);
    return {static_cast<uint32_t>(next - first_triangles.begin()), triangle - next[-1]};
  }
};

}  // namespace rayrover

// What a backend's kernel is asked to cast.
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "body_tree.h"

namespace rayrover {

// Rays are followed a little past their limit, so that a surface exactly there is a hit.
constexpr float kOvershoot = 1 + 1e-5f;

// What moving objects look like.
template <typename Scene>
using Shapes = std::vector<std::shared_ptr<const Scene>>;

// Where results go, by ray. All but the ranges may be null.
struct Outputs {
  float* ranges;
  float* normals;
  uint32_t* object_ids;
  uint32_t* face_ids;

  bool HasExtras() const { return normals || object_ids || face_ids; }

  Outputs From(size_t ray) const {
    return {ranges + ray, normals ? normals + 3 * ray : nullptr,
            object_ids ? object_ids + ray : nullptr, face_ids ? face_ids + ray : nullptr};
  }

  void SetLabel(size_t ray, Label label) const {
    if (object_ids) object_ids[ray] = label.object;
    if (face_ids) face_ids[ray] = label.face;
  }

  // Both are in the sensor's frame. The normal may have any length, and point to either side.
  void SetNormal(size_t ray, const Vector& normal, const Vector& direction) const {
    const double length = std::copysign(Length(normal), -Dot(normal, direction));
    const Vector unit = length == 0 ? direction * -1 : normal * (1 / length);
    std::copy(unit.begin(), unit.end(), normals + 3 * ray);
  }

  void SetMiss(size_t ray) const {
    SetLabel(ray, {kNoHit, kNoHit});
    if (normals) std::fill_n(normals + 3 * ray, 3, NAN);
  }
};

template <typename Bodies>
struct Scan {
  Pose pose;
  std::optional<Sweep> sweep;  // It starts at `pose`.
  const Bodies& bodies;
  const BodyGroup* group;  // The bodies that it sees, or null for none.
  uint32_t ignored;        // The id of one that it does not.
  Outputs out;
};

// Scans one after another, as a row of parts that can be cast in any order and on any thread. It
// holds its own copy of every input.
template <typename Kernel>
struct Batch {
  struct Viewer {
    uint32_t group, ignored;
  };

  bool sweep;
  std::vector<double> poses;
  std::vector<Viewer> viewers;  // One for each scan.
  typename Kernel::Bodies bodies;
  Outputs out;

  size_t scans() const { return viewers.size(); }

  void Cast(const Kernel& kernel, size_t first, size_t end) const {
    const size_t parts = kernel.parts();
    for (size_t number = first / parts; number * parts < end; number++) {
      const double* pose = &poses[number * (sweep ? 2 : 1) * kPoseStride];
      Scan<typename Kernel::Bodies> scan = {Pose(pose),
                                            std::nullopt,
                                            bodies,
                                            bodies.Find(viewers[number].group),
                                            viewers[number].ignored,
                                            out.From(number * kernel.rays())};
      if (sweep) scan.sweep.emplace(pose);
      const size_t before = number * parts;
      kernel.Cast(scan, std::max(first, before) - before, std::min(end - before, parts));
    }
  }

  // Enough for the threads to end together, and short enough not to hold up an exit.
  size_t Steps(const Kernel& kernel, size_t threads) const {
    const size_t parts = scans() * kernel.parts();
    return std::min(parts, std::max(64 * threads, parts / 64));
  }

  void CastStep(const Kernel& kernel, size_t step, size_t steps) const {
    const size_t parts = scans() * kernel.parts();
    const auto start = [&](size_t n) { return n * (parts / steps) + std::min(n, parts % steps); };
    Cast(kernel, start(step), start(step + 1));
  }
};

}  // namespace rayrover

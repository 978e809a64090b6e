#pragma once

#include <array>
#include <memory>
#include <vector>

#include "body_boxes.h"
#include "common/scan.h"
#include "sector.h"

namespace rayrover {

bool HasAvx2();

// Evenly spaced level beams, cut into equal sectors. Poses are taken to be level, upright or
// upside down. A miss is infinity.
class Fan {
 public:
  using Bodies = BodyBoxes;

  Fan(std::shared_ptr<const LevelScene> scene, double angle_min, double angle_increment, int count,
      double range_max, bool portable);

  size_t rays() const { return count_; }
  size_t parts() const { return (count_ + sector_beams_ - 1) / sector_beams_; }
  void Cast(const Scan<Bodies>& scan, size_t first_part, size_t end_part) const;

 private:
  // Beams `first` to `last` of a sector, and where they are cast from.
  struct View {
    const Pose& pose;
    Sector& sector;
    int first, last;
  };

  void CastBeams(const Scan<Bodies>& scan, const Pose& pose, const WallTree* section,
                 LatestSections& sections, int first_ray, int rays) const;
  void DrawBodies(const Scan<Bodies>& scan, const View& view, LatestSections& sections) const;
  void DrawBody(const View& view, const Body<LevelScene>& body, LatestSections& sections) const;
  void DrawCut(const View& view, const LevelScene& shape, const Pose& place) const;
  void Describe(const Scan<Bodies>& scan, const Pose& pose, int ray, int layer,
                uint32_t number) const;

  std::shared_ptr<const LevelScene> scene_;
  void (*draw_)(const Sector&, int, int);
  int count_;
  int sector_beams_;
  double angle_min_, increment_;
  float range_max_;
  std::vector<std::array<double, 2>> headings_;  // Each sector's middle, in the sensor's frame.
  // For each beam of a sector, with kBeamPadding at both ends.
  std::vector<float> slopes_, secants_, limits_;
};

}  // namespace rayrover

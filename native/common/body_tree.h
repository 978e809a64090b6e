// The moving objects of one cast, arranged so that a scan visits only those near it.
#pragma once

#include <algorithm>
#include <vector>

#include "geometry.h"

namespace rayrover {

// A moving object.
template <typename Scene>
struct Body {
  const Scene* shape;
  uint32_t id;
  Pose pose;  // Of the shape's centre, in the world.
};

struct Ball {
  Vector centre;
  double radius;
};

// The bodies of one group: `first` up to `end` in a BodyTree.
struct BodyGroup {
  uint32_t number, first, end;
};

// Sorted by group, and within a group so that each aligned run of 2^n bodies lies close together.
// The runs are the nodes of a binary tree. It keeps its memory from one cast to the next.
template <typename Scene>
class BodyTree {
 public:
  void Clear() {
    given_.clear();
    keys_.clear();
  }

  void Add(const Body<Scene>& body, uint32_t group) {
    keys_.push_back({body.pose.origin, group, static_cast<uint32_t>(given_.size())});
    given_.push_back(body);
  }

  void Build() {
    const auto before = [](const Key& a, const Key& b) {
      return a.group != b.group ? a.group < b.group : a.index < b.index;
    };
    if (!std::is_sorted(keys_.begin(), keys_.end(), before))
      std::sort(keys_.begin(), keys_.end(), before);
    balls_.resize(keys_.size());
    groups_.clear();
    for (uint32_t i = 0; i < keys_.size(); i++) {
      if (i == 0 || keys_[i].group != keys_[i - 1].group) groups_.push_back({keys_[i].group, i, i});
      groups_.back().end++;
    }
    for (const BodyGroup& group : groups_) Split(group.first, group.end);
  }

  const Body<Scene>& operator[](uint32_t at) const { return given_[keys_[at].index]; }
  const std::vector<BodyGroup>& groups() const { return groups_; }

  // Null if the group has no bodies.
  const BodyGroup* Find(uint32_t number) const {
    const auto found = std::partition_point(
        groups_.begin(), groups_.end(), [&](const BodyGroup& one) { return one.number < number; });
    return found != groups_.end() && found->number == number ? &*found : nullptr;
  }

  // Calls `take` for the bodies whose ball `wanted` accepts, roughly from near `eye` to far.
  template <typename Wanted, typename Take>
  void Visit(uint32_t first, uint32_t end, const Vector& eye, const Wanted& wanted,
             const Take& take) const {
    if (!wanted(Bounds(first, end))) return;
    if (end - first == 1) return take((*this)[first]);
    const uint32_t middle = Middle(first, end);
    const Vector a = Bounds(first, middle).centre - eye, b = Bounds(middle, end).centre - eye;
    const bool backward = Dot(b, b) < Dot(a, a);
    Visit(backward ? middle : first, backward ? end : middle, eye, wanted, take);
    Visit(backward ? first : middle, backward ? middle : end, eye, wanted, take);
  }

 private:
  struct Key {
    Vector place;
    uint32_t group, index;
  };

  static uint32_t Middle(uint32_t first, uint32_t end) {
    return first + (1u << (31 - __builtin_clz(end - first - 1)));
  }

  Ball Bounds(uint32_t first, uint32_t end) const {
    if (end - first > 1) return balls_[Middle(first, end)];
    return {keys_[first].place, (*this)[first].shape->mesh.radius};
  }

  void Split(uint32_t first, uint32_t end) {
    if (end - first == 1) return;
    Vector low = keys_[first].place, high = low;
    double radius = 0;
    for (uint32_t i = first; i < end; i++) {
      radius = std::max(radius, (*this)[i].shape->mesh.radius);
      for (int axis = 0; axis < 3; axis++) {
        low[axis] = std::min(low[axis], keys_[i].place[axis]);
        high[axis] = std::max(high[axis], keys_[i].place[axis]);
      }
    }
    const Vector size = high - low;
    const int axis = std::max_element(size.begin(), size.end()) - size.begin();
    const uint32_t middle = Middle(first, end);
    std::nth_element(&keys_[first], &keys_[middle], keys_.data() + end,
                     [axis](const Key& a, const Key& b) { return a.place[axis] < b.place[axis]; });
    balls_[middle] = {low + size * 0.5, Length(size) / 2 + radius};
    Split(first, middle);
    Split(middle, end);
  }

  std::vector<Body<Scene>> given_;
  std::vector<Key> keys_;
  std::vector<Ball> balls_;  // Each node's, at the index where its halves meet.
  std::vector<BodyGroup> groups_;
};

}  // namespace rayrover

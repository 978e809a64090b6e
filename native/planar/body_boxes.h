#pragma once

#include "common/body_tree.h"
#include "level_scene.h"

namespace rayrover {

// Moving objects seen from above, as boxes in the wide nodes that a sector is drawn from. So a
// scan passes over those that are hidden, as it does over walls.
class BodyBoxes : public BodyTree<LevelScene> {
 public:
  void Build() {
    BodyTree::Build();
    nodes_.clear();
    roots_.clear();
    for (const BodyGroup& group : groups()) {
      // A leaf's children are the numbers of bodies. Each level is made from runs of the last.
      for (size_t first = group.first, end = group.end, level = 0; level == 0 || end - first > 1;
           level++) {
        const size_t begun = nodes_.size();
        for (size_t child = first; child < end; child++) {
          if ((child - first) % kBranches == 0) nodes_.emplace_back().is_leaf = level == 0;
          AddToLeaf(nodes_.back(), level == 0 ? BodyBox(child) : NodeBox(child));
        }
        first = begun;
        end = nodes_.size();
      }
      roots_.push_back(nodes_.size() - 1);
    }
  }

  const Node* nodes() const { return nodes_.data(); }
  int32_t Root(const BodyGroup& group) const { return roots_[&group - groups().data()]; }

 private:
  Wall BodyBox(int32_t number) const {
    const Body<LevelScene>& body = (*this)[number];
    const bool upright = body.pose.axes[2] == Vector{0, 0, 1};
    const double reach = (upright ? body.shape->mesh.level_radius : body.shape->mesh.radius) + 1e-3;
    const double x = body.pose.origin[0], y = body.pose.origin[1];
    return {{x - reach, y - reach}, {x + reach, y + reach}, number};
  }

  Wall NodeBox(int32_t number) const {
    const Node& node = nodes_[number];
    const auto least = [&](const double* at) { return *std::min_element(at, at + node.count); };
    const auto most = [&](const double* at) { return *std::max_element(at, at + node.count); };
    return {{least(node.x0), least(node.y0)}, {most(node.x1), most(node.y1)}, number};
  }

  std::vector<Node> nodes_;
  std::vector<int32_t> roots_;  // Of each group.
};

}  // namespace rayrover

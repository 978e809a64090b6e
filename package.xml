<?xml version="1.0"?>
<package format="3">
  <name>rayrover</name>
  <version>0.1.0</version>
  <description>A fast mobile-robot simulator and bring-up suite for ROS 2, with native raycasting.</description>
  <maintainer email="maintainers@rayrover.invalid">The rayrover maintainers</maintainer>
  <license>Apache-2.0</license>

  <!-- Node 20.20 or later is needed too. It is not listed, as rosdep would install an older one. -->
  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>rosidl_default_generators</buildtool_depend>

  <!-- The binding is compiled against these, and learns its message types, during the build. -->
  <depend>rcl</depend>
  <depend>rcl_action</depend>
  <depend>rcl_interfaces</depend>
  <depend>rcl_lifecycle</depend>
  <depend>action_msgs</depend>
  <depend>diagnostic_msgs</depend>
  <depend>geometry_msgs</depend>
  <depend>lifecycle_msgs</depend>
  <depend>nav_msgs</depend>
  <depend>rosgraph_msgs</depend>
  <depend>sensor_msgs</depend>
  <depend>simulation_interfaces</depend>
  <depend>std_msgs</depend>
  <depend>std_srvs</depend>
  <depend>tf2_msgs</depend>
  <depend>trajectory_msgs</depend>

  <exec_depend>launch</exec_depend>
  <exec_depend>rosidl_default_runtime</exec_depend>
  <exec_depend>xacro</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>

"""Answers $(find PACKAGE) for xacro, with or without ROS 2."""

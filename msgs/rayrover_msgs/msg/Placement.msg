# One robot's place in the simulated world. It is latched, and sent again when any of it changes.

# False once the robot has been deleted. Its nodes then lie still.
bool present

# Where the robot goes when it first hears this, and whenever `moves` has changed.
geometry_msgs/Pose pose
uint32 moves

# When this has changed, the robot is as new: at rest, with odometry at zero and a full battery.
uint32 resets

# When this has changed, time stands, and the robot's nodes send what they have once.
uint32 shows

# The fixed things that stop this robot, as seen from above: x1, y1, x2, y2 for each segment.
float64[] obstacles

# yaml-language-server: $schema=../schemas/robot.schema.json
# A six-legged robot of 2.6 kg with 18 servos, which walks by cmd_vel.
format_version: 1

geometry:
  urdf: hexapod.urdf

gait: { period: 0.8, lift: 0.03 }

kinematics:
  max_linear_velocity: 0.2 # m/s, which takes strides of 8 cm
  max_linear_acceleration: 0.4
  max_angular_velocity: 0.7
  max_angular_acceleration: 1.5

range_sensors: [ld19]

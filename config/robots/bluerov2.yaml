# yaml-language-server: $schema=../schemas/robot.schema.json
# Blue Robotics' BlueROV2 Heavy, with eight thrusters.
# The figures are those of von Benzon and others (2022), with y to the left and z up.
format_version: 1

vehicle:
  domain: underwater
  size: [0.46, 0.58, 0.38]
  mass: 13.5
  inertia: [0.26, 0.23, 0.37]
  displacement: 13.4 # so it sinks slowly when unpowered
  centre_of_buoyancy: [0, 0, 0.01]
  added_mass: [6.36, 7.12, 18.68, 0.189, 0.135, 0.222]
  linear_damping: [13.7, 0, 33, 0, 0.8, 0]
  quadratic_damping: [141, 217, 190, 1.19, 0.47, 1.5]
  thrusters:
    - &t200
      name: front_right
      position: [0.156, -0.111, -0.085]
      direction: [1, 1, 0]
      thrust: [8.9, 0, 176, 0, -404.1, 0, 389.9, 0, -140.3] # 30.4 N at 1
      lag: 0.05 # an estimate
    - { <<: *t200, name: front_left, position: [0.156, 0.111, -0.085], direction: [1, -1, 0] }
    - { <<: *t200, name: rear_right, position: [-0.156, -0.111, -0.085], direction: [1, -1, 0] }
    - { <<: *t200, name: rear_left, position: [-0.156, 0.111, -0.085], direction: [1, 1, 0] }
    - { <<: *t200, name: up_front_right, position: [0.12, -0.218, 0], direction: [0, 0, 1] }
    - { <<: *t200, name: up_front_left, position: [0.12, 0.218, 0], direction: [0, 0, 1] }
    - { <<: *t200, name: up_rear_right, position: [-0.12, -0.218, 0], direction: [0, 0, 1] }
    - { <<: *t200, name: up_rear_left, position: [-0.12, 0.218, 0], direction: [0, 0, 1] }

body_sensors:
  - { type: depth, name: depth, stddev: 0.002 }
  - { type: gnss, name: gnss, pose: { z: 0.25 } }

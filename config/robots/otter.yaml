# yaml-language-server: $schema=../schemas/robot.schema.json
# Maritime Robotics' Otter, a catamaran with two propellers, carrying 25 kg.
# The figures are those of Fossen's Python Vehicle Simulator, with y to the left and z up.
format_version: 1

vehicle:
  domain: surface
  size: [2, 1.08, 0.6]
  draught: 0.195
  mass: 80
  centre_of_gravity: [0.153125, 0, 0.246875]
  inertia: [16.678, 21.518, 15.104, 0, -2.517, 0]
  added_mass: [5.5, 82.5, 55, 3.336, 17.21, 25.67]
  linear_damping: [77.55, 162.5, 605.4, 62.07, 266.6, 42.65]
  quadratic_damping: [0, 0, 0, 0, 0, 426.5]
  cross_flow: 1.004
  stiffness: { heave: 7541, roll: 967.3, pitch: 2743, heave_pitch: 1508 }
  windage: [0.1, 0.4, 0] # an estimate
  thrusters:
    - &propeller
      name: port
      position: [0, 0.395, 0]
      direction: [1, 0, 0]
      range: [-101.7, 103.9] # rad/s
      thrust: [0, 0.01108]
      reverse_thrust: [0, 0.006445]
      lag: 0.1
    - { <<: *propeller, name: starboard, position: [0, -0.395, 0] }

geometry:
  laser: { z: 0.6 }

range_sensors: [scanner_270, { sensor: radar, pose: { z: 0.9 } }]

body_sensors:
  - { type: gnss, name: gnss, pose: { z: 0.8 } }
  - { type: ais, name: ais, pose: { z: 0.8 } }

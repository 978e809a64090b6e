# yaml-language-server: $schema=../schemas/robot.schema.json
# Holybro's X500 quadrotor. The figures are those of PX4's Gazebo model, and include the rotors.
format_version: 1

vehicle:
  domain: air
  size: [0.63, 0.63, 0.3]
  draught: 0.23 # down to its skids
  mass: 2.0643
  inertia: [0.02384, 0.02384, 0.04389]
  windage: [0.02, 0.02, 0.04] # an estimate
  rotor_drag: 8.06428e-5
  rolling_moment: 1.0e-6
  thrusters:
    - &rotor
      name: front_right
      position: [0.174, -0.174, 0.06]
      direction: [0, 0, 1]
      range: [0, 1000] # rad/s
      thrust: [0, 8.54858e-6]
      torque: -0.016
      lag: [0.0125, 0.025]
    - { <<: *rotor, name: rear_left, position: [-0.174, 0.174, 0.06] }
    - { <<: *rotor, name: front_left, position: [0.174, 0.174, 0.06], torque: 0.016 }
    - { <<: *rotor, name: rear_right, position: [-0.174, -0.174, 0.06], torque: 0.016 }

body_sensors:
  - { type: gnss, name: gnss, pose: { z: 0.1 } }

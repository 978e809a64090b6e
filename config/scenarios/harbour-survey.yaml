# yaml-language-server: $schema=../schemas/scenario.schema.json
rayrover_scenario: 1
description: A boat, a diver and a drone cross the harbour together, as a breeze gets up.
world: harbour
duration: 90

robots:
  - name: boat
    config_file: otter
    start: [0, 0, 0]
    controller: { type: guided, points: [[20, 0], [20, 15]] }
  - name: diver
    config_file: bluerov2
    start: [0, -6, 0]
    controller: { type: guided, max_speed: 0.5, points: [{ at: [12, -6], z: -8 }] }
  - name: drone
    config_file: x500
    start: [0, 6, 0]
    controller: { type: guided, points: [[20, 15]] }

timeline:
  - { at: 5, environment: { wave_height: 0.4, wind_speed: 6 } }

expect:
  - { robot: boat, reaches: { pose: [20, 15], tolerance: 1 } }
  - { robot: diver, reaches: { pose: [12, -6], z: -8, tolerance: 0.6 } }
  - { robot: diver, depth: { at_least: 7.5, at_most: 8.5, from: 15 } }
  - { robot: drone, altitude: { at_least: 9.5, at_most: 10.5 } }
  - { robot: drone, distance: { to: boat, at_least: 8, at_most: 25 } }
  - clearance: { at_least: 3 }
  - no_contact: true

# yaml-language-server: $schema=../schemas/world.schema.json
rayrover_world: 1
description: A quay, two piers and open water to the east, with a robot of each kind.
origin: { latitude: 1.2421, longitude: 103.7198 }
sea: { depth: 15, start: [0, 0, 0] }
# Calm. Set wave_height, current_speed and wind_speed here, or as launch arguments.
environment: { wave_period: 4, wave_from_deg: 90, wind_from_deg: 90 }
start: [-48, 0, 0]

objects:
  # Ground robots drive at z = 0, so the quay is level with the water, inside a parapet.
  - { type: box, name: quay, size: [20, 80, 15.02], pose: [-50, 0, -7.49] }
  - { type: box, name: east parapet, size: [0.4, 80, 1], pose: [-40.2, 0, 0.5] }
  - { type: box, name: west parapet, size: [0.4, 80, 1], pose: [-59.8, 0, 0.5] }
  - { type: box, name: north parapet, size: [20, 0.4, 1], pose: [-50, 39.8, 0.5] }
  - { type: box, name: south parapet, size: [20, 0.4, 1], pose: [-50, -39.8, 0.5] }
  - { type: box, name: shed, size: [8, 14, 6], pose: [-55, 20, 3] }
  - { type: box, name: container 1, size: [2.4, 6, 2.6], pose: [-52, -8, 1.3] }
  - { type: box, name: container 2, size: [6, 2.4, 2.6], pose: [-47, -15, 1.3] }
  - { type: box, name: north pier, size: [30, 4, 17], pose: [-25, 38, -6.5] }
  - { type: box, name: south pier, size: [30, 4, 17], pose: [-25, -38, -6.5] }
  - { type: cylinder, name: north light, radius: 0.8, length: 6, pose: [-12, 38, 5] }
  - { type: cylinder, name: south light, radius: 0.8, length: 6, pose: [-12, -38, 5] }
  - { type: box, name: wreck, size: [12, 4, 3], pose: [-20, -20, -13.5, 0, 0, 0.5] }

example_fleet: true
robots:
  - { name: otter, config_file: otter, start: [0, 0, 0] }
  - { name: bluerov2, config_file: bluerov2, start: [0, -6, 0] }
  - { name: x500, config_file: x500, start: [0, 6, 0] }
  - { name: rover, config_file: 4wd, start: [-48, 0, 0] }

poses:
  - { name: berth, pose: [-37, 0, 3.1416] }
  - { name: roads, pose: [40, 0, 0] }

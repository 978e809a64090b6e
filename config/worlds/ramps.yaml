# yaml-language-server: $schema=../schemas/world.schema.json
rayrover_world: 1
description: A 12 x 8 m room with a 10° ramp up to a deck and down again, and boxes and a ball to push.
room: [12, 8]
start: [0, 0, 0]

objects:
  # The ramps are sunk into the floor, so that their feet leave no step.
  - { type: box, name: way up, size: [2.2, 1.6, 0.1], pose: [1.92539, 0, 0.11241, 0, -0.174533, 0] }
  - { type: box, name: deck, size: [1, 1.6, 0.35266], pose: [3.5, 0, 0.17633] }
  - { type: box, name: way down, size: [1.6, 1.6, 0.1], pose: [4.76, 0, 0.09732, 0, 0.261799, 0] }

obstacles:
  - { name: light_box, type: box, size: [0.3, 0.3, 0.3], at: [-1, 0, 0], mass: 0.5 }
  - { name: top_box, type: box, size: [0.2, 0.2, 0.2], pose: [-1, 0, 0.4], mass: 0.2 }
  - { name: heavy_box, type: box, size: [0.5, 0.5, 0.5], at: [0, -2, 0], mass: 20 }
  - { name: ball, type: sphere, radius: 0.15, at: [0, 2, 0], mass: 0.3 }

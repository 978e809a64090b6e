# yaml-language-server: $schema=../schemas/sensor.schema.json
rayrover_sensor: 1
description: A small boat's radar, as one fan of rays with no clutter or Doppler
rate: 1
amps: 1.5 # about 18 W, from a 12 V pack
range: { min: 2, max: 100 }
pattern:
  type: spherical
  horizontal: { samples: 720, min_angle: -180 deg, max_angle: 179.5 deg }
noise:
  - { type: gaussian, stddev: 0.1 }
outputs:
  - { type: point_cloud2, topic: radar/detections }
  - { type: radar_image }

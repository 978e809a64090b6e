# yaml-language-server: $schema=../schemas/sensor.schema.json
rayrover_sensor: 1
description: LDROBOT STL-27L, a 2D lidar that sees all round
rate: 10
amps: 0.075 # the LD19's
range: { min: 0.03, max: 25 }
pattern:
  type: spherical
  horizontal: { samples: 2160 }
noise:
  - { type: uniform, peak: 0.005 } # the LD19's

# yaml-language-server: $schema=../schemas/sensor.schema.json
rayrover_sensor: 1
description: LDROBOT LD19, a 2D lidar that sees all round
rate: 10
amps: 0.075 # about 0.9 W, from a 12 V pack
range: { min: 0.02, max: 12 }
pattern:
  type: spherical
  # Without angles, the beams share a full circle from -pi.
  horizontal: { samples: 456 }
noise:
  - { type: uniform, peak: 0.005 }

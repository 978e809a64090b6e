# yaml-language-server: $schema=../schemas/sensor.schema.json
rayrover_sensor: 1
description: A colour and depth camera, of the class of the RealSense D435, at 424x240
rate: 15
amps: 0.25 # about 3 W, from a 12 V pack
range: { min: 0.2, max: 10 }
pattern: { type: pinhole, width: 424, height: 240, horizontal_fov: 87 deg }
noise:
  - { type: rel_gaussian, stddev: 0.0025, range_exp: 2 }
outputs:
  - { type: image, topic: rgbd/image_raw }
  - { type: depth_image, topic: rgbd/depth_image }
  - { type: segmentation_image, topic: rgbd/segmentation }
  - { type: point_cloud2, topic: rgbd/points, layout: organized }

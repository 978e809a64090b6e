# yaml-language-server: $schema=../schemas/sensor.schema.json
rayrover_sensor: 1
description: A colour camera, of the class of the Raspberry Pi Camera 2, at 320x240
rate: 15
range: { min: 0.02, max: 300 }
pattern: { type: pinhole, width: 320, height: 240, horizontal_fov: 62.2 deg }
outputs:
  - { type: image, topic: camera/image_raw }
  - { type: segmentation_image, topic: camera/segmentation }

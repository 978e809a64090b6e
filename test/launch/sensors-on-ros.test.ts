import { join } from 'node:path';
import { expect, it } from 'vitest';
import { startRayrover } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';
import { eventually } from '../support/nodes.js';
import { startPeer } from '../support/peer.js';
import { hasRos } from '../support/ros.js';

const FILES = {
  'room.sdf': `<sdf version="1.9"><world name="w"><model name="étagère"><pose>3.5 0 0 0 0 0</pose>
    <link name="l"><visual name="v"><geometry><box><size>1 40 40</size></box></geometry></visual>
    </link></model></world></sdf>`,
  'grid.yaml': `
rayrover_sensor: 1
rate: 5
range: { min: 0.1, max: 20 }
pattern: { type: pinhole, width: 4, height: 2, fx: 400 }
outputs:
  - { type: point_cloud2, layout: ouster }
  - { type: point_cloud }
  - { type: depth_image }
  - { type: range, radiation: infrared }`,
};

it.skipIf(!hasRos)(
  'rclpy reads every kind of output, cast in a mesh world sent between processes',
  async () => {
    const folder = scratchFolder(FILES);
    const args = [
      `world:=${join(folder, 'room.sdf')}`,
      `sensors:=${join(folder, 'grid.yaml')}`,
      'x:=0',
      'y:=0',
    ];
    startRayrover(['launch', 'ros:=true', 'use_composition:=false', 'noise:=false', ...args]);
    const peer = startPeer();
    const heard = [
      await peer.listen('points', 'sensor_msgs/msg/PointCloud2'),
      await peer.listen('point_cloud', 'sensor_msgs/msg/PointCloud'),
      await peer.listen('depth/image_raw', 'sensor_msgs/msg/Image'),
      await peer.listen('depth/camera_info', 'sensor_msgs/msg/CameraInfo'),
      await peer.listen('range', 'sensor_msgs/msg/Range'),
    ];
    await eventually(() => expect(heard.filter(({ length }) => length === 0)).toEqual([]));
    const [[cloud], [list], [image], [info], [range]] = heard;

    const { offset } = cloud.fields.find(({ name }) => name === 'x');
    const xs = Array.from({ length: cloud.width * cloud.height }, (_, point) =>
      Buffer.from(cloud.data).readFloatLE(point * cloud.point_step + offset),
    );
    const depths = [...new Float32Array(Uint8Array.from(image.data).buffer)];
    for (const values of [xs, list.points.map(({ x }) => x), depths]) {
      expect(values).toEqual(Array(8).fill(expect.closeTo(3, 3)));
    }
    expect(info).toMatchObject({ width: 4, height: 2, k: [400, 0, 1.5, 0, 400, 0.5, 0, 0, 1] });
    expect(range).toMatchObject({ radiation_type: 1, range: expect.closeTo(3, 3) });
  },
);

it.skipIf(!hasRos)(
  "nodes apart take colours and the geographic origin from the world's file",
  async () => {
    const wall = {
      type: 'box',
      size: [1, 9, 9],
      pose: [3.5, 0, 0],
      material: { color: [1, 0.2, 0] },
    };
    const folder = scratchFolder({
      'w.yaml': JSON.stringify({
        rayrover_world: 1,
        start: [0, 0, 0],
        objects: [wall],
        lighting: { ambient: [1, 1, 1], lights: [] },
        origin: { latitude: 48, longitude: 11 },
      }),
      'eye.yaml': FILES['grid.yaml'].replace(/outputs:.*/s, 'outputs: [{ type: image }]'),
      'r.yaml': 'range_sensors: [eye.yaml]\nbody_sensors: [{ type: gnss }]',
    });
    const args = [`world:=${join(folder, 'w.yaml')}`, `config_file:=${join(folder, 'r.yaml')}`];
    startRayrover(['launch', 'ros:=true', 'use_composition:=false', ...args]);
    const peer = startPeer();
    const images = await peer.listen('camera/image_raw', 'sensor_msgs/msg/Image');
    const fixes = await peer.listen('gps/fix', 'sensor_msgs/msg/NavSatFix');
    await eventually(() => expect([images.length, fixes.length]).not.toContain(0));
    expect([...images[0].data]).toEqual(Array(8).fill([255, 51, 0]).flat());
    expect(fixes[0]).toMatchObject({
      latitude: expect.closeTo(48, 6),
      longitude: expect.closeTo(11, 6),
    });
  },
);

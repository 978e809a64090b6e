import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { startSimulation } from '../../src/api/start-simulation.js';
import { readRobotSensors } from '../../src/formats/sensor-xml/read-sensors.js';
import { parseXml } from '../../src/formats/xml/xml-file.js';
import { toGeodetic } from '../../src/world/geodesy.js';
import { scratchFolder } from '../support/files.js';

const ORIGIN = { latitude: 1.2421, longitude: 103.7198, elevation: 5, heading: 0 };

it('places a point where PROJ does, whichever way the world is turned', () => {
  const wanted = {
    latitude: expect.closeTo(1.26018729, 7),
    longitude: expect.closeTo(103.72878531, 7),
    altitude: 6,
  };
  expect(toGeodetic(ORIGIN, 1000, 2000, 1)).toEqual(wanted);
  expect(toGeodetic({ ...ORIGIN, heading: Math.PI / 2 }, 2000, -1000, 1)).toEqual(wanted);
});

it('gives fixes at their rate, and presses only the bumper that touches', async () => {
  const wall =
    '<collision name="c"><geometry><box><size>0.2 4 2</size></box></geometry></collision>';
  const folder = scratchFolder({
    'w.sdf': `<sdf><world name="w"><include><uri>model://ground_plane</uri></include>
      <spherical_coordinates><latitude_deg>45</latitude_deg><heading_deg>90</heading_deg></spherical_coordinates>
      <model name="wall"><pose>1.1 0 1 0 0 0</pose><link name="l">${wall}</link></model></world></sdf>`,
    'r.yaml': JSON.stringify({
      body_sensors: [
        { type: 'gnss', rate: 5, pose: { x: 0.2 }, velocity_topic: 'vel' },
        { type: 'bumper', topic: 'front', pose: { x: 0.2 }, size: [0.1, 0.4] },
        { type: 'bumper', topic: 'rear', pose: { x: -0.2 }, size: [0.1, 0.4] },
      ],
    }),
  });
  const sim = await startSimulation({
    world: join(folder, 'w.sdf'),
    config_file: join(folder, 'r.yaml'),
    x: 0,
    y: 0,
    yaw: 0,
  });
  onTestFinished(() => sim.close());
  let fixes = 0;
  await sim.subscribe('gps/fix', () => fixes++);
  for (const topic of ['front', 'rear', 'vel']) await sim.subscribe(topic);
  await sim.drive('robot', { vx: 0.4 });
  await sim.runFor(1.6);
  expect(sim.latest('front').touching).toBe(false);
  expect(sim.latest('vel').vector).toMatchObject({
    x: expect.closeTo(0, 1),
    y: expect.closeTo(0.4, 1),
  });
  await sim.runFor(2.4);
  expect(fixes).toBe(20);
  expect([sim.latest('front').touching, sim.latest('rear').touching]).toEqual([true, false]);
  // The antenna is 1 m north, and a degree of latitude is 111,132 m at 45 degrees.
  expect((sim.latest('gps/fix').latitude - 45) * 111_132).toBeCloseTo(1, 2);
});

it("reads them from Gazebo's tags and plugins", () => {
  const noise = (axis, stddev) =>
    `<${axis}><noise type="gaussian"><mean>0</mean><stddev>${stddev}</stddev></noise></${axis}>`;
  const { body, ignored } = readRobotSensors(
    parseXml(
      `<robot><link name="base_link"><collision><origin xyz="0.2 0 0"/><geometry><box size="0.1 0.4 0.1"/></geometry></collision></link>
      <gazebo reference="base_link">
      <sensor name="i" type="imu"><update_rate>200</update_rate><topic>imu</topic>
        <imu><angular_velocity>${noise('z', 0.01)}</angular_velocity></imu></sensor>
      <sensor name="g" type="gps"><gps><position_sensing>${noise('vertical', 2)}</position_sensing></gps>
        <plugin name="gps" filename="libgazebo_ros_gps_sensor.so"><ros><namespace>/gps</namespace><remapping>~/out:=data</remapping></ros></plugin></sensor>
      <sensor name="b" type="contact"><contact><collision>base_link_collision</collision></contact></sensor>
      <sensor name="t" type="thermal"/></gazebo></robot>`,
      'r.urdf',
    ),
  );
  expect(body).toMatchObject([
    { kind: 'imu', topic: 'imu', rate: 200, frame: 'base_link', gyroNoise: 0.01, warnings: [] },
    {
      kind: 'gnss',
      topic: 'gps/data',
      velocityTopic: 'gps/gps/vel',
      verticalNoise: 2,
      warnings: [],
    },
    { kind: 'bumper', region: { minX: expect.closeTo(0.15), maxY: expect.closeTo(0.2) } },
  ]);
  expect(ignored).toEqual(['r.urdf:8: The thermal sensor "t" is not simulated.']);
});

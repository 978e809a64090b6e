import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { loadWorld } from '../../../src/formats/world/load-world.js';
import { Flow, waveSpectrum } from '../../../src/physics/vehicle/flow.js';
import { CALM } from '../../../src/world/conditions.js';
import { NearbyTriangles, TriangleSet } from '../../../src/world/triangle-set.js';
import { scratchFolder } from '../../support/files.js';
import { openSea } from '../../support/vehicles.js';

const HEIGHTS = { otter: 0, bluerov2: -50, x500: 100 };
const deviation = (values) => Math.sqrt(values.reduce((sum, x) => sum + x * x, 0) / values.length);
const vehicleFile = (vehicle) =>
  join(scratchFolder({ 'v.yaml': JSON.stringify({ vehicle }) }), 'v.yaml');

describe('the sea', () => {
  const SWELL = { ...CALM, wave_height: 1.5, wave_period: 8 };

  function record(conditions, { seed = 0, depth = 0, x = 0, count = 8000 } = {}) {
    const environment = { conditions, seed: { value: seed }, age: 0 };
    const flow = Object.assign(new Flow(environment), { depth, x });
    return Array.from({ length: count }, (_, i) => {
      environment.age = i * 0.9e9;
      flow.update();
      return flow.elevation;
    });
  }

  it("has xdyn's JONSWAP density at the peak", () => {
    expect(waveSpectrum(SWELL, (2 * Math.PI) / 8)).toBeCloseTo(0.556393, 5);
  });

  it.each([1, 3.3, 7])('has a height of four standard deviations, with gamma %f', (wave_gamma) => {
    expect((4 * deviation(record({ ...SWELL, wave_gamma }))) / 1.5).toBeCloseTo(1, 1.4);
  });

  it('repeats by seed, and dies away with depth', () => {
    const count = 50;
    expect(record(SWELL, { count })).toEqual(record(SWELL, { count }));
    expect(record(SWELL, { count, seed: 1 })).not.toEqual(record(SWELL, { count }));
    expect(deviation(record(SWELL, { count, depth: 60 }))).toBeLessThan(0.02);
  });

  it('runs away from where it is said to come from', () => {
    const environment = { conditions: { ...SWELL, wave_from_deg: 90 }, seed: { value: 0 }, age: 0 };
    const flow = new Flow(environment);
    let eastwards = 0;
    for (; environment.age < 1e12; environment.age += 1e9) {
      flow.update();
      eastwards += flow.elevation * flow.water[0];
    }
    expect(eastwards).toBeLessThan(-50);
  });

  it('carries a small boat up and down with its surface', () => {
    const { add, run } = openSea(SWELL);
    const { body, vehicle } = add('otter');
    const [heights, misses] = [[], []];
    run(5);
    run(200, () => heights.push(body.z) && misses.push(body.z - vehicle.flow.elevation));
    expect(deviation(heights)).toBeGreaterThan(0.25);
    expect(deviation(misses)).toBeLessThan(0.03);
  });

  it.each(['otter', 'bluerov2'])('takes an idle %s along with its current', (robot) => {
    const { add, run } = openSea({ current_speed: 0.5, current_to_deg: 180 });
    const { body } = add(robot, { z: HEIGHTS[robot], yaw: 0.5 });
    run(100);
    const { x, y } = body;
    run(10);
    expect((body.x - x) / 10).toBeCloseTo(0, 2);
    expect((body.y - y) / 10).toBeCloseTo(-0.5, 1.9);
    expect(body.z).toBeCloseTo(HEIGHTS[robot], 1);
  });

  it('blows a boat downwind until its drag matches', () => {
    const { add, run } = openSea({ wind_speed: 15, wind_from_deg: 270 });
    const { body } = add('otter');
    run(20);
    expect(77.55 * body.vx).toBeCloseTo(0.5 * 1.225 * 0.1 * (15 - body.vx) ** 2, 1);
  });
});

describe('an autopilot', () => {
  const within = (most) => fc.double({ min: -most, max: most, noNaN: true });
  const COMMANDS = {
    otter: fc.record({ vx: fc.double({ min: -0.5, max: 1.8, noNaN: true }), wz: within(0.2) }),
    bluerov2: fc.record({ vx: within(0.3), vy: within(0.2), vz: within(0.3), wz: within(0.4) }),
    x500: fc.record({ vx: within(5), vy: within(5), vz: within(2), wz: within(0.1) }),
  };

  it.each(Object.keys(COMMANDS))('brings the %s to the velocity commanded', (robot) => {
    const follows = (command) => {
      const { add, run } = openSea({ wind_speed: 3, current_speed: robot === 'otter' ? 0 : 0.1 });
      const { body, drive } = add(robot, { z: HEIGHTS[robot] });
      drive(command);
      run(6);
      const before = body.pose;
      run(0.1);
      const { x, y, z, yaw } = body.pose;
      const [dx, dy, heading] = [x - before.x, y - before.y, (yaw + before.yaw) / 2];
      const moved = {
        vx: dx * Math.cos(heading) + dy * Math.sin(heading),
        vy: dy * Math.cos(heading) - dx * Math.sin(heading),
        vz: z - before.z,
        wz: yaw - before.yaw,
      };
      const allowed = 0.015 + 0.05 * Math.hypot(command.vx, command.vy ?? 0);
      for (const [key, wanted] of Object.entries(command))
        expect(Math.abs(moved[key] / 0.1 - wanted), key).toBeLessThan(
          key === 'wz' ? 0.01 : allowed,
        );
    };
    fc.assert(fc.property(COMMANDS[robot], follows), { numRuns: 15, seed: 1 });
  });

  it.each(Object.keys(HEIGHTS))('keeps the %s upright in a gale, whatever it is told', (robot) => {
    const { add, run } = openSea({ wave_height: 2, wind_speed: 15, current_speed: 1 });
    const { body, drive } = add(robot, { z: HEIGHTS[robot] });
    for (const vx of [1e9, -1e9, 0]) {
      drive({ vx, vy: vx / 2, wz: vx });
      run(8, () => expect(Math.hypot(body.pose.roll, body.pose.pitch)).toBeLessThan(1.2));
    }
  });

  it('holds an x500 on its spot in a wind', () => {
    const { add, run } = openSea({ wind_speed: 8 });
    const { body } = add('x500', { z: 10 });
    run(30);
    expect(Math.hypot(body.x, body.y, body.z - 10)).toBeLessThan(0.3);
    expect(Math.abs(body.pose.roll)).toBeGreaterThan(0.1);
  });

  it('steers and dives a torpedo by its fins', () => {
    const fin = { position: [-0.8, 0, 0], area: 0.02 };
    const file = vehicleFile({
      ...{ domain: 'underwater', size: [1.6, 0.19, 0.19], mass: 32 },
      centre_of_buoyancy: [0, 0, 0.02],
      added_mass: [1, 30, 30, 0.05, 4, 4],
      linear_damping: [2, 60, 60, 0.5, 30, 30],
      quadratic_damping: [4, 130, 130, 0, 10, 10],
      thrusters: [{ name: 'screw', position: [-0.8, 0, 0], direction: [1, 0, 0], thrust: [0, 40] }],
      rudders: [
        { name: 'rudder', ...fin },
        { name: 'planes', ...fin, direction: [0, 0, 1] },
      ],
    });
    const { add, run } = openSea();
    const { body, drive } = add(file, { z: -50 });
    drive({ vx: 1.5, vz: -0.2, wz: 0.1 });
    run(30);
    const { z } = body;
    run(10);
    expect((body.z - z) / 10).toBeCloseTo(-0.2, 1);
    expect(body.wz).toBeCloseTo(0.1, 2);
    expect(body.vx).toBeCloseTo(1.5, 1);
  });
});

describe('contact', async () => {
  const harbour = await loadWorld('harbour');

  it.each([
    ['otter', 0, 1],
    ['bluerov2', -5, 0.23],
    ['x500', 0.6, 0.315],
  ])('stops the %s at the quay', (robot, z, half) => {
    const { add, run } = openSea({}, harbour);
    const { body, drive, contact } = add(robot, { x: -35, z, yaw: Math.PI });
    drive({ vx: robot === 'x500' ? 1 : 3 });
    let touched;
    run(10, () => {
      expect(body.x).toBeGreaterThan(-40 + (robot === 'x500' ? 0.05 : half - 0.08));
      if (contact.touching) touched ??= { ...contact, at: body.x };
    });
    expect(touched.x).toBeCloseTo(-40, 2);
    expect(touched.normalX).toBeCloseTo(1, 1);
    expect(touched.at).toBeCloseTo(-40 + half, 1);
    expect(touched.speed).toBeGreaterThan(0.6);
  });

  it('rests the BlueROV2 on the seabed, and lets it surface without leaping', () => {
    const { add, run } = openSea({}, harbour);
    const { body, drive, contact } = add('bluerov2', { z: -12 });
    drive({ vz: -1 });
    run(10);
    expect(body.z).toBeCloseTo(-15 + 0.19, 1.7);
    expect(contact.touching).toBe(true);
    drive({ vz: 1 });
    run(30, () => expect(body.z).toBeLessThan(0.15));
    expect(body.z).toBeGreaterThan(-0.1);
    expect(Math.abs(body.vz)).toBeLessThan(0.01);
  });

  it('lands the x500 on the shed from a fall, and lets it take off again', () => {
    const { add, run } = openSea({}, harbour);
    const { body, drive, actuate } = add('x500', { x: -55, y: 20, z: 60 });
    actuate(0, 0, 0, 0);
    run(10);
    expect(body.z).toBeCloseTo(6.23, 1.7);
    drive({ vz: 1 });
    run(4);
    expect(body.z).toBeGreaterThan(9);
  });

  it('counts the sea as a contact for an aircraft, whose rotors then lift nothing', () => {
    const { add, run } = openSea({}, harbour);
    const { body, drive, contact } = add('x500', { z: 2 });
    drive({ vz: -2 });
    run(3);
    drive({ vz: 2 });
    run(3);
    expect([contact.touching, body.z < -1]).toEqual([true, true]);
  });

  it('keeps the momentum of a boat that runs into another', () => {
    const { add, run } = openSea();
    const free = { linearDamping: [0, 0, 600, 60, 260, 0], windage: [0, 0, 0] };
    const [first, second] = [0, 4].map((x) => add('otter', { x }, free));
    first.body.setTwist({ vx: 2, vy: 0, wz: 0 });
    let touched = false;
    run(3, () => {
      expect(second.body.x - first.body.x).toBeGreaterThan(1.93);
      touched ||= first.contact.touching && second.contact.touching;
    });
    expect(touched).toBe(true);
    expect(first.body.vx + second.body.vx).toBeCloseTo(2, 1);
    expect(second.body.vx).toBeGreaterThan(0.9);
  });

  it('lets vehicles pass over and under each other', () => {
    const { add, run } = openSea();
    const all = [add('otter'), add('bluerov2', { x: -2, z: -1 }), add('x500', { x: -2, z: 1.2 })];
    for (const { drive } of all.slice(1)) drive({ vx: 0.5 });
    run(8, () => expect(all.some(({ contact }) => contact.touching)).toBe(false));
  });

  it('finds no point of a triangle nearer than the one that it gives', () => {
    const numbers = (length) =>
      fc.array(fc.integer({ min: -9, max: 9 }), { minLength: length, maxLength: length });
    const isNearest = (corners, point) => {
      const set = new TriangleSet([
        { vertices: Float64Array.from(corners), triangles: Uint32Array.of(0, 1, 2) },
      ]);
      let least = Infinity;
      for (let s = 0; s <= 40; s++) {
        for (let t = 0; s + t <= 40; t++) {
          const at = (i) =>
            ((40 - s - t) * corners[i] + s * corners[3 + i] + t * corners[6 + i]) / 40;
          least = Math.min(least, Math.hypot(...point.map((part, i) => part - at(i))));
        }
      }
      const found = [least + 1e-9, least - 0.6].map((range) => {
        const near = Object.assign(new NearbyTriangles(), { range });
        near.centre.set(point);
        set.collect(near);
        return near.count;
      });
      expect(found).toEqual([1, 0]);
    };
    fc.assert(fc.property(numbers(9), numbers(3), isNearest), { numRuns: 100, seed: 1 });
  });
});

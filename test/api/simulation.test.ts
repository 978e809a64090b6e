import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { packagePath } from '../../src/core/paths.js';
import { Failure, InputError, SimError, startSimulation } from '../../src/index.js';
import { OutputFile } from '../../src/recording/output-file.js';
import { startProgram } from '../support/cli.js';
import { scratchFolder } from '../support/files.js';

async function start(options = {}) {
  const sim = await startSimulation(options);
  onTestFinished(() => sim.close());
  return sim;
}

const names = async (sim, filter?) => (await sim.entities(filter)).map(({ name }) => name);
const poseOf = async (sim, name) => (await sim.getEntityState(name)).pose;

/** Steers by the scan, changes the world on the way, and returns a digest of all that was heard. */
async function script(options, others = () => Promise.resolve()) {
  const sim = await start({ world: 'rooms', robots: 2, ...options });
  const hash = createHash('sha256');
  for (const topic of ['robot1/odom', 'robot2/imu/data', 'robot2/scan'])
    await sim.subscribe(topic, (message) => hash.update(JSON.stringify(message)));
  // While time stands, this topic is repeated by the wall clock.
  let heardAt = 0;
  await sim.subscribe('body_states', (message) => {
    if (sim.time > heardAt) hash.update(JSON.stringify(message));
    heardAt = sim.time;
  });
  await sim.subscribe('robot1/scan', ({ ranges }) =>
    sim.drive('robot1', ranges[ranges.length / 2] > 1 ? { vx: 0.4 } : { wz: 1 }),
  );
  await sim.drive('robot2', { vx: 0.1, wz: 0.5 });
  await sim.runFor(2);
  await others();
  await sim.spawn({ uri: 'mecanum', name: 'late' });
  await sim.subscribe('late/scan', (message) => hash.update(JSON.stringify(message)));
  await sim.drive('late', { vy: 0.2 });
  await sim.runFor(3);
  await sim.close();
  return hash.digest('hex');
}

describe('time', () => {
  it('starts paused at 0, and moves only by the steps asked for', async () => {
    const sim = await start();
    expect([await sim.state(), sim.time]).toEqual(['paused', 0]);
    await sim.step();
    await sim.step(4);
    expect(sim.time).toBe(0.1);
    await sim.runFor(1.9);
    expect(sim.time).toBe(2);
    await sim.reset();
    expect(sim.time).toBe(2);
    await sim.reset({ time: true });
    await sim.runFor(1);
    expect(sim.time).toBe(1);
  });

  it('plays, pauses and stops, however often it is told to', async () => {
    const sim = await start();
    await sim.drive('robot', { vx: 0.2 });
    await sim.play();
    await sim.play();
    await expect(sim.step()).rejects.toMatchObject({ code: 'failed', fix: 'Pause it first.' });
    await expect.poll(() => sim.time).toBeGreaterThan(1);
    await sim.pause();
    await sim.pause();
    await expect(sim.setState('paused')).rejects.toMatchObject({ code: 'already_in_state' });
    expect((await poseOf(sim, 'robot')).x).toBeGreaterThan(0.1);
    await sim.stop();
    expect(await sim.state()).toBe('stopped');
    await sim.runFor(1);
    expect((await poseOf(sim, 'robot')).x).toBeCloseTo(0, 3);
  });

  it('fails a run that outlasts the simulation', async () => {
    const sim = await start({ duration: 1 });
    await expect(sim.runFor(5)).rejects.toThrow(/has ended/);
    await sim.ended;
    await expect(sim.state()).rejects.toThrow(/has ended/);
  });
});

describe('steering and observing', () => {
  it('holds a velocity, and sees the wall at x = 2 come nearer by as much', async () => {
    const sim = await start({ noise: false });
    const scans = [];
    await sim.subscribe('scan', (scan) => scans.push(scan));
    expect(sim.latest('scan')).toBeUndefined();
    await sim.runFor(0.2);
    await sim.drive('robot', { vx: 0.25 });
    await sim.runFor(3);
    expect((await sim.getEntityState('robot')).twist.vx).toBeCloseTo(0.25, 1);
    await sim.drive('robot', {});
    await sim.runFor(2);
    const { x } = await poseOf(sim, 'robot');
    const ahead = ({ ranges }) => ranges[ranges.length / 2];
    expect(x).toBeCloseTo(0.75, 1);
    expect(ahead(scans[0]) - ahead(sim.latest('scan'))).toBeCloseTo(x, 2);
    expect(scans).toHaveLength(52);
  });

  it('publishes, hears latched topics and calls any service', async () => {
    const sim = await start({ namespace: 'lab' });
    await sim.subscribe('robot_description');
    expect(sim.latest('robot_description').data).toMatch(/<robot/);
    const [linear, angular] = [0, 1].map((z) => ({ x: 0, y: 0, z }));
    await sim.publish('cmd_vel', { linear, angular }, { type: 'geometry_msgs/msg/Twist' });
    await sim.runFor(0.2);
    expect((await poseOf(sim, 'robot')).yaw).toBeGreaterThan(0.01);
    const { values } = await sim.call(
      'sim_world/get_parameters',
      'rcl_interfaces/srv/GetParameters',
      { names: ['speed'] },
    );
    expect(values[0].string_value).toBe('max');
  });

  it("fails the run with a subscriber's own error", async () => {
    const sim = await start();
    await sim.subscribe('scan', () => {
      throw new RangeError('mine');
    });
    await expect(sim.runFor(60)).rejects.toThrow(RangeError);
  });
});

describe('entities and worlds', () => {
  it('spawns, drives, deletes and resets', async () => {
    const sim = await start({ world: 'rooms' });
    const rover = { uri: '4wd', name: 'rover', namespace: 'team/a', pose: { x: -1, y: 1 } };
    expect(await sim.spawn([rover, '2wd'])).toEqual(['rover', 'robot_2']);
    await sim.drive('rover', { vx: 0.2 });
    await sim.runFor(1);
    expect((await poseOf(sim, 'rover')).x).toBeGreaterThan(-0.9);
    await sim.delete('rover');
    await sim.spawn(rover);
    await sim.runFor(1);
    expect((await poseOf(sim, 'rover')).x).toBeCloseTo(-1, 3);
    await sim.setEntityInfo('rover', { tags: ['blue'] });
    expect(await names(sim, { tags: ['blue'], category: 'robot' })).toEqual(['rover']);
    await sim.delete('robot');
    await sim.reset();
    expect(await names(sim)).toEqual(['robot']);
  });

  it('keeps an obstacle moving by a twist in its own frame', async () => {
    const sim = await start();
    const name = await sim.spawn({ uri: 'box:0.2,0.2,0.5', pose: { x: -1, yaw: Math.PI / 2 } });
    await sim.setEntityInfo(name, { category: 'dynamic_object' });
    await sim.setEntityState(name, { twist: { vx: 0.5 } });
    await sim.runFor(2);
    const { pose, bounds } = await sim.entity(name);
    expect([pose.x, pose.y, bounds.maxZ - bounds.minZ]).toEqual(
      [-1, 1, 0.5].map((value) => expect.closeTo(value, 3)),
    );
  });

  it('moves a robot to any free pose, or to a named one', async () => {
    const sim = await start();
    const part = (most) => fc.double({ min: -most, max: most, noNaN: true });
    const arrives = async (pose) => {
      await sim.setEntityState('robot', { pose });
      await sim.step(2);
      const found = await poseOf(sim, 'robot');
      for (const key in pose) expect(found[key]).toBeCloseTo(pose[key], 3);
    };
    const poses = fc.record({ x: part(1), y: part(1), yaw: part(3) });
    await fc.assert(fc.asyncProperty(poses, arrives), { seed: 1, numRuns: 30 });
    await sim.setEntityState('robot', { pose: 'robot_start' });
    expect(await poseOf(sim, 'robot')).toMatchObject({ x: 0, y: 0, yaw: 0 });
  });

  it('loads and unloads worlds', async () => {
    const sim = await start();
    expect((await sim.worlds()).map(({ uri }) => uri)).toContain('rooms');
    await sim.unloadWorld();
    expect(await sim.world()).toBeUndefined();
    await expect(sim.entities()).rejects.toMatchObject({ code: 'incorrect_state' });
    await sim.loadWorld('rooms');
    expect([await sim.world(), await sim.state()]).toEqual(['rooms', 'stopped']);
    expect(await names(sim)).toEqual(['robot']);
  });

  it.each([
    ['name_taken', (sim) => sim.spawn({ uri: '2wd', name: 'robot' })],
    ['name_invalid', (sim) => sim.spawn(['2wd', { uri: '2wd', name: '2 b' }])],
    ['no_resource', (sim) => sim.spawn('absent.yaml')],
    ['no_resource', (sim) => sim.loadWorld('absent.yaml')],
    ['not_found', (sim) => sim.delete('robot', 'nobody')],
    ['not_found', (sim) => sim.drive('nobody', { vx: 1 })],
    ['not_found', (sim) => sim.subscribe('scna')],
    ['not_found', (sim) => sim.setEntityState('robot', { pose: 'nowhere' })],
    ['invalid_pose', (sim) => sim.setEntityState('robot', { pose: { x: 2 } })],
    ['invalid_pose', (sim) => sim.setEntityState('robot', { pose: { x: '1' } })],
    ['failed', (sim) => sim.drive('robot', { linear: { x: 1 } })],
    ['failed', (sim) => sim.reset({ clock: true })],
    ['failed', (sim) => sim.step(1.5)],
    ['failed', (sim) => sim.runFor(NaN)],
  ])('refuses with %s, and changes nothing (%#)', async (code, request) => {
    const sim = await start();
    const before = await sim.entities();
    const error = await request(sim).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(SimError);
    expect(error.code).toBe(code);
    expect([await sim.entities(), sim.time]).toEqual([before, 0]);
  });

  it.each([
    [{ wrold: 'rooms' }, /Did you mean "world"/],
    [{ x: 2 }, /inside a wall/],
    [{ profile: 'loopback' }, /no sim_world/],
  ])('does not start with %o', async (options, message) => {
    const error = await startSimulation(options).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toMatch(message);
  });
});

describe('many runs in a process', () => {
  it('gives the same messages for the same seed and script, whatever else runs', async () => {
    const alone = await script({ seed: 7 });
    const neighbour = await start({ world: 'rooms', robots: 2, paused: false });
    await neighbour.drive('robot1', { wz: -1 });
    const [again, threaded, other] = await Promise.all([
      script({ seed: 7 }, () => neighbour.reset({ time: true })),
      script({ seed: 7, threads: 2 }),
      script({ seed: 8 }),
    ]);
    expect([again, threaded]).toEqual([alone, alone]);
    expect(other).not.toBe(alone);
  });

  it('is quiet, and leaves nothing that keeps Node alive or memory in use', async () => {
    const program = `
      import { startSimulation } from ${JSON.stringify(packagePath('dist/src/index.js'))};
      const closed = [];
      for (const options of [{}, { backend: 'js', threads: 2 }, { paused: false, speed: 1 }]) {
        const sim = await startSimulation(options);
        await sim.subscribe('scan');
        await sim.spawn('4wd');
        await sim.runFor(0.5);
        await sim.play();
        await sim.close();
        closed.push(new WeakRef(sim));
      }
      await new Promise((resolve) => setTimeout(resolve, 10));
      gc();
      const kept = closed.slice(0, -1).filter((one) => one.deref());
      console.log(JSON.stringify([kept.length, process.listenerCount('SIGINT')]));`;
    const file = join(scratchFolder({ 'runs.mjs': program }), 'runs.mjs');
    const ended = await startProgram(process.execPath, ['--expose-gc', file]).ended;
    expect(ended).toMatchObject({ status: 0, stdout: '[0,0]\n', stderr: '' });
  });
});

it("throws from close, once, if a recording's last write fails", async () => {
  const sim = await start({ record: join(scratchFolder(), 'run.mcap') });
  await sim.step();
  const append = vi.spyOn(OutputFile.prototype, 'append').mockImplementationOnce(() => {
    throw new Failure('The disk is full.', 'Make room.');
  });
  onTestFinished(() => append.mockRestore());
  await expect(sim.close()).rejects.toThrow(/The disk is full/);
  await sim.close();
});

// Recordings as whole processes make them, and the command that replays them.
import { readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { replayRecording } from '../../../src/scenario/replay/replay-recording.js';
import { run, scenarioFile } from '../../scenario/support.js';
import { rayrover, startRayrover } from '../../support/cli.js';
import { scratchFolder } from '../../support/files.js';
import { eventually } from '../../support/nodes.js';
import { startPeer } from '../../support/peer.js';
import { readBag, record } from '../../support/recordings.js';
import { hasRos } from '../../support/ros.js';

const newFile = (name = 'run.mcap') => join(scratchFolder(), name);
const limitedTo = (bytes) => ({ within: ['prlimit', `--fsize=${bytes}`] });

describe('rayrover replay', () => {
  it('exits with 0 if all is the same, 1 at a difference, and 2 on a damaged file', async () => {
    const file = await record((sim) => sim.step(50));
    const [same, other] = await Promise.all([
      rayrover(['replay', file]),
      rayrover(['replay', file, 'x:=0.5', 'y:=0', '--json']),
    ]);
    expect(same.status).toBe(0);
    expect(same.stdout).toMatch(/^identical: \d+ messages in 1 s.*\ndigest: \w{16}\n$/);
    expect(other.status).toBe(1);
    expect(JSON.parse(other.stdout)).toMatchObject({
      identical: false,
      difference: { time: 0.02 },
    });

    truncateSync(file, statSync(file).size - 1);
    const { status, stdout, stderr } = await rayrover(['replay', file]);
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toMatch(/run\.mcap: .*cut off.*\n {2}Fix: .*\n$/);
  });
});

describe('a recording can be read', () => {
  it('after SIGKILL, and has the ending that most readers ask for', async () => {
    const file = newFile();
    const robot = startRayrover(['launch', 'ros:=false', 'speed:=2', `record:=${file}`]);
    await robot.printed(/Ready/);
    await eventually(() => expect(statSync(file).size).toBeGreaterThan(50_000));
    // It stops between two writes, which a kill might not.
    robot.child.kill('SIGSTOP');
    await eventually(() =>
      expect(readFileSync(`/proc/${robot.child.pid}/status`, 'utf8')).toContain('(stopped)'),
    );
    await robot.stop('SIGKILL');
    expect(readFileSync(file, 'latin1').slice(-8)).toBe('\x89MCAP0\r\n');
    expect(await replayRecording(file)).toMatchObject({ identical: true, truncated: true });
  });

  it('after it ran out of room, which ends the launch', async () => {
    const file = newFile();
    const { status, stderr } = await rayrover(
      ['launch', 'ros:=false', 'speed:=max', `record:=${file}`],
      limitedTo(700_000),
    );
    expect(status).toBe(1);
    expect(stderr).toContain('The recording has stopped');
    expect((await readBag(file)).topics['/odom'].length).toBeGreaterThan(100);
    expect(await replayRecording(file)).toMatchObject({ identical: true, truncated: true });
  });

  it('when only its last part did not fit, which fails the scenario', async () => {
    const scenario = { duration: 2.5, expect: [{ no_contact: true }] };
    const [whole, file] = [newFile(), newFile()];
    expect((await run(scenario, { record: whole })).passed).toBe(true);
    const { status, stdout } = await rayrover(
      ['test', scenarioFile(scenario), '--record', file],
      limitedTo(statSync(whole).size - 15_000),
    );
    expect(status).toBe(1);
    expect(stdout).toContain('The recording has stopped');
    expect((await replayRecording(file)).identical).toBe(true);
  });
});

describe.skipIf(!hasRos)('a run on ROS 2', () => {
  it("is recorded with a peer's topics, and replayed without the peer", async () => {
    const file = newFile();
    const robot = startRayrover([
      'launch',
      'ros:=true',
      'use_sim_time:=true',
      `record:=${file}`,
      'record_topics:=usual,/note',
    ]);
    const peer = startPeer();
    const truth = await peer.listen('ground_truth', 'nav_msgs/msg/Odometry');
    const position = () => truth.at(-1).pose.pose.position;
    const say = (topic, data) =>
      peer.ask('send', { topic, type: 'std_msgs/msg/String', message: { data } });
    await robot.printed(/Ready/);
    await say('note', 'héllo');
    await peer.ask('send', {
      topic: 'cmd_vel',
      type: 'geometry_msgs/msg/Twist',
      message: { linear: { x: 0.3 } },
    });
    await eventually(() => expect(position().x).toBeGreaterThan(0.1));
    await say('fault', '{"type": "lidar_dropout", "probability": 0.5, "duration": 0.2}');
    await robot.printed(/Fault: /);
    const request = {
      entity: 'robot',
      state: { pose: { position: { x: -2, y: 1 }, orientation: { w: 1 } } },
    };
    await peer.ask('call_once', {
      name: 'set_entity_state',
      type: 'simulation_interfaces/srv/SetEntityState',
      request,
    });
    await eventually(() => expect(position().y).toBeGreaterThan(0.9));
    await eventually(() => expect(readFileSync(file, 'utf8').includes('héllo')).toBe(true));
    expect((await robot.stop()).status).toBe(0);

    const { topics } = await readBag(file);
    expect(topics['/note'][0].data).toBe('héllo');
    expect(topics['/cmd_vel'][0].linear.x).toBe(0.3);
    const stamps = topics['/odom'].map(({ logTime }) => logTime);
    expect(new Set(stamps).size).toBe(stamps.length);
    const result = await replayRecording(file);
    expect(result).toMatchObject({ difference: null, truncated: false });
    expect(result.inputs).toBeGreaterThan(5);
  });
});

// The simulated robots whose nodes run in this process.
import type { FittedSensor, SensorOutput } from '../../model/range-sensor.js';
import type { Host } from '../../ros/host.js';
import { splitNodeName } from '../../runtime/names.js';
import type { LoadedNode } from '../../runtime/node.js';
import { namesForJob } from '../../runtime/robot-nodes.js';

/** The nodes that do this job, whether as themselves, as a variant, or as the loopback simulator. */
export function nodesDoing(host: Host, job: 'sim_base' | 'sim_laser'): LoadedNode[] {
  const names = namesForJob(job);
  return host.nodes.filter(({ definition }) => names.includes(definition.name));
}

export function nodeNamespace({ fullName }: LoadedNode): string {
  return splitNodeName(fullName).namespace;
}

export function robotNamespaces(host: Host): string[] {
  return nodesDoing(host, 'sim_base').map(nodeNamespace);
}

/** The first output of each of a sim_laser's scanners and of its emulated lidar, by its full name. */
export function listScanOutputs(laser: LoadedNode): SensorOutput[] {
  const { sensors = [], emulated } = (laser.loaded ?? {}) as {
    sensors?: FittedSensor[];
    emulated?: { lidar: FittedSensor };
  };
  return sensors
    .flatMap(({ spec }) => spec.outputs.slice(0, 1))
    .concat(emulated?.lidar.spec.outputs.filter(({ type }) => type === 'laser_scan') ?? [])
    .filter(({ type }) => type !== 'range')
    .map((output) => ({ ...output, topic: laser.resolve(output.topic) }));
}

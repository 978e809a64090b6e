import { InputError } from '../../core/errors.js';
import { guidedKeys, loadProjection, readGuidedRoute } from '../../formats/world/guided-route.js';
import { Guidance } from '../../world/motion/guidance.js';
import { defineController, DONE, speed } from './kind.js';

export const guided = defineController(
  'guided',
  'Steers from point to point by the ground truth, within limits, as a vessel does. It avoids nothing.',
  { ...guidedKeys, climb_rate: speed.default(0.5).describe('The most, up or down, in m/s.') },
  async (settings, { name, robot, truth }, run) => {
    const route = readGuidedRoute(settings, await loadProjection(run.world.origin));
    const climbs = (robot.vehicle?.domain ?? 'surface') !== 'surface';
    if (!climbs && route.points.some(({ z }) => z !== undefined))
      throw new InputError(`${name} cannot climb or dive.`, 'Remove "z" from its points.');
    const guidance = new Guidance(route);
    guidance.dt = 1 / settings.rate;
    const command = { vx: 0, vz: 0, wz: 0 };
    let height = truth.z;
    return {
      observe: [],
      update() {
        height = route.points[guidance.waypoint].z ?? height;
        const rise = climbs ? height - truth.z : 0;
        guidance.mayArrive = Math.abs(rise) <= route.tolerance;
        guidance.update(truth);
        command.vx = guidance.vx;
        command.vz = Math.min(Math.max(rise, -settings.climb_rate), settings.climb_rate);
        command.wz = guidance.wz;
        return guidance.isDone ? DONE : command;
      },
    };
  },
);

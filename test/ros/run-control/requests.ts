// Requests as a ROS client sends them, with every field filled. The numbers are the standard's.
const ZERO = { x: 0, y: 0, z: 0 };

export const typeOf = (name) =>
  `simulation_interfaces/srv/${name.replace(/(?:^|_)(.)/g, (_, first) => first.toUpperCase())}`;
export const STEPS = 'simulation_interfaces/action/SimulateSteps';
export const [STOPPED, PLAYING, PAUSED, NO_WORLD] = [0, 1, 2, 4].map((state) => ({ state }));
export const NO_TAGS = { tags: [], filter_mode: 0 };

export function placed({ x = 0, y = 0, z = 0, yaw = 0, frame = 'world', orientation } = {}) {
  return {
    header: { frame_id: frame },
    pose: {
      position: { x, y, z },
      orientation: orientation ?? { x: 0, y: 0, z: Math.sin(yaw / 2), w: Math.cos(yaw / 2) },
    },
  };
}

export function stateAt(place, linear = {}) {
  return {
    ...placed(place),
    twist: { linear: { ...ZERO, ...linear }, angular: ZERO },
    acceleration: { linear: ZERO, angular: ZERO },
  };
}

/** For spawn_entity in 1.x. */
export function spawning(name, uri, place, more = {}) {
  const usual = { allow_renaming: false, resource_string: '', entity_namespace: '' };
  return { name, uri, initial_pose: placed(place), ...usual, ...more };
}

/** For a batch, and for spawn_entity in 2.x. */
export function withResource({ uri, resource_string, ...rest }) {
  return { ...rest, entity_resource: { uri, resource_string } };
}

export function filtered(filters = {}) {
  const none = { filter: '', categories: [], tags: NO_TAGS, bounds: { type: 0, points: [] } };
  return { filters: { ...none, ...filters } };
}

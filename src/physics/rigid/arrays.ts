// Apart from MuJoCo's own declarations, which do not pass a user's strict check.
export const MODEL_ARRAYS = [
  'actuator_gainprm',
  'actuator_biasprm',
  'dof_M0',
  'dof_invweight0',
  'flex_vert',
  'flex_radius',
] as const;
export const DATA_ARRAYS = [
  ...(['qpos', 'qvel', 'qacc', 'qacc_warmstart', 'ctrl', 'xfrc_applied'] as const),
  ...(['mocap_pos', 'mocap_quat', 'xpos', 'xquat', 'site_xpos', 'sensordata'] as const),
] as const;

/** Views of MuJoCo's memory, under its own names. Its quaternions are w, x, y, z. */
export type Arrays = Record<
  (typeof MODEL_ARRAYS)[number] | (typeof DATA_ARRAYS)[number],
  Float64Array
>;

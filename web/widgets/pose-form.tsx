import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Pose2D } from '../../src/cockpit/protocol.js';
import { toDegrees } from './format.js';

const FIELDS = [
  ['x', 'x (m)'],
  ['y', 'y (m)'],
  ['yaw', 'Heading (°)'],
] as const;

interface PoseFormProps {
  readonly action: string;
  /** Shown until a field is entered. */
  readonly pose: Pose2D;
  readonly onSubmit: (pose: Pose2D) => unknown;
}

/** The keyboard's way to do what a drag on the map does. */
export function PoseForm({ action, pose, onSubmit }: PoseFormProps): VNode {
  const [edited, setEdited] = useState<Record<keyof Pose2D, string> | undefined>(undefined);
  const shown = edited ?? {
    x: pose.x.toFixed(2),
    y: pose.y.toFixed(2),
    yaw: toDegrees(pose.yaw).toFixed(0),
  };
  const submit = (event: Event): void => {
    event.preventDefault();
    onSubmit({ x: Number(shown.x), y: Number(shown.y), yaw: (Number(shown.yaw) * Math.PI) / 180 });
    setEdited(undefined);
  };
  return (
    <form class="pose-form" onSubmit={submit}>
      {FIELDS.map(([name, label]) => (
        <label key={name} class="field">
          {label}
          <input
            required
            pattern="\s*[+\-]?(\d+\.?\d*|\.\d+)\s*"
            title="A number, such as -1.5"
            autocomplete="off"
            value={shown[name]}
            onFocus={() => setEdited(shown)}
            onInput={({ currentTarget }) => setEdited({ ...shown, [name]: currentTarget.value })}
          />
        </label>
      ))}
      <button type="submit">{action}</button>
    </form>
  );
}

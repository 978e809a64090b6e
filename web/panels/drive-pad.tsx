import type { TargetedPointerEvent, VNode } from 'preact';
import type { Direction, Teleop } from '../drive/teleop.js';
import { Button } from '../widgets/button.js';
import type { PanelProps } from './props.js';

const KEYCAPS: readonly (readonly [string, Direction])[] = [
  ['Q', 'strafeLeft'],
  ['W', 'ahead'],
  ['E', 'strafeRight'],
  ['A', 'left'],
  ['S', 'back'],
  ['D', 'right'],
];
/** Of the pad's radius, how far the knob goes. */
const TRAVEL = 0.7;

function Joystick({ teleop }: { teleop: Teleop }): VNode {
  const steer = (event: TargetedPointerEvent<HTMLDivElement>): void => {
    const pad = event.currentTarget;
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { left, top, width } = pad.getBoundingClientRect();
    const radius = width / 2;
    teleop.moveStick(
      (event.clientX - left - radius) / (TRAVEL * radius),
      (top + radius - event.clientY) / (TRAVEL * radius),
    );
  };
  const letGo = (): void => teleop.halt();
  const { right = 0, up = 0 } = teleop.stick ?? {};
  return (
    <div
      class={teleop.stick ? 'joystick held' : 'joystick'}
      role="img"
      aria-label="Joystick"
      onPointerDown={(event) => {
        if (event.button !== 0) return;
        event.currentTarget.setPointerCapture(event.pointerId);
        teleop.grabStick();
        steer(event);
      }}
      onPointerMove={steer}
      onPointerUp={letGo}
      onPointerCancel={letGo}
      onLostPointerCapture={letGo}
      onContextMenu={(event) => {
        // A long touch is how the stick is held, and must not count as asking for a menu.
        if (teleop.stick) event.stopPropagation();
        event.preventDefault();
      }}
    >
      <svg viewBox="-50 -50 100 100" aria-hidden="true">
        <path d="M-5-35l5-5 5 5M-5 35l5 5 5-5M-35-5l-5 5 5 5M35-5l5 5-5 5" />
        <circle r="19" cx={31 * right} cy={-31 * up} />
      </svg>
    </div>
  );
}

export function DrivePad({ cockpit }: PanelProps): VNode {
  const { teleop, view, status } = cockpit;
  const strafes = cockpit.robot?.strafes ?? false;
  const halted = status?.run && status.run.state !== 'playing';
  return (
    <section
      class={teleop.isAttached ? 'drive-pad card' : 'drive-pad card idle'}
      aria-label="Drive"
    >
      <div class="keycaps" aria-hidden="true">
        {KEYCAPS.map(([letter, direction]) => (
          <kbd
            key={letter}
            class={teleop.holds(direction) ? 'held' : undefined}
            hidden={direction.startsWith('strafe') && !strafes}
          >
            {letter}
          </kbd>
        ))}
      </div>
      <div class="drive-text">
        <div class="row">
          <h2>Drive {view.robot}</h2>
          {strafes && (
            <Button
              label="Strafe"
              hint="The stick moves the robot sideways, as Q and E do"
              pressed={teleop.stickStrafes}
              onClick={() => teleop.configure({ stickStrafes: !teleop.stickStrafes })}
            />
          )}
        </div>
        {halted ? (
          <p class="warn">Press Play first.</p>
        ) : (
          <p class="caption">
            <span class="with-keys">
              <span class="unless-typing">Hold these keys or the arrows, or drag the stick.</span>
              <span class="while-typing">A field has the keys. Press Esc to drive again.</span>
            </span>
            <span class="with-touch">Drag the stick. Let go to stop.</span>
          </p>
        )}
        <label class="row">
          <span class="caption">Limit</span>
          <input
            type="range"
            aria-label="Speed limit"
            min="0.1"
            max="2"
            step="0.1"
            value={teleop.limit}
            onInput={({ currentTarget }) =>
              teleop.configure({ limit: currentTarget.valueAsNumber })
            }
            onPointerUp={({ currentTarget }) => currentTarget.blur()}
          />
          <span>{teleop.limit.toFixed(1)} m/s</span>
        </label>
      </div>
      <Joystick teleop={teleop} />
    </section>
  );
}

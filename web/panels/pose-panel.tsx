// The legend of the three poses, with how far the beliefs are from the best account.
import type { VNode } from 'preact';
import type { Pose2D, RobotView } from '../../src/cockpit/protocol.js';
import { wrapAngle } from '../../src/math/pose.js';
import { distance } from '../map/camera.js';
import { ACCOUNTS, believedPose, bestPose } from '../state/slots.js';
import { Button } from '../widgets/button.js';
import { fixed, inWords, toDegrees } from '../widgets/format.js';
import { Section } from '../widgets/section.js';
import type { PanelProps } from './props.js';

function describe(pose: Pose2D, best: Pose2D): string {
  if (pose === best) {
    return `${fixed(pose.x, 2)}, ${fixed(pose.y, 2)} m · ${fixed(toDegrees(pose.yaw), 0)}°`;
  }
  const turn = toDegrees(wrapAngle(pose.yaw - best.yaw));
  return `off by ${fixed(distance(pose, best), 2)} m · ${fixed(turn, 1)}°`;
}

export function PosePanel({
  cockpit,
  name,
  robot,
}: PanelProps & { name: string; robot: RobotView }): VNode {
  const best = bestPose(robot);
  const { scanFrom, in3d } = cockpit.view;
  return (
    <Section title="Pose" open>
      <dl class="poses">
        {ACCOUNTS.map((account) => {
          const pose = robot[account];
          return (
            pose &&
            best && (
              <div key={account} class="row">
                <dt>
                  <i class={`swatch ${account}`} /> {inWords(account)}
                </dt>
                <dd>{describe(pose, best)}</dd>
              </div>
            )
          );
        })}
      </dl>
      {robot.truth && believedPose(robot) && !in3d && (
        <>
          <div class="row">
            <span class="caption">Draw scans from</span>
            <div class="segments" role="group" aria-label="Draw scans from">
              {(['truth', 'belief'] as const).map((from) => (
                <Button
                  key={from}
                  label={inWords(from)}
                  hint={from === 'truth' ? 'Where the robot is' : 'Where the robot thinks it is'}
                  pressed={scanFrom === from}
                  onClick={() => cockpit.choose({ scanFrom: from })}
                />
              ))}
            </div>
          </div>
          <Button
            label="Align odometry"
            hint="Lay odometry's pose on the truth, in this view alone"
            onClick={() => cockpit.ask({ type: 'align', robot: name })}
          />
        </>
      )}
    </Section>
  );
}

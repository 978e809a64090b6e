import type { VNode } from 'preact';
import type { RobotView, Twist2D } from '../../src/cockpit/protocol.js';
import { HISTORY_MS, type SpeedSample } from '../state/speed-history.js';
import { fixed } from '../widgets/format.js';

const AXES = {
  vx: { name: 'Forward', unit: 'm/s', leastRange: 0.5 },
  vy: { name: 'Sideways', unit: 'm/s', leastRange: 0.5 },
  wz: { name: 'Turn', unit: 'rad/s', leastRange: 1 },
};

interface SpeedChartProps {
  readonly axis: keyof Twist2D;
  readonly robot: RobotView;
  readonly samples: readonly SpeedSample[];
}

export function SpeedChart({ axis, robot, samples }: SpeedChartProps): VNode {
  const { name, unit, leastRange } = AXES[axis];
  const now = samples.at(-1)?.at ?? 0;
  const values = samples.flatMap((one) => [one.commanded?.[axis] ?? 0, one.actual?.[axis] ?? 0]);
  const top = Math.max(leastRange, ...values);
  const bottom = Math.min(-leastRange / 4, ...values);
  const chartHeight = (value: number): string =>
    ((100 * (top - value)) / (top - bottom)).toFixed(1);
  const chartLine = (series: 'commanded' | 'actual'): string =>
    samples
      .map((sample, i) => {
        const value = sample[series]?.[axis];
        if (value === undefined || !Number.isFinite(value)) return '';
        const x = (100 * (1 - (now - sample.at) / HISTORY_MS)).toFixed(1);
        return `${Number.isFinite(samples[i - 1]?.[series]?.[axis]) ? 'L' : 'M'}${x} ${chartHeight(value)}`;
      })
      .join('');
  return (
    <div class="chart" role="group" aria-label={`${name} speed`}>
      <div>
        <div class="caption">{name}</div>
        <span class="reading">{fixed(robot.actual?.[axis] ?? NaN, 2)}</span>{' '}
        <span class="caption">{unit}</span>
        <div class="caption">
          {robot.commanded ? `asked ${fixed(robot.commanded[axis], 2)}` : 'no command'}
        </div>
      </div>
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path class="zero" d={`M0 ${chartHeight(0)}H100`} />
        <path class="commanded" d={chartLine('commanded')} />
        <path class="actual" d={chartLine('actual')} />
      </svg>
    </div>
  );
}

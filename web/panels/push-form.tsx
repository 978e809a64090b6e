import type { VNode } from 'preact';
import { readSlot } from '../state/slots.js';
import type { PanelProps } from './props.js';

const PARTS = [
  ['Force', 'N'],
  ['Torque', 'N·m'],
];

/** It is shown only where a physics with forces runs. */
export function PushForm({ cockpit, name }: PanelProps & { name: string }): VNode | null {
  const links = readSlot(cockpit.slots, 'links')?.links;
  if (!links) return null;
  const own = links.filter((link) => link.body === name && link.name !== '');
  const submit = (form: HTMLFormElement): void => {
    const data = new FormData(form);
    const [link, wrench] = [data.get('link'), data.getAll('wrench').map(Number)];
    const seconds = Number(data.get('seconds'));
    void cockpit.ask({
      type: 'push',
      name,
      link: typeof link === 'string' ? link : '',
      wrench,
      seconds,
    });
  };
  return (
    <form
      class="stack"
      onSubmit={(event) => {
        event.preventDefault();
        submit(event.currentTarget);
      }}
    >
      {own.length > 0 && (
        <select name="link" aria-label="Link">
          <option value="">Its heaviest link</option>
          {own.map((link) => (
            <option key={link.name}>{link.name}</option>
          ))}
        </select>
      )}
      {PARTS.map(([part, unit]) => (
        <div class="pose-form" key={part}>
          {['x', 'y', 'z'].map((axis) => (
            <label class="field" key={axis}>
              <span>{`${part} ${axis}, ${unit}`}</span>
              <input name="wrench" type="number" step="any" placeholder="0" />
            </label>
          ))}
        </div>
      ))}
      <label class="field">
        <span>Seconds</span>
        <input name="seconds" type="number" step="any" min="0" defaultValue="0.5" required />
      </label>
      <button type="submit">Push</button>
    </form>
  );
}

import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { FaultField, RobotView } from '../../src/cockpit/protocol.js';
import { readSlot } from '../state/slots.js';
import { Button } from '../widgets/button.js';
import { inWords } from '../widgets/format.js';
import { Section } from '../widgets/section.js';
import { Select } from '../widgets/select.js';
import type { PanelProps } from './props.js';

function Field({ name, description, kind, choices = [], required, usual }: FaultField): VNode {
  return (
    <label class="field">
      <span>
        <b>{inWords(name)}</b> {description}
      </span>
      {kind === 'choice' ? (
        <select name={name} required={required}>
          <option value="">{usual ?? (required ? 'Choose…' : 'Unset')}</option>
          {choices.map((choice) => (
            <option key={choice}>{choice}</option>
          ))}
        </select>
      ) : (
        <input
          name={name}
          required={required}
          placeholder={usual}
          pattern=".{0,255}"
          title="At most 255 characters"
          autocomplete="off"
        />
      )}
    </label>
  );
}

function filledFields(form: HTMLFormElement): Record<string, string> {
  return Object.fromEntries(
    [...new FormData(form)].flatMap(([name, value]) =>
      typeof value === 'string' && value.trim() ? [[name, value.trim()]] : [],
    ),
  );
}

export function FaultsPanel({
  cockpit,
  name,
  robot,
}: PanelProps & { name: string; robot: RobotView }): VNode {
  const [chosen, choose] = useState('');
  const menu = (readSlot(cockpit.slots, 'menus')?.faults ?? []).filter(
    ({ type }) => type !== 'clear',
  );
  const fault = menu.find(({ type }) => type === chosen) ?? menu.at(0);
  const send = (kind: string, fields = {}): void =>
    void cockpit.ask({ type: 'fault', robot: name, kind, fields });
  const { faults } = robot;
  return (
    <Section
      title="Faults"
      summary={faults.length > 0 ? <span class="warn">{faults.length} active</span> : 'None'}
    >
      {faults.length > 0 && (
        <>
          <ul class="findings" aria-label="Active faults">
            {faults.map((phrase, i) => (
              <li key={i}>
                <i class="dot warn" />
                <div>{phrase}</div>
              </li>
            ))}
          </ul>
          <Button label="Clear faults" onClick={() => send('clear')} />
        </>
      )}
      {fault && (
        <>
          <Select
            label="Kind of fault"
            value={fault.type}
            options={menu.map(({ type }) => [type, inWords(type)])}
            onChange={choose}
          />
          <form
            key={fault.type}
            class="stack"
            onSubmit={(event) => {
              event.preventDefault();
              send(fault.type, filledFields(event.currentTarget));
            }}
          >
            <p>{fault.description}</p>
            {fault.fields.map((field) => (
              <Field key={field.name} {...field} />
            ))}
            <button type="submit">Trigger fault</button>
          </form>
        </>
      )}
    </Section>
  );
}

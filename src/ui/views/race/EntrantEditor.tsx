import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { SAMPLER_DEFAULTS, SAMPLER_KINDS, type SamplerKind } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { LaneStyle } from '../../../drawing/figures/race/styles.ts';
import type { Entrant } from '../../../experiment/race-setup.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { IconButton } from '../../controls/IconButton.tsx';
import { type Option, Select } from '../../controls/Select.tsx';
import { TextField } from '../../controls/TextField.tsx';
import { SamplerSettings } from '../../panels/editors/SamplerEditor.tsx';

const KINDS: Option<SamplerKind | 'planned'>[] = [
  { value: 'planned', label: 'As each step has it' },
  ...SAMPLER_KINDS.map((value) => ({ value, label: SAMPLERS[value].name })),
];

const HISTORIES: Option<NonNullable<Entrant['history']> | 'planned'>[] = [
  { value: 'planned', label: 'As planned' },
  { value: 'all', label: 'Keep' },
  { value: 'step', label: 'Forget' },
];

const BOUNDS: Option<'planned' | 'widen' | 'fixed'>[] = [
  { value: 'planned', label: 'As planned' },
  { value: 'widen', label: 'Widen' },
  { value: 'fixed', label: 'Fixed' },
];

interface EntrantEditorProps {
  entrant: Entrant;
  style: LaneStyle | undefined;
  onChange(change: Partial<Entrant>): Objection;
  /** Absent for the only entrant. */
  onRemove?(): void;
}

export function EntrantEditor({ entrant, style, onChange, onRemove }: EntrantEditorProps): ReactNode {
  const { name, sampler, history, widen } = entrant;
  return (
    <fieldset className="entrant" aria-label={name}>
      <details>
        <summary>
          <span style={{ color: style?.colour }} aria-hidden="true">
            {style?.glyph}
          </span>{' '}
          {name}
        </summary>
        <div className="stack">
          <div className="fields">
            <Select
              label="Sampler"
              value={sampler?.kind ?? 'planned'}
              options={KINDS}
              onChange={(kind) =>
                onChange({ sampler: kind === 'planned' ? undefined : SAMPLER_DEFAULTS[kind] })
              }
            />
            <Select
              label="History at each step"
              hint="Whether a step may learn from the trials of earlier steps"
              value={history ?? 'planned'}
              options={HISTORIES}
              onChange={(kept) => onChange({ history: kept === 'planned' ? undefined : kept })}
            />
            <Select
              label="Bounds"
              hint="Whether a bound moves when the search presses on it"
              value={widen === undefined ? 'planned' : widen ? 'widen' : 'fixed'}
              options={BOUNDS}
              onChange={(bounds) =>
                onChange({ widen: bounds === 'planned' ? undefined : bounds === 'widen' })
              }
            />
          </div>
          {sampler && (
            <SamplerSettings sampler={sampler} onChange={(tuned) => onChange({ sampler: tuned })} />
          )}
          <TextField
            label="Name"
            value={name}
            onChange={(text) => (text.trim() === name ? undefined : onChange({ name: text.trim() }))}
          />
        </div>
      </details>
      <IconButton icon={X} label={`Remove ${name}`} disabled={!onRemove} onClick={onRemove} />
    </fieldset>
  );
}

import type { ReactNode } from 'react';
import { PRUNER_KINDS, PRUNERS } from '../../../core/pruners/registry.ts';
import type { Setting } from '../../../core/samplers/definition.ts';
import { SAMPLER_KINDS, type SamplerOptions } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Checkbox } from '../../controls/choices.tsx';
import { NumberField } from '../../controls/TextField.tsx';
import './editors.css';

interface SamplerProps {
  sampler: SamplerOptions;
  onChange(sampler: SamplerOptions): Objection;
}

export const SAMPLER_OPTIONS = SAMPLER_KINDS.map((value) => ({ value, label: SAMPLERS[value].name }));

export const PRUNER_OPTIONS = PRUNER_KINDS.map((value) => ({ value, label: PRUNERS[value].name }));

/** The sampler's options, for inside a folded `<details>`. Nothing for a sampler that has none to type. */
export function SamplerSettings({ sampler, onChange }: SamplerProps): ReactNode {
  return <SettingFields definition={SAMPLERS[sampler.kind]} options={sampler} onChange={onChange} />;
}

interface SettingFieldsProps<Options> {
  definition: { defaults: object; settings: Record<string, Setting<unknown>> };
  options: Options;
  onChange(options: Options): Objection;
}

/** A field for each labelled setting of a sampler's or a pruner's definition. */
export function SettingFields<Options extends object>({
  definition: { defaults, settings },
  options,
  onChange,
}: SettingFieldsProps<Options>): ReactNode {
  const values = new Map<string, unknown>(Object.entries(options));
  const offered = Object.entries(settings).flatMap(([key, { label, hint, toggle, unset }]) =>
    label === undefined ? [] : [{ key, label, hint, toggle, value: values.get(key) ?? unset }],
  );
  const mayBeEmpty = (key: string): boolean => !(key in defaults) && settings[key].unset === undefined;
  const numbers = offered.flatMap(({ key, label, hint, toggle, value }) =>
    toggle ? (
      []
    ) : (
      <NumberField
        key={key}
        label={label}
        hint={hint}
        value={value === undefined ? value : Number(value)}
        placeholder={mayBeEmpty(key) ? 'auto' : undefined}
        onClear={mayBeEmpty(key) ? () => onChange({ ...options, [key]: undefined }) : undefined}
        onChange={(typed) => onChange({ ...options, [key]: typed })}
      />
    ),
  );
  return (
    <>
      {numbers.length > 1 ? <div className="fields settings">{numbers}</div> : numbers}
      {offered.map(
        ({ key, label, toggle, value }) =>
          toggle && (
            <Checkbox
              key={key}
              label={label}
              checked={value === toggle.on}
              onChange={(on) => onChange({ ...options, [key]: on ? toggle.on : toggle.off })}
            />
          ),
      )}
    </>
  );
}

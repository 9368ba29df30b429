import { type ReactNode, useRef } from 'react';
import type { NumericParameter, Parameter } from '../../../core/space/parameter.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Checkbox } from '../../controls/choices.tsx';
import { parseValues, valuesText } from '../../controls/parse.ts';
import { NumberField, TextField } from '../../controls/TextField.tsx';
import { asTyped } from './conversions.ts';
import './editors.css';

interface RangeProps {
  name: string;
  range: NumericParameter;
  onChange(change: Partial<NumericParameter>): Objection;
}

function RangeFields({ name, range, onChange }: RangeProps): ReactNode {
  const { high, typedHigh = high } = range;
  const field = (key: 'low' | 'high' | 'step' | 'around') => ({
    label: key,
    fullLabel: `${name} ${key}`,
    value: key === 'high' ? typedHigh : range[key],
    onChange: (value: number) => onChange({ [key]: value }),
  });
  return (
    <>
      <div className="fields inline range-fields">
        <NumberField {...field('low')} />
        <NumberField {...field('high')} />
        {!range.log && (
          <NumberField
            {...field('step')}
            placeholder={range.type === 'int' ? '1' : '–'}
            onClear={() => onChange({ step: undefined })}
          />
        )}
        {range.around !== undefined && (
          <NumberField {...field('around')} label="best ±" onClear={() => onChange({ around: undefined })} />
        )}
      </div>
      {typedHigh !== high && <p className="note">In these steps, the last value is {high}.</p>}
    </>
  );
}

interface ParameterFieldsProps {
  name: string;
  parameter: Parameter;
  onChange(parameter: Parameter): Objection;
  choicesLabel?: string;
  /** On the name's line, before and after the log switch. */
  note?: ReactNode;
  controls: ReactNode;
  children?: ReactNode;
}

/** A parameter's name, its scale, and its range or choices. */
export function ParameterFields(props: ParameterFieldsProps): ReactNode {
  const { name, parameter, onChange, choicesLabel = 'choices, with commas between' } = props;
  // Moving [0, 1] to [2, 3] passes through low > high, so a refused bound waits for the change that allows it.
  const refused = useRef<{ of: Parameter; bound: Partial<NumericParameter> }>(undefined);
  const fields = useRef<HTMLFieldSetElement>(null);
  const change = (part: Partial<NumericParameter>): Objection => {
    if (parameter.type === 'categorical') return undefined;
    const isOnShow =
      refused.current?.of === parameter &&
      fields.current?.querySelector('input[type="text"][aria-invalid="true"]');
    const attempt = (waiting?: Partial<NumericParameter>): Objection =>
      onChange(asTyped({ ...parameter, high: parameter.typedHigh ?? parameter.high, ...waiting, ...part }));
    const problem = isOnShow ? attempt(refused.current?.bound) && attempt() : attempt();
    if (problem && ('low' in part || 'high' in part)) refused.current = { of: parameter, bound: part };
    return problem;
  };
  return (
    <fieldset ref={fields} className="parameter" aria-label={name}>
      <div className="row">
        <strong className="parameter-name" title={name}>
          {name}
        </strong>
        {props.note}
        <div className="row parameter-controls">
          {parameter.type !== 'categorical' && (
            <Checkbox
              label="log"
              fullLabel={`${name} log scale`}
              checked={Boolean(parameter.log)}
              onChange={(log) => change({ log: log || undefined, step: undefined })}
            />
          )}
          {props.controls}
        </div>
      </div>
      {parameter.type === 'categorical' ? (
        <TextField
          label={choicesLabel}
          fullLabel={`${name} choices`}
          value={valuesText(parameter.choices)}
          onChange={(text) => {
            const parsed = parseValues(text);
            return 'problem' in parsed ? parsed.problem : onChange({ ...parameter, choices: parsed.value });
          }}
        />
      ) : (
        <RangeFields name={name} range={parameter} onChange={change} />
      )}
      {props.children}
    </fieldset>
  );
}

import { Ellipsis } from 'lucide-react';
import { type ComponentProps, type ReactNode, useRef } from 'react';
import type { NumericParameter, Parameter } from '../../../core/space/parameter.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Checkbox } from '../../controls/choices.tsx';
import { IconPopover } from '../../controls/Popover.tsx';
import { parseValues, valuesText } from '../../controls/parse.ts';
import { NumberField, TextField } from '../../controls/TextField.tsx';
import { asTyped } from './conversions.ts';
import './editors.css';

interface RangeProps
  extends Partial<Pick<ComponentProps<typeof NumberField>, 'label' | 'placeholder' | 'onClear'>> {
  name: string;
  range: NumericParameter;
  of: 'low' | 'high' | 'step' | 'around';
  onChange(change: Partial<NumericParameter>): Objection;
}

function RangeField({ name, range, onChange, of, ...field }: RangeProps): ReactNode {
  return (
    <NumberField
      label={of}
      fullLabel={`${name} ${of}`}
      value={of === 'high' ? (range.typedHigh ?? range.high) : range[of]}
      onChange={(value) => onChange({ [of]: value })}
      {...field}
    />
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
  /** With a picture only the bounds are on show, and the rest is one click away. */
  picture?: ReactNode;
  footnote?: ReactNode;
  children?: ReactNode;
}

/** A parameter's name, its scale, and its range or choices. */
export function ParameterFields(props: ParameterFieldsProps): ReactNode {
  const { name, parameter, picture, onChange, choicesLabel = 'choices, with commas between' } = props;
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
  const range = parameter.type === 'categorical' ? undefined : parameter;
  const shared = range && { name, range, onChange: change };
  const controls = (
    <div className="row parameter-controls">
      {range && (
        <Checkbox
          label="log"
          fullLabel={`${name} log scale`}
          checked={Boolean(range.log)}
          onChange={(log) => change({ log: log || undefined, step: undefined })}
        />
      )}
      {props.controls}
    </div>
  );
  const spacing = shared && (
    <>
      {!range.log && (
        <RangeField
          {...shared}
          of="step"
          placeholder={range.type === 'int' ? '1' : '–'}
          onClear={() => change({ step: undefined })}
        />
      )}
      {range.around !== undefined && (
        <RangeField {...shared} of="around" label="best ±" onClear={() => change({ around: undefined })} />
      )}
    </>
  );
  return (
    <fieldset ref={fields} className={picture ? 'parameter folded' : 'parameter'} aria-label={name}>
      <div className="row">
        <strong className="parameter-name" title={name}>
          {name}
        </strong>
        {props.note}
        {picture && range?.log && <span className="note">log</span>}
        {picture ? (
          <IconPopover icon={Ellipsis} label={`More for ${name}`}>
            <div className="fields inline">
              {controls}
              {spacing}
            </div>
            {props.children}
          </IconPopover>
        ) : (
          controls
        )}
      </div>
      {picture}
      {shared && (
        <div className="fields inline range-fields">
          <RangeField {...shared} of="low" />
          <RangeField {...shared} of="high" />
          {!picture && spacing}
        </div>
      )}
      {range?.typedHigh !== undefined && range.typedHigh !== range.high && (
        <p className="note">In these steps, the last value is {range.high}.</p>
      )}
      {parameter.type === 'categorical' && (
        <TextField
          label={choicesLabel}
          hideLabel={Boolean(picture)}
          fullLabel={`${name} choices`}
          value={valuesText(parameter.choices)}
          onChange={(text) => {
            const parsed = parseValues(text);
            return 'problem' in parsed ? parsed.problem : onChange({ ...parameter, choices: parsed.value });
          }}
        />
      )}
      {!picture && props.children}
      {props.footnote}
    </fieldset>
  );
}

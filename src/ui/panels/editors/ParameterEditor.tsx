import { Ellipsis, X } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { roundSize } from '../../../core/format.ts';
import { own, without } from '../../../core/records.ts';
import type {
  CategoricalParameter,
  Limits,
  NumericParameter,
  Parameter,
  Value,
} from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import type { Study } from '../../../core/study/study.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { IconButton } from '../../controls/buttons.tsx';
import { Checkbox, Select } from '../../controls/choices.tsx';
import { ProblemText, useProblem } from '../../controls/Field.tsx';
import { Menu, type MenuItem } from '../../controls/Menu.tsx';
import { Actions } from '../../controls/Popover.tsx';
import { valueText } from '../../controls/parse.ts';
import { NumberField } from '../../controls/TextField.tsx';
import { asType, conditionTexts, TYPES } from './conversions.ts';
import { DeclareDialog } from './DeclareDialog.tsx';
import { ParameterFields } from './ParameterFields.tsx';

type Parents = Record<string, CategoricalParameter>;

/** The parameters whose choices a condition in step `index` can name, tuned or held. */
export function parentsIn({ steps }: Study, index: number): Parents {
  const ranges = [...latestDeclarations(steps, index)];
  return Object.fromEntries(
    ranges.flatMap(([name, range]) => (range.type === 'categorical' ? [[name, range]] : [])),
  );
}

interface ConditionProps {
  name: string;
  parent: string;
  choices: Value[];
  values: Value[];
  onChange(values: Value[] | undefined): Objection;
}

function Condition({ name, parent, choices, values, onChange }: ConditionProps): ReactNode {
  const toggle = (choice: Value, on: boolean): Objection => {
    const changed = on ? [...values, choice] : values.filter((value) => value !== choice);
    return changed.length > 0 ? onChange(changed) : `${name} would never be tuned; tick another choice first`;
  };
  return (
    <fieldset className="row condition" aria-label={`${name} only when ${parent} is`}>
      <span className="note">only when {parent} is</span>
      {[...new Set([...choices, ...values])].map((choice) => (
        <Checkbox
          key={valueText(choice)}
          label={valueText(choice)}
          checked={values.includes(choice)}
          onChange={(on) => toggle(choice, on)}
        />
      ))}
      <IconButton icon={X} label={`Tune ${name} whatever ${parent} is`} onClick={() => onChange(undefined)} />
    </fieldset>
  );
}

interface LimitsProps {
  name: string;
  range: NumericParameter;
  onChange(parameter: Parameter): Objection;
}

function LimitFields({ name, range, onChange }: LimitsProps): ReactNode {
  const [min, max] = range.limits ?? [null, null];
  const set = (limits: Limits): Objection =>
    onChange({ ...range, limits: limits.some((limit) => limit !== null) ? limits : undefined });
  const field = (label: string, value: number | null, limitsWith: (limit: number | null) => Limits) => ({
    label,
    fullLabel: `${name} ${label}`,
    hint: 'Neither widening nor a fix goes past this. Left empty, a share stays below 1, and a size grows at most 16-fold',
    placeholder: 'natural',
    value: value ?? undefined,
    onChange: (limit: number) => set(limitsWith(limit)),
    onClear: () => set(limitsWith(null)),
  });
  return (
    <div className="fields inline">
      <NumberField {...field('limit below', min, (limit) => [limit, max])} />
      <NumberField {...field('limit above', max, (limit) => [min, limit])} />
    </div>
  );
}

interface ParameterEditorProps {
  name: string;
  parameter: Parameter;
  parents: Parents;
  /** The step moves its own bounds, so their limits are on show. */
  widens?: boolean;
  onChange(parameter: Parameter): Objection;
  /** More for the parameter's menu, such as holding or removing it. */
  actions: { label: string; run(): Objection }[];
  picture?: ReactNode;
  children?: ReactNode;
}

export function ParameterEditor(props: ParameterEditorProps): ReactNode {
  const { name, parameter, parents, widens, onChange, actions, picture, children } = props;
  const [problem, setProblem] = useProblem();
  const [wanted, setWanted] = useState<Parameter['type']>();
  const [asksLimits, setAsksLimits] = useState(false);
  const range = parameter.type === 'categorical' ? undefined : parameter;
  const showsLimits = widens || asksLimits || range?.limits !== undefined;
  const when = parameter.when ?? {};
  const unmet = Object.keys(when).find((parent) =>
    own(parents, parent)?.choices.every((choice) => !when[parent].includes(choice)),
  );
  const setCondition = (parent: string, values: Value[] | undefined): Objection => {
    const changed = values ? { ...when, [parent]: values } : without(when, parent);
    return onChange({ ...parameter, when: Object.keys(changed).length > 0 ? changed : undefined });
  };
  const retype = (type: Parameter['type']): Objection => {
    const converted = asType(parameter, type);
    if (!converted) setWanted(type);
    return converted && onChange(converted);
  };

  const offers = Object.entries(without(parents, name))
    .filter(([parent]) => !Object.hasOwn(when, parent))
    .map(([parent, { choices }]) => ({
      label: `Only for some choices of ${parent}`,
      run: () => setCondition(parent, choices.slice(0, 1)),
    }));
  if (range && !range.log && range.around === undefined && range.low < range.high) {
    const around = Math.max(roundSize((range.high - range.low) / 10), range.type === 'int' ? 1 : 0);
    offers.push({ label: 'Search around the best so far', run: () => onChange({ ...range, around }) });
  }
  if (range && !showsLimits) offers.push({ label: 'Set limits', run: () => void setAsksLimits(true) });
  const items = [...actions, ...offers].map(
    ({ label, run }): MenuItem => ({ label, run: () => setProblem(run()) }),
  );

  return (
    <ParameterFields
      name={name}
      parameter={parameter}
      onChange={onChange}
      picture={picture}
      footnote={
        <>
          {picture && parameter.when && <p className="note">{conditionTexts(parameter).join('; ')}</p>}
          {unmet && (
            <p className="problem">
              {name} is not tuned now: {unmet} has none of the ticked choices.
            </p>
          )}
        </>
      }
      controls={
        <>
          <Select label={`${name} type`} hideLabel value={parameter.type} options={TYPES} onChange={retype} />
          {!picture && (
            <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${name}`} />} items={items} />
          )}
        </>
      }
    >
      {range && showsLimits && <LimitFields name={name} range={range} onChange={onChange} />}
      {Object.entries(when).map(([parent, values]) => (
        <Condition
          key={parent}
          name={name}
          parent={parent}
          choices={own(parents, parent)?.choices ?? []}
          values={values}
          onChange={(changed) => setCondition(parent, changed)}
        />
      ))}
      {picture && <Actions items={items} />}
      <ProblemText problem={problem} />
      {wanted && (
        <DeclareDialog
          title={`The range of ${name}`}
          name={name}
          fixed
          type={wanted}
          onDeclare={({ parameter: typed }) => onChange({ ...typed, when: parameter.when })}
          onClose={() => setWanted(undefined)}
        />
      )}
      {children}
    </ParameterFields>
  );
}

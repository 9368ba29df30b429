import { type ReactNode, useState } from 'react';
import type { Parameter, Value } from '../../../core/space/parameter.ts';
import { parameterProblem } from '../../../core/space/problems.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Checkbox, Select } from '../../controls/choices.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import {
  optional,
  type Parsed,
  parseNumber,
  parseValues,
  valueFor,
  valuesText,
} from '../../controls/parse.ts';
import { FieldError, type Read, TypedField, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useParameterNames } from '../../state/hooks.ts';
import { asTyped, TYPES } from './conversions.ts';

const nameOutside =
  (taken: readonly string[]) =>
  (typed: string): Parsed<string> => {
    const value = typed.trim();
    if (value === '') return { problem: 'type a name, such as learning_rate' };
    return taken.includes(value)
      ? { problem: `there is already a parameter named "${value}"; choose another name` }
      : { value };
  };

interface RenameDialogProps {
  name: string;
  onName(name: string): Objection;
  onClose(): void;
}

export function RenameDialog({ name, onName, onClose }: RenameDialogProps): ReactNode {
  const typed = useTyped([['name', name]]);
  const others = useParameterNames().filter((other) => other !== name);
  const submit = (): Promise<void> =>
    typed.submit((read) => onName(read('name', nameOutside(others))), onClose);
  return (
    <Dialog title={`Rename ${name}`} onClose={onClose}>
      <TypedForm typed={typed} className="fields" onSubmit={submit}>
        <TypedField field="name" label="Name" first />
        <button type="submit" className="primary">
          Rename
        </button>
      </TypedForm>
    </Dialog>
  );
}

export interface Declaration {
  name: string;
  parameter: Parameter;
  /** What the trials so far were run with, if the user has said. */
  soFar?: Value;
}

interface DeclareDialogProps {
  title?: string;
  name?: string;
  /** The name is settled, and only the range is asked for. */
  fixed?: boolean;
  type?: Parameter['type'];
  /** A range to start from. Without one the fields are empty, since no trial may run on a guess. */
  range?: Parameter;
  taken?: readonly string[];
  /** Names that the objective knows, with their usual ranges. */
  offers?: ReadonlyMap<string, Parameter | undefined>;
  asksSoFar?: boolean;
  onDeclare(declaration: Declaration): Objection;
  onClose(): void;
  children?: ReactNode;
}

function textsOf(range: Parameter | undefined): [string, string][] {
  if (!range) return [];
  if (range.type === 'categorical') return [['choices', valuesText(range.choices)]];
  return (['low', 'high', 'step'] as const).map((field) => [field, String(range[field] ?? '')]);
}

const isLog = (range: Parameter | undefined): boolean => range?.type !== 'categorical' && range?.log === true;

function rangeIn(read: Read, type: Parameter['type'], log: boolean): Parameter {
  const parameter: Parameter =
    type === 'categorical'
      ? { type, choices: read('choices', parseValues) }
      : {
          type,
          low: read('low', parseNumber),
          high: read('high', parseNumber),
          ...(log ? { log } : { step: read('step', optional(parseNumber)) }),
        };
  const problem = parameterProblem(parameter);
  if (problem) throw new FieldError(problem.field, problem.message);
  return asTyped(parameter);
}

/** Asks for a parameter's name, type and range, all before anything changes. */
export function DeclareDialog(props: DeclareDialogProps): ReactNode {
  const {
    title = 'Add a parameter',
    name = '',
    fixed,
    range,
    taken = [],
    offers,
    asksSoFar,
    onClose,
  } = props;
  const typed = useTyped([['name', name], ...textsOf(range)]);
  const [type, setType] = useState(props.type ?? range?.type ?? 'float');
  const [log, setLog] = useState(isLog(range));
  const offer = (text: string): void => {
    const usual = offers?.get(text.trim());
    if (!usual) return;
    typed.type(textsOf(usual));
    setType(usual.type);
    setLog(isLog(usual));
  };
  const declare = (read: Read): Objection => {
    const chosen = fixed ? name : read('name', nameOutside(taken));
    const parameter = rangeIn(read, type, log);
    return props.onDeclare({ name: chosen, parameter, soFar: read('soFar', optional(valueFor(parameter))) });
  };
  return (
    <Dialog title={title} onClose={onClose}>
      <TypedForm typed={typed} onSubmit={() => typed.submit(declare, onClose)}>
        <div className="fields">
          {!fixed && (
            <TypedField
              field="name"
              label="Name"
              first={!name}
              suggestions={offers && [...offers.keys()]}
              onText={offer}
            />
          )}
          <Select
            label="Type"
            value={type}
            options={TYPES}
            onChange={(chosen) => {
              setType(chosen);
              typed.type([]);
            }}
          />
        </div>
        {type === 'categorical' ? (
          <TypedField
            field="choices"
            label="Choices, with commas between"
            placeholder="such as adam, sgd"
            first={Boolean(name)}
          />
        ) : (
          <div className="fields">
            <TypedField field="low" label="Low" first={Boolean(name)} />
            <TypedField field="high" label="High" />
            {!log && <TypedField field="step" label="Step" placeholder={type === 'int' ? '1' : 'none'} />}
            <Checkbox
              label="Log scale"
              checked={log}
              onChange={(on) => {
                setLog(on);
                typed.type([]);
              }}
            />
          </div>
        )}
        {asksSoFar && (
          <>
            <TypedField field="soFar" label="Its value in the trials so far" placeholder="unknown" />
            <p className="note">
              Those trials stay either way. With a value, the sampler can go on learning from them.
            </p>
          </>
        )}
        {props.children}
        <div className="row">
          <button type="submit" className="primary">
            {props.type ? 'Change' : 'Add'}
          </button>
        </div>
      </TypedForm>
    </Dialog>
  );
}

import { type ReactNode, useRef, useState } from 'react';
import { messageOf } from '../../../core/errors.ts';
import { counted } from '../../../core/format.ts';
import { isGuessed, type Parameter, withoutGuess } from '../../../core/space/parameter.ts';
import { parameterProblem } from '../../../core/space/problems.ts';
import type { Direction } from '../../../core/study/trial.ts';
import { type Role, SINGLE_ROLES } from '../../../formats/table/layouts.ts';
import type { ParameterPreview, TableChoice, TablePreview } from '../../../formats/table/preview.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { Button } from '../../controls/buttons.tsx';
import { Checkbox, type Option, Segmented, Select } from '../../controls/choices.tsx';
import { focusRefusedField, ProblemText } from '../../controls/Field.tsx';
import { ParameterFields } from '../../panels/editors/ParameterFields.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { answerQuestion, previewWith, stopOpening } from './opening.ts';

const ROLES: Option<Role>[] = [
  { value: 'value', label: 'result' },
  { value: 'param', label: 'parameter' },
  { value: 'attr', label: 'attribute' },
  { value: 'number', label: 'trial number' },
  { value: 'name', label: 'trial name' },
  { value: 'budget', label: 'epoch or budget' },
  { value: 'fold', label: 'fold' },
  { value: 'state', label: 'state' },
  { value: 'start', label: 'start time' },
  { value: 'end', label: 'end time' },
  { value: 'seconds', label: 'duration' },
  { value: 'constraint', label: 'constraint ≤ 0' },
  { value: 'ignore', label: 'leave out' },
];

/** These need Optuna's own header, so they are offered only for a column that came with one. */
const OPTUNA_ROLES: Option<Role>[] = [
  { value: 'report', label: 'report' },
  { value: 'range', label: 'range' },
  { value: 'system', label: "Optuna's own" },
];

interface ColumnRolesProps {
  columns: TablePreview['columns'];
  onChange(index: number, role: Role): void;
}

/** The table's first rows, under a menu for the role of each column. */
function ColumnRoles({ columns, onChange }: ColumnRolesProps): ReactNode {
  const keyed = columns.map((column, index) => ({ ...column, index }));
  const rows = columns[0].cells.map((_, row) => row);
  return (
    <div className="column-roles">
      <table aria-label="Columns and their roles">
        <thead>
          <tr>
            {keyed.map(({ index, header, role }) => (
              <th key={index} scope="col" title={header} data-role={role}>
                {header}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          <tr>
            {keyed.map(({ index, header, role, proposed }) => (
              <td key={index} data-role={role === 'ignore' ? undefined : role}>
                <Select
                  label={`${header} role`}
                  hideLabel
                  value={role}
                  options={[...ROLES, ...OPTUNA_ROLES.filter(({ value }) => value === proposed)]}
                  onChange={(chosen) => onChange(index, chosen)}
                />
              </td>
            ))}
          </tr>
          {rows.map((row) => (
            <tr key={row}>
              {keyed.map(({ index, role, cells }) => (
                <td key={index} title={cells[row]} data-role={role}>
                  {cells[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}

const ANSWERS: Option<string>[] = [
  { value: 'yes', label: 'Yes' },
  { value: 'no', label: 'No' },
];

interface OpenColumnsProps {
  columns: TablePreview['columns'];
  /** The indices of the columns in question, and of those that have an answer. */
  asked: number[];
  answered: ReadonlySet<number>;
  onAnswer(indices: number[], isParameter: boolean): void;
}

/** Asks about just the columns that the table gives no evidence on. */
function OpenColumns({ columns, asked, answered, onAnswer }: OpenColumnsProps): ReactNode {
  return (
    <section className="open-columns" aria-label="Open columns">
      <div className="row">
        <h3>{asked.length > 1 ? 'Are these parameters?' : 'Is this a parameter?'}</h3>
        {asked.length > 1 &&
          [true, false].map((all) => (
            <Button key={String(all)} className="small quiet" onClick={() => onAnswer(asked, all)}>
              {all ? 'All are' : 'None is'}
            </Button>
          ))}
      </div>
      <p className="note">
        A parameter was set before the run. What was measured, or only labels it, is not one.
      </p>
      <ul>
        {asked.map((index) => {
          const { header, role, cells } = columns[index];
          return (
            <li key={index} data-open={!answered.has(index)}>
              <span>
                <strong>{header}</strong>{' '}
                <span className="note">{cells.map((cell) => cell || '–').join(', ')}, …</span>
              </span>
              <Segmented
                label={`Is ${header} a parameter?`}
                value={answered.has(index) ? (role === 'param' ? 'yes' : 'no') : ''}
                options={ANSWERS}
                onChange={(answer) => onAnswer([index], answer === 'yes')}
              />
            </li>
          );
        })}
      </ul>
    </section>
  );
}

const DIRECTIONS: Option<Direction | ''>[] = [
  { value: 'minimize', label: 'Lower is better (minimize)' },
  { value: 'maximize', label: 'Higher is better (maximize)' },
];

interface RangeProps {
  preview: ParameterPreview;
  parameter: Parameter;
  onChange(parameter: Parameter): Objection;
}

/** A bound that the user typed is no longer a guess. */
function RangeForm({ preview: { name, seen, alternatives }, parameter, onChange }: RangeProps): ReactNode {
  const bounds = (range: Parameter): string =>
    range.type === 'categorical' ? '' : `${range.low} ${range.high}`;
  return (
    <ParameterFields
      name={name}
      parameter={parameter}
      onChange={(next) => onChange(bounds(next) === bounds(parameter) ? next : withoutGuess(next))}
      choicesLabel="choices, with commas between; add any that no trial took"
      note={<span className="note csv-seen">{seen}</span>}
      controls={
        <>
          {parameter.type !== 'categorical' && (
            <Checkbox
              label="guessed"
              fullLabel={`${name} range is guessed`}
              hint="Findings say when they rest on a guessed range. Untick this if it is the real one."
              checked={isGuessed(parameter)}
              onChange={(guessed) => onChange(guessed ? { ...parameter, guessed } : withoutGuess(parameter))}
            />
          )}
          <Select
            label={`${name} type`}
            hideLabel
            disabled={alternatives.length === 1}
            value={alternatives.findIndex(({ type }) => type === parameter.type)}
            options={alternatives.map(({ type }, value) => ({
              value,
              label: type === 'categorical' ? 'choices' : type,
            }))}
            onChange={(index) => onChange(alternatives[index])}
          />
        </>
      }
    />
  );
}

/** Asks what a table leaves open, and shows how the rest of it is read. */
export function TableForm({ first }: { first: TablePreview }): ReactNode {
  const workspace = useWorkspace();
  const [preview, setPreview] = useState(first);
  // Kept by name, so that they outlast a change of another column's role.
  const [chosen, setChosen] = useState(new Map<string, Direction>());
  const [ranges, setRanges] = useState(new Map<string, Parameter>());
  const [answered, setAnswered] = useState<ReadonlySet<number>>(new Set());
  const [waiting, setWaiting] = useState(0);
  const [objection, setObjection] = useState<Objection>();
  const form = useRef<HTMLDivElement>(null);
  const { sheet, sheets, columns, objectives, parameters, possibleResults } = preview;
  const roles = columns.map(({ role }) => role);
  const asked = columns.flatMap(({ open, role }, index) => (open && role !== 'value' ? index : []));
  const isOpen = asked.some((index) => !answered.has(index));
  // The answers may yet bring the parameter that is missing.
  const problem = isOpen && !roles.includes('param') ? undefined : preview.problem;
  const directions = objectives.map(({ header, settled }) => chosen.get(header) ?? settled?.direction);

  const readWith = (choice: TableChoice): void => {
    setObjection(undefined);
    setWaiting((count) => count + 1);
    previewWith(workspace, choice)
      .then(setPreview, (error: unknown) => setObjection(messageOf(error)))
      .finally(() => setWaiting((count) => count - 1));
  };
  const setRoles = (indices: number[], roleOf: (index: number) => Role): void => {
    const taken = indices.map(roleOf).filter((role) => SINGLE_ROLES.includes(role));
    const next = roles.map((role, index) =>
      indices.includes(index) ? roleOf(index) : taken.includes(role) ? 'attr' : role,
    );
    setAnswered(new Set([...answered, ...indices]));
    setPreview({ ...preview, columns: columns.map((column, at) => ({ ...column, role: next[at] })) });
    readWith({ sheet, roles: next });
  };
  const setRole = (index: number, role: Role): void => setRoles([index], () => role);
  const declare = (name: string, parameter: Parameter): Objection => {
    const refusal = parameterProblem(parameter)?.message;
    if (!refusal) setRanges(new Map(ranges).set(name, parameter));
    return refusal;
  };
  const confirm = (): void => {
    if (focusRefusedField(form.current)) return;
    if (isOpen && roles.includes('value')) {
      setObjection('Say which columns are parameters first.');
      form.current?.querySelector<HTMLElement>('[data-open="true"] input')?.focus();
      return;
    }
    if (objectives.length === 0 || !directions.every((direction) => direction !== undefined)) {
      setObjection(
        objectives.length === 0
          ? 'Choose the result first.'
          : 'Choose whether lower or higher is better first.',
      );
      [...(form.current?.querySelectorAll('select') ?? [])].find(({ value }) => value === '')?.focus();
      return;
    }
    const space = Object.fromEntries(
      parameters.map(({ name, proposal }) => [name, ranges.get(name) ?? proposal]),
    );
    void answerQuestion(workspace, { table: { sheet, roles, directions, space } });
  };

  return (
    <div className="stack" ref={form} aria-busy={waiting > 0}>
      <p>
        {counted(preview.rows, 'row')}, read as {preview.layout}.{' '}
        {preview.isLog
          ? 'It looks like the log of one run, and not a table of trials.'
          : 'Check the role of each column.'}
      </p>
      {sheets.length > 1 && (
        <div className="row">
          <Select
            label="Sheet"
            value={sheet}
            options={sheets.map((label, value) => ({ value, label }))}
            onChange={(other) => {
              setRanges(new Map());
              setChosen(new Map());
              setAnswered(new Set());
              readWith({ sheet: other });
            }}
          />
        </div>
      )}
      <ColumnRoles columns={columns} onChange={setRole} />
      {!roles.includes('value') && (
        <div className="row">
          <Select<number | ''>
            label="Which column is the result?"
            value=""
            options={[
              { value: '', label: 'Choose…' },
              ...possibleResults.map((value) => ({ value, label: columns[value].header })),
            ]}
            onChange={(index) => (index === '' ? undefined : setRole(index, 'value'))}
          />
        </div>
      )}
      {asked.length > 0 && (
        <OpenColumns
          columns={columns}
          asked={asked}
          answered={answered}
          onAnswer={(indices, isParameter) =>
            setRoles(indices, (index) => (isParameter ? 'param' : columns[index].proposed))
          }
        />
      )}
      {objectives.map(({ header, settled }, at) => (
        <div key={header} className="row table-direction">
          <Select
            label={`${header} direction`}
            value={directions[at] ?? ''}
            options={directions[at] ? DIRECTIONS : [{ value: '', label: 'Choose…' }, ...DIRECTIONS]}
            onChange={(direction) => {
              setObjection(undefined);
              if (direction) setChosen(new Map(chosen).set(header, direction));
            }}
          />
          <p className="note">
            {settled
              ? `${settled.direction === 'maximize' ? 'Higher' : 'Lower'} is better, ${settled.reason}.`
              : 'The table does not say which is better, and every finding depends on it.'}
          </p>
        </div>
      ))}
      {parameters.length > 0 && (
        <p>
          A table has no ranges or scales, so these are guessed from its values. Put in the real ones if you
          know them.
        </p>
      )}
      {parameters.map((each) => (
        <RangeForm
          key={`${sheet} ${each.name}`}
          preview={each}
          parameter={ranges.get(each.name) ?? each.proposal}
          onChange={(parameter) => declare(each.name, parameter)}
        />
      ))}
      <div className="row dialog-actions">
        <Button className="primary" disabled={waiting > 0 || problem !== undefined} onClick={confirm}>
          Confirm and open
        </Button>
        <Button onClick={() => stopOpening(workspace)}>Cancel</Button>
        <ProblemText problem={problem ? `The table cannot be opened like this: ${problem}.` : objection} />
      </div>
    </div>
  );
}

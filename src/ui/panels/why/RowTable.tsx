import { type ReactNode, useEffect, useState } from 'react';
import { formatCount, formatValue, outcomeText } from '../../../core/format.ts';
import type { Value } from '../../../core/space/parameter.ts';
import { valueIn } from '../../../core/steps/history.ts';
import { PHASES, type Phase, type Scene } from '../../../explain/scene.ts';
import { pointAt } from '../../../workspace/documents.ts';
import { Button } from '../../controls/buttons.tsx';
import { Explained } from '../../controls/Explained.tsx';
import { useDoc, useGesture, usePointer, useWorkspace } from '../../state/hooks.ts';
import type { FormProps } from '../forms/form-panels.tsx';

export interface Row {
  cells: ReactNode[];
  /** Pointing at the row lights this trial. */
  trial?: number;
  className?: string;
}

interface RowTableProps {
  label: string;
  headings: string[];
  count: number;
  /** Asked only for the rows on show. */
  rowAt(index: number): Row;
}

const FIRST_ROWS = 40;

export function RowTable({ label, headings, count, rowAt }: RowTableProps): ReactNode {
  const workspace = useWorkspace();
  const [shown, setShown] = useState(FIRST_ROWS);
  // A row that vanishes under the pointer never hears it leave.
  useEffect(() => () => pointAt(workspace, undefined), []);
  const lit = usePointer((pointer) => pointer.trial);
  // Laying out a long table on every frame would slow a drag, and only its top is in view.
  const rows = Math.min(
    count,
    useGesture(({ moving }) => (moving ? 7 : shown)),
  );
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard has to be able to scroll it
    <section className="row-table scroll" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {[...headings.entries()].map(([column, heading]) => (
              <th key={column} scope="col">
                {heading}
              </th>
            ))}
          </tr>
        </thead>
        <tbody onPointerLeave={() => pointAt(workspace, undefined)}>
          {[...Array(rows).keys()].map((index) => {
            const { cells, trial, className = '' } = rowAt(index);
            return (
              <tr
                key={index}
                className={trial !== undefined && trial === lit ? `${className} lit` : className}
                onPointerMove={() => pointAt(workspace, trial)}
              >
                {[...cells.entries()].map(([column, cell]) => (
                  <td key={column}>{cell}</td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
      {count > rows && (
        <Button className="small quiet" onClick={() => setShown(shown * 4)}>
          Show more ({formatCount(count - rows)} left)
        </Button>
      )}
    </section>
  );
}

/** The sentences above a table. */
export function WhyText({ text }: { text: string }): ReactNode {
  return (
    <p className="why-text">
      <Explained text={text} />
    </p>
  );
}

/** The text of the chosen move, or in Explore all four in brief for a reader who has chosen none. */
export function MovesText({ textOf }: { textOf(move: Phase): string }): ReactNode {
  const chosen = useDoc(
    ({ viewState }) => viewState.phase ?? (viewState.view === 'explore' ? undefined : 'split'),
  );
  if (chosen) return <WhyText text={textOf(chosen)} />;
  // During start-up, and where no candidate is left, the last two moves say the same.
  const [first, ...others] = new Set(PHASES.map((move) => textOf(move)));
  return (
    <ol className="outline">
      <li>
        <Explained text={first} />
      </li>
      {others.map((text) => (
        <li key={text}>{text}</li>
      ))}
    </ol>
  );
}

/** A table of candidates has a column for each parameter, if there are no more than this. */
export const MOST_COLUMNS = 3;

export const valueCell = (value: Value | undefined): string =>
  value === undefined ? '–' : formatValue(value);

/** A trial's value of the parameter that is drawn. */
export const drawnValue = ({ study, scene }: FormProps<Scene>, trial: number): string =>
  valueCell(valueIn(study.trials[trial], scene.axis.name, study.defaults));

/** A trial's result as the decision knew it. */
export const knownOutcome = ({ study, scene }: FormProps<Scene>, trial: number): string =>
  scene.roles[trial] === 'running' ? 'running' : outcomeText(study.trials[trial]);

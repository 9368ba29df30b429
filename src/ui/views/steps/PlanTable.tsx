import { Fragment, type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { formatCount, formatNumber } from '../../../core/format.ts';
import { parameterNames, type Step } from '../../../core/study/study.ts';
import { ENDING_WORDS, type StepResult } from '../../../experiment/step-results.ts';
import { Button } from '../../controls/buttons.tsx';
import { Select } from '../../controls/choices.tsx';
import { Note } from '../../controls/Explained.tsx';
import { InTurns } from '../../controls/Lazy.tsx';
import { useExperiment } from '../../state/hooks.ts';
import type { OpenStep } from './StepList.tsx';
import { type Cell, type Row, tableRows } from './table-rows.ts';

/** What the browser lays out quickly: the steps and cells of a page, and the cells that appear in one frame. */
const MOST = { steps: 25, cells: 1000, newCells: 250 };

/** As long as `colsample_bylevel`. */
const MOST_UNBROKEN = 17;

/** Lets a long name break after its underscores and dots, and nowhere else. */
function Breakable({ name }: { name: string }): ReactNode {
  if (name.length <= MOST_UNBROKEN) return name;
  return [...name.matchAll(/[^_.]*[_.]?/g)].map((part) => (
    <Fragment key={part.index}>
      {part[0]}
      <wbr />
    </Fragment>
  ));
}

function ParameterCell({ name, role, value, detail }: Cell & { name: string }): ReactNode {
  return (
    <td className={role} data-label={name}>
      {role === 'absent' && <span title="This step has no value for it">–</span>}
      {role === 'tuned' &&
        (value === undefined ? (
          <b>tune</b>
        ) : (
          <b>
            <span className="visually-hidden">tuned to </span>
            {value}
          </b>
        ))}
      {role === 'held' && (value ?? 'hold')} <small>{detail}</small>
    </td>
  );
}

function Gain({ result: { gain, best }, largest }: { result: StepResult; largest: number }): ReactNode {
  if (gain === undefined) return best && <small>first result</small>;
  if (gain === 0) return <small>no gain</small>;
  return (
    <>
      {formatNumber(gain, 3)}
      <span className="gain-bar" style={{ width: `${100 * Math.min(gain / largest, 1)}%` }} />
    </>
  );
}

function TrialCount({ row: { planned, result }, step }: { row: Row; step: Step }): ReactNode {
  const most = Number.isFinite(planned) ? formatCount(planned) : 'no limit';
  if (!result) return most;
  const others = (['pruned', 'failed'] as const).flatMap((state) => {
    const count = result.trials.filter((trial) => trial.state === state).length;
    return count > 0 ? [`${count} ${state}`] : [];
  });
  const run = result.trials.filter(({ state }) => step.ended || state !== 'running');
  return (
    <>
      {formatCount(run.length)}
      {!step.ended && Number.isFinite(planned) && ` of ${most}`} <small>{others.join(', ')}</small>
    </>
  );
}

/** Steps down, parameters across: what each step tunes and holds and, once it has run, what came of it. */
export function PlanTable({ open, onOpen }: OpenStep): ReactNode {
  const experiment = useDeferredValue(useExperiment());
  const { steps } = experiment;
  const names = parameterNames(experiment);
  const perPage = Math.min(MOST.steps, Math.floor(MOST.cells / names.length));
  const [page, setPage] = useState(0);
  const from = page < steps.length ? page - (page % perPage) : 0;
  const rows = useMemo(() => tableRows(experiment, from, from + perPage), [experiment, from, perPage]);
  const begun = experiment.trials.length > 0;
  const largest = Math.max(...rows.map(({ result }) => result?.gain ?? 0).filter(Number.isFinite));
  const pages = Array.from({ length: Math.ceil(steps.length / perPage) }, (_, index) => ({
    value: index * perPage,
    label: `${index * perPage + 1} to ${Math.min((index + 1) * perPage, steps.length)}`,
  }));
  return (
    <>
      {pages.length > 1 && (
        <Select label="Steps shown" value={from} options={pages} onChange={(first) => setPage(first)} />
      )}
      <div className="scroll plan-table">
        <table aria-label="Steps and parameters">
          <thead>
            <tr>
              <th scope="col">Step</th>
              {begun &&
                ['Best', 'Gain'].map((heading) => (
                  <th key={heading} scope="col">
                    {heading}
                  </th>
                ))}
              {names.map((name) => (
                <th key={name} scope="col" className="name" data-long={name.length > MOST_UNBROKEN}>
                  <Breakable name={name} />
                </th>
              ))}
              <th scope="col">Trials</th>
              {begun && <th scope="col">Ended by</th>}
            </tr>
          </thead>
          <tbody>
            <InTurns atOnce={Math.ceil(MOST.newCells / names.length)}>
              {rows.map((row) => {
                const { index, cells, result } = row;
                const step = steps[index];
                return (
                  <tr key={index} className={result?.gain === 0 ? 'no-gain' : undefined}>
                    <th scope="row">
                      <Button
                        className="quiet small"
                        aria-current={open === index}
                        onClick={() => onOpen(index)}
                      >
                        <span className="step-number">{index + 1}</span>{' '}
                        <span className="step-name">
                          <Breakable name={step.name ?? ''} />
                        </span>
                      </Button>
                    </th>
                    {begun && (
                      <>
                        <td className="step-best" data-label="Best">
                          {result?.best?.values && formatNumber(result.best.values[0])}
                        </td>
                        <td data-label="Gain">{result && <Gain result={result} largest={largest} />}</td>
                      </>
                    )}
                    {cells.map((cell, column) => (
                      <ParameterCell key={names[column]} name={names[column]} {...cell} />
                    ))}
                    <td data-label="Trials">
                      <TrialCount row={row} step={step} />
                    </td>
                    {begun && (
                      <td className="step-ending" data-label="Ended by">
                        {step.ended ? (
                          ENDING_WORDS[step.ended]
                        ) : (
                          <small>{result ? 'not ended' : 'not begun'}</small>
                        )}
                      </td>
                    )}
                  </tr>
                );
              })}
            </InTurns>
          </tbody>
        </table>
      </div>
      <Note
        text={
          begun
            ? 'Shaded: tuned, with the step’s best value and its range. Paler where that did not beat the best so far. The rest were held.'
            : 'A step tunes its shaded parameters. It holds the others at the best trial before it, or at their defaults until they are tuned.'
        }
      />
    </>
  );
}

import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { plainRole } from '../../../analysis/roles.ts';
import { counted, formatNumber, formatValue, outcomeText, trialName } from '../../../core/format.ts';
import { latestDeclarations, withinAll } from '../../../core/steps/holding.ts';
import { parameterNames, type Study } from '../../../core/study/study.ts';
import { bestTrial, type Trial } from '../../../core/study/trial.ts';
import { historyFigure } from '../../../drawing/figures/trials/history.ts';
import { MOST_DOTS } from '../../../drawing/figures/trials/scatter.ts';
import { inLittle } from '../../../drawing/plot/figure.ts';
import { stepAt } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { cursorOf, selectTrial } from '../../../workspace/documents.ts';
import { Button } from '../../controls/buttons.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { Plot, usePalette } from '../../plot/Plot.tsx';
import { useViewed, useWorkspace } from '../../state/hooks.ts';
import { useDecision, useSidePause } from '../decision-context.tsx';
import './progress.css';

function TrialLink({ trial }: { trial: Trial }): ReactNode {
  const workspace = useWorkspace();
  return (
    <Button className="link" onClick={() => selectTrial(workspace, trial.number)}>
      {trialName(trial)}
    </Button>
  );
}

function Failures({ trials }: { trials: Trial[] }): ReactNode {
  const failed = trials.filter(({ state }) => state === 'failed');
  const last = failed.at(-1);
  if (!last) return null;
  const isAll = failed.length === trials.length;
  return (
    <p className={isAll ? 'failures problem' : 'failures note'}>
      {isAll && failed.length > 1 && 'All '}
      {counted(failed.length, 'trial')} failed, the latest (<TrialLink trial={last} />) with:{' '}
      {last.error ?? 'no reason recorded'}
    </p>
  );
}

function BestSummary({ study, cursor }: { study: Study; cursor: number }): ReactNode {
  const trials = study.trials.slice(0, cursor + 1);
  const ranges = [...latestDeclarations(study.steps, stepAt(study, cursor))];
  const inRange = (trial: Trial): boolean => withinAll(trial, ranges);
  const best = bestTrial(trials, study.directions);
  const bestInRange =
    best && !inRange(best) ? bestTrial(trials.filter(inRange), study.directions) : undefined;
  const [first = 0, ...others] = best?.values ?? [];
  return (
    <>
      {best ? (
        <>
          <p className="standing">
            <strong className="result">{formatNumber(first)}</strong>{' '}
            <span className="note">
              {others.length > 0 && `with ${others.map((value) => formatNumber(value)).join(', ')} `}
              in <TrialLink trial={best} />
            </span>
          </p>
          <p className="best-params note">
            {parameterNames(study)
              .filter((name) => Object.hasOwn(best.params, name))
              .map((name) => (
                <span key={name}>
                  {name} <b>{formatValue(best.params[name], 3)}</b>{' '}
                </span>
              ))}
          </p>
        </>
      ) : (
        <p className="note">
          {trials.length > 0 ? 'No trial has a usable result yet.' : 'Nothing has run yet.'}
        </p>
      )}
      {bestInRange && (
        <p className="note">
          Within the current ranges: <strong>{outcomeText(bestInRange)}</strong> in{' '}
          <TrialLink trial={bestInRange} />.
        </p>
      )}
      <Failures trials={trials} />
    </>
  );
}

function History({ study, cursor }: { study?: Experiment; cursor: number }): ReactNode {
  const palette = usePalette();
  // Dragging a wall changes the study on every frame, but nothing that this plot shows.
  const [trials, direction, name] = [study?.trials, study?.directions[0], study?.names?.[0]];
  const figure = useMemo(() => {
    if (!trials || !direction) return undefined;
    const set = {
      study: { trials, directions: [direction], names: name ? [name] : undefined },
      trials: trials.slice(0, cursor + 1),
      roleOf: plainRole,
      spanned: trials,
    };
    return inLittle(historyFigure(set, palette, { count: set.trials.length, mostDots: MOST_DOTS.side }));
  }, [trials, direction, name, cursor, palette]);
  return <Plot name="best" figure={figure} />;
}

/** Without `plotted` it is just a line or two. */
export function BestPanel({ plotted = true }: { plotted?: boolean }): ReactNode {
  // Deferred, so that in a large study this figure and the main one are not made in one task.
  const study = useDeferredValue(useDecision().data?.experiment);
  // Not the decision's, so that this plot is drawn while the worker is still explaining.
  const selected = useViewed(cursorOf, !useSidePause());
  const cursor = Math.min(useDeferredValue(selected), study?.trials.length ?? 0);
  const summary = useMemo(() => study && <BestSummary study={study} cursor={cursor} />, [study, cursor]);
  const feasible = study?.trials.at(-1)?.constraints || study?.constraints.length ? ' feasible' : '';
  const by = study && study.directions.length > 1 ? `, by ${study.names?.[0] ?? 'the first objective'}` : '';
  return (
    <Panel className={plotted ? 'best-panel' : 'best-panel best-brief'} title={`Best${feasible} so far${by}`}>
      {summary}
      {plotted && <History study={study} cursor={cursor} />}
    </Panel>
  );
}

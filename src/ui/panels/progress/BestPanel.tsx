import { type ReactNode, useDeferredValue, useMemo } from 'react';
import { plainRole } from '../../../analysis/roles.ts';
import { counted, formatParams, outcomeText } from '../../../core/format.ts';
import { latestDeclarations, withinAll } from '../../../core/steps/holding.ts';
import type { Study } from '../../../core/study/study.ts';
import { bestTrial, type Trial } from '../../../core/study/trial.ts';
import { historyFigure } from '../../../drawing/figures/trials/history.ts';
import { MOST_DOTS } from '../../../drawing/figures/trials/scatter.ts';
import { stepAt } from '../../../experiment/edits.ts';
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
      trial {trial.number}
    </Button>
  );
}

function BestSummary({ study, cursor, step }: { study: Study; cursor: number; step: number }): ReactNode {
  const trials = study.trials.slice(0, cursor + 1);
  const ranges = [...latestDeclarations(study.steps, step)];
  const inRange = (trial: Trial): boolean => withinAll(trial, ranges);
  const best = bestTrial(trials, study.directions);
  const bestInRange =
    best && !inRange(best) ? bestTrial(trials.filter(inRange), study.directions) : undefined;
  const failed = trials.filter(({ state }) => state === 'failed');
  const lastFailed = failed.at(-1);
  return (
    <div className="note">
      {best ? (
        <p className="standing">
          <strong>{outcomeText(best)}</strong> in <TrialLink trial={best} />: {formatParams(best.params, 3)}
        </p>
      ) : (
        <p>{trials.length > 0 ? 'No trial is complete and feasible yet.' : 'Nothing has run yet.'}</p>
      )}
      {bestInRange && (
        <p>
          Within the current ranges: <strong>{outcomeText(bestInRange)}</strong> in{' '}
          <TrialLink trial={bestInRange} />.
        </p>
      )}
      {lastFailed && (
        <p>
          {counted(failed.length, 'trial')} failed, the latest (<TrialLink trial={lastFailed} />) with:{' '}
          {lastFailed.error ?? 'no reason recorded'}
        </p>
      )}
    </div>
  );
}

export function BestPanel(): ReactNode {
  // Deferred, so that in a large study this figure and the main one are not made in one task.
  const study = useDeferredValue(useDecision().data?.experiment);
  // Not the decision's, so that this plot is drawn while the worker is still explaining.
  const selected = useViewed(cursorOf, !useSidePause());
  const cursor = Math.min(useDeferredValue(selected), study?.trials.length ?? 0);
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
    return historyFigure(set, palette, { count: set.trials.length, mostDots: MOST_DOTS.side });
  }, [trials, direction, name, cursor, palette]);
  const summary = useMemo(
    () => study && <BestSummary study={study} cursor={cursor} step={stepAt(study, cursor)} />,
    [study, cursor],
  );
  const feasible = study?.trials.at(-1)?.constraints || study?.constraints.length ? ' feasible' : '';
  return (
    <Panel
      className="best-panel"
      title={`Best${feasible} so far${study && study.directions.length > 1 ? `, by ${name ?? 'the first objective'}` : ''}`}
    >
      <Plot name="best" figure={figure} />
      {summary}
    </Panel>
  );
}

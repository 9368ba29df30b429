import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { valueAt } from '../../../../analysis/statistics.ts';
import { counted, formatNumber, outcomeText } from '../../../../core/format.ts';
import { clamp } from '../../../../core/maths.ts';
import { bestTrial } from '../../../../core/study/trial.ts';
import { trialsLeft } from '../../../../experiment/edits.ts';
import { huntedRange } from '../../../../lessons/facts/hunt.ts';
import { huntFacts } from '../../../../lessons/facts/picture-facts.ts';
import { HUNT_MARGIN, huntFigure } from '../../../../lessons/figures/hunt.ts';
import { Button } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { note, useNotes } from '../notes.ts';
import type { GameProps } from '../use-progress.ts';

const NO_CLICKS: number[] = [];
const NOTCHES = 100;

/** The learner searches a hidden curve, with as many trials as the experiment has. */
export function HuntPanel({ stage, position, report }: GameProps): ReactNode {
  const workspace = useWorkspace();
  const { clicks = NO_CLICKS } = useNotes(position);
  const [notch, setNotch] = useState(NOTCHES / 2);
  const palette = usePalette();
  const { experiment } = stage;
  const [name, range] = huntedRange(experiment);
  const left = trialsLeft(experiment) - clicks.length;
  const aim = valueAt(range, notch / NOTCHES);

  const { data, error, stale } = useLatest(
    useCallback(
      () => workspace.workers.lessons.call((api) => api.huntOf(stage, clicks, left <= 0)),
      [stage, clicks, left],
    ),
  );
  useEffect(() => data && report(huntFacts(data, experiment.directions)), [data, experiment, report]);
  const figure = useMemo(() => data && huntFigure(stage, data, aim, palette), [stage, data, aim, palette]);

  const tryAt = (x: number): void => {
    if (left > 0) note(workspace, position, { clicks: [...clicks, clamp(x, range.low, range.high)] });
  };
  const [latest, best] = [data?.yours.at(-1), data && bestTrial(data.yours, experiment.directions)];
  return (
    <Panel
      className="hunt-panel"
      title={left > 0 ? 'A hidden curve' : 'The curve, and where the others looked'}
      actions={
        <p className="note" role="status">
          {latest && best && `Latest ${outcomeText(latest)}, best ${outcomeText(best)}. `}
          <strong>{counted(left, 'trial')} left</strong>
        </p>
      }
    >
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        <Plot name="hunt" figure={figure} main onClickAt={left > 0 ? ({ x }) => tryAt(x) : undefined} />
      </div>
      <input
        type="range"
        className="hunt-aim"
        style={{ marginLeft: HUNT_MARGIN.l - 8, marginRight: HUNT_MARGIN.r - 8 }}
        aria-label={`The ${name} to try`}
        aria-valuetext={formatNumber(aim, 3)}
        max={NOTCHES}
        value={notch}
        onChange={({ target }) => setNotch(target.valueAsNumber)}
        onKeyDown={({ key, repeat }) => key === 'Enter' && !repeat && tryAt(aim)}
      />
      <Button className="hunt-try" aria-disabled={left <= 0} onClick={() => tryAt(aim)}>
        Try {name} = {formatNumber(aim, 3)}
      </Button>
    </Panel>
  );
}

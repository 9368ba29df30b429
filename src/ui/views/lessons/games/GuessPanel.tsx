import { type ReactNode, useMemo } from 'react';
import { coordinate } from '../../../../analysis/axis.ts';
import { shareOf } from '../../../../analysis/statistics.ts';
import { formatNumber, formatValue } from '../../../../core/format.ts';
import { withRanges } from '../../../../drawing/plot/ranges.ts';
import { MARGIN } from '../../../../explain/figure-parts.ts';
import { letteredCandidates } from '../../../../lessons/facts/run-facts.ts';
import { guessFigure } from '../../../../lessons/figures/guess.ts';
import { Button } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { type Shown, useDecision } from '../../../panels/decision-context.tsx';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import type { Answer } from '../../../state/use-latest.ts';
import { note, useNotes } from '../notes.ts';
import type { StageProps } from '../use-progress.ts';

interface BoardProps {
  decision: Answer<Shown>;
  guess?: string;
  onGuess(letter: string): void;
}

/** The learner picks among a decision's real candidates, and then sees their scores. */
export function GuessBoard({ decision: { data, error, stale }, guess, onGuess }: BoardProps): ReactNode {
  const palette = usePalette();
  const revealed = guess !== undefined;
  const figure = useMemo(
    () => data && withRanges(guessFigure(data.experiment, data.scene, revealed, palette)),
    [data, revealed, palette],
  );
  const candidates = data ? letteredCandidates(data.scene) : [];
  return (
    <Panel className="guess-panel" title="Which candidate wins?">
      <ProblemText problem={error} />
      <div className="plot-holder" aria-busy={stale}>
        {/* Picking a trial would move to its decision, and so change the question. */}
        <Plot name="guess" figure={figure} main onPick={() => undefined}>
          {data && !revealed && (
            <div className="guess-columns" style={{ left: MARGIN.l, right: MARGIN.r, bottom: MARGIN.b }}>
              {candidates.map(({ letter, value }) => (
                <Button
                  key={letter}
                  tabIndex={-1}
                  aria-label={`Pick ${letter} in the plot`}
                  style={{
                    left: `${100 * shareOf(data.scene.axis, coordinate(data.scene.axis, value) ?? 0)}%`,
                  }}
                  onPointerDown={(event) => event.stopPropagation()}
                  onClick={() => onGuess(letter)}
                />
              ))}
            </div>
          )}
        </Plot>
      </div>
      <div className="guess-options">
        {candidates.map(({ letter, value, below, above, won }) => (
          <Button
            key={letter}
            aria-pressed={letter === guess}
            data-won={revealed && won}
            onClick={() => revealed || onGuess(letter)}
          >
            <strong>
              {letter} {revealed && won && '★ wins'}{' '}
              {letter === guess && <span className="note">your pick</span>}
            </strong>{' '}
            <span className="note">
              {revealed
                ? `${formatNumber(below, 2)} / ${formatNumber(above, 2)} ≈ ${formatNumber(below / above, 2)}`
                : `${data?.scene.axis.name} = ${formatValue(value, 3)}`}
            </span>
          </Button>
        ))}
      </div>
    </Panel>
  );
}

export function GuessPanel({ position }: StageProps): ReactNode {
  const workspace = useWorkspace();
  const { guess } = useNotes(position);
  return (
    <GuessBoard
      decision={useDecision()}
      guess={guess}
      onGuess={(letter) => note(workspace, position, { guess: letter })}
    />
  );
}

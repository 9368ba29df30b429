import { ArrowRight } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useMemo, useState } from 'react';
import { plainRole } from '../../../../analysis/roles.ts';
import { formatNumber, rangeText } from '../../../../core/format.ts';
import { evidenceFigure, sliceFigure } from '../../../../drawing/figures/trials/slice.ts';
import { letteredCandidates } from '../../../../lessons/facts/run-facts.ts';
import { FAULT_OPTIONS, type FaultRound } from '../../../../lessons/practice/fault.ts';
import type { Round } from '../../../../lessons/practice/rounds.ts';
import { randomId } from '../../../../workspace/doc.ts';
import { openDoc, putDoc } from '../../../../workspace/documents.ts';
import { Button } from '../../../controls/buttons.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { Legend, Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import { useLatest } from '../../../state/use-latest.ts';
import { GuessBoard } from '../games/GuessPanel.tsx';
import { AllLessons } from '../guide/Heading.tsx';
import { openStage } from '../navigation.ts';
import type { LessonPosition } from '../notes.ts';
import { DRILLS, putScores, type Score, scoresOf, scoreText, useScores } from './scores.ts';

/** The trials along each parameter. Once the answer is in, the faulty one shows its finding's evidence. */
function FaultBoard({ round, answered }: { round: FaultRound; answered: boolean }): ReactNode {
  const palette = usePalette();
  const slices = useMemo(() => {
    const { experiment: study, finding } = round;
    // Each on its declared scale, or the plot would fix a missing log scale by itself.
    const set = { study, trials: study.trials, roleOf: plainRole, logParameters: false };
    return Object.entries(study.steps[0].space).map(([name, range]) => {
      const isFaulty = answered && finding?.parameter === name;
      const figure = isFaulty ? evidenceFigure(study, finding, palette) : sliceFigure(set, name, palette);
      return { name, range, figure, isFaulty };
    });
  }, [round, answered, palette]);
  return slices.map(({ name, range, figure, isFaulty }) => (
    <Panel key={name} className="picture-panel" title={`${name} in ${rangeText(range)}`}>
      <Plot name={`slice-${name}`} figure={figure} onPick={() => undefined} />
      {isFaulty ? <p className="note">{figure.caption}</p> : <Legend entries={figure.legend} />}
    </Panel>
  ));
}

const ASKS = {
  pick: 'TPE has drawn four candidates from the blue curve. Compare blue with orange at each letter, and pick the one that it will run.',
  fault:
    'This study tuned a and b, and lower is better. Each plot shows every trial along one of them, between its bounds. At most one thing is wrong.',
};

function reasonOf(round: Round, guess: string): string {
  if (round.kind === 'fault')
    return (
      round.finding?.message ?? 'Both parameters matter, and the best trials lie well inside both ranges.'
    );
  const ratios = letteredCandidates(round.scene)
    .filter(({ letter }) => letter === guess || letter === round.answer)
    .map(({ letter, below, above }) => `${formatNumber(below / above, 2)} at ${letter}`);
  return `The candidate with the highest l / g wins. That ratio is ${ratios.join(', and ')}.`;
}

export default function PracticeView({ position }: { position: LessonPosition }): ReactNode {
  const workspace = useWorkspace();
  const { kind, title } = DRILLS.at(position.stage) ?? DRILLS[0];
  const [fresh] = useState((): Score => ({ key: randomId(), right: 0, rounds: 0, streak: 0 }));
  const score = useScores((scores) => scores[kind]) ?? fresh;
  const { key, answer, right, rounds, streak } = score;
  const put = (change: Partial<Score>): void =>
    putScores(workspace, { ...scoresOf(workspace).getState(), [kind]: { ...score, ...change } });

  const { data, error, stale } = useLatest(
    useCallback(
      async () => ({
        key,
        round: await workspace.workers.lessons.call<Round>((api) => api.roundOf(kind, key)),
      }),
      [kind, key],
    ),
  );
  const round = data?.key === key ? data.round : undefined;
  // So that the other views show this round's study.
  useEffect(
    () => round && putDoc(workspace, { ...openDoc(workspace.doc.getState()), experiment: round.experiment }),
    [round],
  );

  const give = (given: string): void => {
    if (!round || answer !== undefined) return;
    const isRight = given === round.answer;
    put({
      answer: given,
      rounds: rounds + 1,
      right: right + Number(isRight),
      streak: isRight ? streak + 1 : 0,
    });
  };
  const answered = round && answer !== undefined;
  return (
    <div className="lesson practice" aria-busy={stale}>
      <div className="guide">
        <header className="lesson-heading">
          <div className="row">
            <AllLessons />
            {rounds > 0 && (
              <Button
                className="small quiet"
                onClick={() => put({ ...fresh, key: randomId(), answer: undefined })}
              >
                Reset the score
              </Button>
            )}
          </div>
          <h2 className="headline">Practice</h2>
          <nav className="lesson-parts" aria-label="Kinds of round">
            {DRILLS.map((drill, stage) => (
              <Button
                key={drill.kind}
                className="small quiet"
                aria-current={drill.title === title ? 'step' : undefined}
                onClick={() => drill.title === title || openStage(workspace, { ...position, stage })}
              >
                {drill.title}
              </Button>
            ))}
          </nav>
        </header>
        <div className="guide-text">
          <section className="lesson-opening" aria-label="Practice">
            <p className="practice-score">
              Score: {scoreText(score) || 'no rounds yet'}
              {streak > 1 && `, ${streak} in a row`}
            </p>
            <p>{ASKS[kind]}</p>
            <ProblemText problem={error} />
          </section>
          <section className="practice-answer" aria-label="Answer">
            {kind === 'fault' &&
              FAULT_OPTIONS.map((option) => (
                <Button
                  key={option}
                  className="lesson-option"
                  disabled={!round}
                  aria-pressed={option === answer}
                  data-right={answered && option === round.answer}
                  onClick={() => give(option)}
                >
                  {option}
                </Button>
              ))}
            <p role="status">
              {answered && (
                <>
                  <strong>
                    {answer === round.answer ? 'Right.' : `Not quite. The answer is “${round.answer}”.`}
                  </strong>{' '}
                  {reasonOf(round, answer)}
                </>
              )}
            </p>
          </section>
        </div>
        <footer className="lesson-onward">
          <Button
            className={answered ? 'primary' : 'quiet'}
            onClick={() => put({ key: randomId(), answer: undefined })}
          >
            {answered ? 'Next round' : 'Skip'} <ArrowRight size={14} />
          </Button>
        </footer>
      </div>
      <div className="lesson-panels">
        <div className="lesson-pictures">
          {round?.kind === 'pick' && (
            <GuessBoard decision={{ data: round, stale }} guess={answer} onGuess={give} />
          )}
          {round?.kind === 'fault' && <FaultBoard round={round} answered={answer !== undefined} />}
        </div>
      </div>
    </div>
  );
}

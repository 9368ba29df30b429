import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { type Race, raceOfPlans } from '../../../../analysis/race/race.ts';
import { finalsFigure } from '../../../../drawing/figures/race/finals.ts';
import { raceFacts } from '../../../../lessons/facts/picture-facts.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Dialog } from '../../../controls/Dialog.tsx';
import { ProblemText } from '../../../controls/Field.tsx';
import { Panel } from '../../../controls/Panel.tsx';
import { EmbeddedRace } from '../../../panels/race/EmbeddedRace.tsx';
import { pickRun } from '../../../panels/race/RacePlots.tsx';
import { tryRace, useRace } from '../../../panels/race/session.ts';
import { Plot, usePalette } from '../../../plot/Plot.tsx';
import { useWorkspace } from '../../../state/hooks.ts';
import type { GameProps } from '../use-progress.ts';

/** It counts wins as a lesson's text does. The Race view's counts, which go pair by pair, are one click away. */
function WatchedRace({ race, report }: Pick<GameProps, 'report'> & { race: Race }): ReactNode {
  const workspace = useWorkspace();
  const palette = usePalette();
  const { status, runs, progress, error } = useRace(race, true);
  const [whole, showWhole] = useState(false);
  const done = status === 'done';
  const seeds = runs[0].length;
  const facts = useMemo(() => (runs[0].length > 0 ? raceFacts(race, runs) : undefined), [race, runs]);
  const figure = useMemo(() => facts && finalsFigure({ race, runs }, palette), [facts, race, runs, palette]);
  useEffect(() => {
    if (done && facts) report(facts);
  }, [done, facts, report]);
  const wins = race.lanes.map(({ name }) => Number(facts?.get(`wins:${name}`) ?? 0));
  const tied = seeds - wins.reduce((sum, count) => sum + count);
  return (
    <Panel
      className="lesson-race"
      title={done ? `Who was best, on ${seeds} seeds` : `Who was best, on ${seeds} of ${race.seeds} seeds`}
      actions={
        <Button className="small quiet" disabled={!done} onClick={() => showWhole(true)}>
          The whole race
        </Button>
      }
    >
      <ProblemText problem={error} />
      <dl className="lesson-wins" aria-busy={!done && !error}>
        {race.lanes.map(({ name }, lane) => (
          <div key={name}>
            <dt className="note">{name}</dt>
            <dd className="result">{wins[lane]}</dd>
          </div>
        ))}
        {tied > 0 && (
          <div>
            <dt className="note">A tie</dt>
            <dd className="result">{tied}</dd>
          </div>
        )}
      </dl>
      {!done && <progress aria-label="Progress of the race" value={progress} />}
      {figure && <Plot name="race-finals" figure={figure} onPick={pickRun(workspace, { race, runs })} />}
      <p className="note caption">Each point is the best value of one run. Click it to replay that run.</p>
      {whole && (
        <Dialog title="The whole race" wide onClose={() => showWhole(false)}>
          <EmbeddedRace race={race} />
        </Dialog>
      )}
    </Panel>
  );
}

/** The stage's variants, raced. It is shown once the learner asks: until then it would give the answer away. */
export function RacePanel({ stage, report }: GameProps): ReactNode {
  const race = useMemo(() => tryRace(() => raceOfPlans(stage.variants, stage.seeds, stage.epochs)), [stage]);
  return typeof race === 'string' ? (
    <ProblemText problem={race} />
  ) : (
    <WatchedRace race={race} report={report} />
  );
}

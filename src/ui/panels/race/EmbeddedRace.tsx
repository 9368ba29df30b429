import { Play, Square } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { budgetText, type Race } from '../../../analysis/race/race.ts';
import { type Summary, summarise } from '../../../analysis/race/summary.ts';
import { type Duel, intervalText } from '../../../analysis/race/verdict.ts';
import { roughTime } from '../../../core/cost/allowance.ts';
import { counted } from '../../../core/format.ts';
import { isSame } from '../../../experiment/compare.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { Button } from '../../controls/buttons.tsx';
import { ProblemText } from '../../controls/Field.tsx';
import InOptuna from '../InOptuna.tsx';
import { RacePlots } from './RacePlots.tsx';
import { type Racing, useRace } from './session.ts';
import '../view-layout.css';
import './race.css';

function IntervalBar({ duel }: { duel: Duel }): ReactNode {
  const [low, high] = duel.interval;
  const games = duel.wins + duel.losses;
  return (
    <span className="interval" data-clear={duel.winner !== undefined} aria-hidden="true">
      <span className="interval-span" style={{ left: `${100 * low}%`, width: `${100 * (high - low)}%` }} />
      {games > 0 && <span className="interval-point" style={{ left: `${(100 * duel.wins) / games}%` }} />}
    </span>
  );
}

interface DuelTableProps {
  duels: Duel[];
  names: string[];
  /** False while seeds are still coming in: calling a result the moment it looks clear would inflate luck. */
  final: boolean;
}

function DuelTable({ duels, names, final }: DuelTableProps): ReactNode {
  return (
    <table className="duels">
      <thead>
        <tr>
          <th scope="col">Seed by seed</th>
          <th scope="col">Won–lost</th>
          <th scope="col">Chance to win (line: 50%)</th>
        </tr>
      </thead>
      <tbody>
        {duels.map((duel) => (
          <tr key={`${duel.first} ${duel.second}`}>
            <th scope="row">
              {names[duel.first]} <span className="note">against</span> {names[duel.second]}
            </th>
            <td>
              {duel.wins}–{duel.losses} {duel.ties > 0 && <span className="note">({duel.ties} tied)</span>}
            </td>
            <td>
              <div className="duel-chance">
                <IntervalBar duel={final ? duel : { ...duel, winner: undefined }} />
                <span>
                  {intervalText(duel)}
                  {final && (duel.winner === undefined ? ', not clear' : <strong>, clear</strong>)}
                </span>
              </div>
            </td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}

const RACING = { headline: 'Racing…', detail: 'The verdict comes when the race ends.' };

const UNFINISHED = {
  headline: 'No verdict yet',
  detail:
    'A race that is called while it looks clear often rewards luck, so the verdict waits for the last seed.',
};

function readyText(seconds: number | undefined): typeof RACING {
  const time = seconds === undefined ? 'may take a while' : `takes about ${roughTime(seconds)} of computing`;
  return {
    headline: 'Ready to race',
    detail: `This one ${time}. Results appear seed by seed, and you can stop at any time.`,
  };
}

function Controls({ racing: { session, status, runs, progress, error } }: { racing: Racing }): ReactNode {
  const { race } = session;
  const size = `${counted(race.lanes.length, 'entrant')} × ${counted(race.seeds, 'seed')} × ${budgetText(race)}`;
  if (status === 'done') return <p className="note">{size}</p>;
  if (status === 'recalling') return null;
  const running = status === 'running';
  return (
    <>
      <div className="race-controls">
        <Button className="primary" onClick={() => (running ? session.stop() : void session.start())}>
          {running ? <Square size={12} fill="currentColor" /> : <Play size={14} fill="currentColor" />}
          {running ? 'Stop' : progress > 0 ? 'Resume' : 'Start the race'}
        </Button>
        <progress aria-label="Progress of the race" value={progress} />
      </div>
      <p className="note">
        {runs[0].length} of {counted(race.seeds, 'seed')} done · {size}
      </p>
      <ProblemText problem={error} />
    </>
  );
}

function Duels({ summary, names, final }: { summary: Summary; names: string[]; final: boolean }): ReactNode {
  const { duels, order } = summary.judgement;
  if (duels.length === 0) return null;
  const others = duels.filter(({ first }) => first !== order[0]);
  return (
    <div>
      <DuelTable duels={duels.filter(({ first }) => first === order[0])} names={names} final={final} />
      <details>
        <summary>
          {others.length > 0 ? 'The other pairs, and how this is judged' : 'How this is judged'}
        </summary>
        <div className="stack">
          {others.length > 0 && <DuelTable duels={others} names={names} final={final} />}
          <p className="note">
            On each seed, the better final value wins and ties are set aside. A difference is clear when the
            interval leaves out 50% (an exact sign test). The intervals widen with the number of pairs, so
            that all hold together with 95% confidence. They say how often an entrant wins; the plots say by
            how much.
          </p>
        </div>
      </details>
    </div>
  );
}

/** The winner's line for Optuna, if one sampler and pruner with the whole history is all that it is. */
function WinnerInOptuna({ steps: [first, ...rest] }: Experiment): ReactNode {
  const isPlain = [first, ...rest].every(
    ({ sampler, pruner, history, widen }) =>
      isSame([sampler, pruner], [first.sampler, first.pruner]) && history === 'all' && !widen,
  );
  return isPlain && <InOptuna sampler={first.sampler} pruner={first.pruner} />;
}

function VerdictPanel({ racing, summary }: { racing: Racing; summary?: Summary }): ReactNode {
  const { status, session } = racing;
  const running = status === 'running';
  const verdict = status === 'done' ? summary?.verdict : undefined;
  const { headline, detail } =
    verdict ?? (running ? RACING : summary ? UNFINISHED : readyText(session.secondsLeft()));
  return (
    <section className="panel verdict" aria-label="Verdict" aria-busy={running || status === 'recalling'}>
      <div role="status">
        <h2 className={verdict?.winner === undefined ? 'headline' : 'result'}>{headline}</h2>
        <p>{detail}</p>
      </div>
      <Controls racing={racing} />
      {summary?.trials && (
        <p className="note">
          The median run has this many trials:{' '}
          {session.race.lanes.map(({ name }, lane) => `${summary.trials?.[lane]} for ${name}`).join('; ')}.
        </p>
      )}
      {summary?.notes.map((note) => (
        <p key={note} className="callout">
          {note}
        </p>
      ))}
    </section>
  );
}

interface EmbeddedRaceProps {
  race: Race;
  /** The user has asked for this race, so it starts even if it is slow. */
  asked?: boolean;
  /** It is there to choose a sampler, so the verdict says how to use the winner. */
  advises?: boolean;
}

/** Runs a race and shows its results, in the Race view or anywhere else. It fits the width it is given. */
export function EmbeddedRace({ race, asked, advises }: EmbeddedRaceProps): ReactNode {
  const racing = useRace(race, asked);
  const { runs, session } = racing;
  const { lanes } = session.race;
  const summary = useMemo(
    () => (runs[0].length > 0 ? summarise(session.race, runs) : undefined),
    [session.race, runs],
  );
  const final = racing.status === 'done';
  const winner = advises && final ? summary?.verdict.winner : undefined;
  return (
    <div className="results race-results">
      <VerdictPanel racing={racing} summary={summary} />
      {summary && <RacePlots race={session.race} runs={runs} />}
      {summary && (
        <div className="race-details">
          <Duels summary={summary} names={lanes.map(({ name }) => name)} final={final} />
          {winner !== undefined && <WinnerInOptuna {...lanes[winner].experiment} />}
        </div>
      )}
    </div>
  );
}

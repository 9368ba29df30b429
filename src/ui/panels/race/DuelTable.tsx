import type { ReactNode } from 'react';
import type { Duel } from '../../../analysis/race/verdict.ts';
import { intervalText } from '../../../analysis/race/verdict.ts';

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

export function DuelTable({ duels, names, final }: DuelTableProps): ReactNode {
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

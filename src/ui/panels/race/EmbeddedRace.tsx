import type { ReactNode } from 'react';
import type { Race } from '../../../analysis/race/race.ts';
import { RacePlots } from './RacePlots.tsx';
import { useRace } from './session.ts';
import { VerdictPanel } from './VerdictPanel.tsx';
import './race.css';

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
  return (
    <div className="race-results">
      <VerdictPanel racing={racing} advises={advises} />
      {racing.runs[0].length > 0 && <RacePlots race={racing.session.race} runs={racing.runs} />}
    </div>
  );
}

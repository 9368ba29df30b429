import { type ReactNode, useEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import { type Race, raceOfPlans } from '../../../../analysis/race/race.ts';
import { messageOf } from '../../../../core/errors.ts';
import { raceFacts } from '../../../../lessons/facts/picture-facts.ts';
import { ProblemText } from '../../../controls/Field.tsx';
import { EmbeddedRace } from '../../../panels/race/EmbeddedRace.tsx';
import { RaceSession } from '../../../panels/race/session.ts';
import { useWorkspace } from '../../../state/hooks.ts';
import { useNotes } from '../notes.ts';
import type { GameProps } from '../use-progress.ts';

function WatchedRace({ race, report }: Pick<GameProps, 'report'> & { race: Race }): ReactNode {
  const workspace = useWorkspace();
  const { status, runs } = useStore(useMemo(() => RaceSession.of(workspace, race), [race]).store);
  useEffect(() => {
    if (status === 'done') report(raceFacts(race, runs));
  }, [status, race, runs, report]);
  return <EmbeddedRace race={race} asked />;
}

/** The stage's variants, raced once the learner asks: until then the result would give the answer away. */
export function RacePanel({ stage, position, report }: GameProps): ReactNode {
  const { raced } = useNotes(position);
  const race = useMemo(() => {
    try {
      return raceOfPlans(stage.variants, stage.seeds);
    } catch (error) {
      return messageOf(error);
    }
  }, [stage]);
  if (!raced) return null;
  return typeof race === 'string' ? (
    <ProblemText problem={race} />
  ) : (
    <WatchedRace race={race} report={report} />
  );
}

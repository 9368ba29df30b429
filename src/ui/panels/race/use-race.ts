import { useEffect, useMemo } from 'react';
import { useStore } from 'zustand';
import type { Race } from '../../../analysis/race/race.ts';
import { useWorkspace } from '../../state/hooks.ts';
import { RaceSession, type RaceState } from './session.ts';

export interface Racing extends RaceState {
  session: RaceSession;
}

/** Runs the race while it is in view: at once if it is cheap or `asked` for, and otherwise on `session.start()`. */
export function useRace(race: Race, asked = false): Racing {
  const workspace = useWorkspace();
  const session = useMemo(() => RaceSession.of(workspace, race), [race]);
  useEffect(() => {
    void session.enter(asked);
    return () => session.leave();
  }, [session, asked]);
  return { ...useStore(session.store), session };
}

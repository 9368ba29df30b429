import { X } from 'lucide-react';
import { type ReactNode, useMemo, useRef, useState } from 'react';
import { trialBudget } from '../../../analysis/race/budgets.ts';
import { jointPlan } from '../../../analysis/race/entrants.ts';
import { type Race, raceOfPlans } from '../../../analysis/race/race.ts';
import { counted } from '../../../core/format.ts';
import { withoutTrials } from '../../../core/study/study.ts';
import { isSame, keepingUnchanged } from '../../../experiment/compare.ts';
import { isCheap } from '../../../experiment/cost.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { stillNeeded } from '../../../experiment/readiness.ts';
import { notify } from '../../../workspace/notices.ts';
import { IconButton } from '../../controls/buttons.tsx';
import { EmbeddedRace } from '../../panels/race/EmbeddedRace.tsx';
import { tryRace } from '../../panels/race/session.ts';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';

const MANY_SEEDS = 30;
/** The fewest on which winning every time is more than luck. */
const FEW_SEEDS = 6;

export interface ComparisonState {
  race?: Race;
  asked: boolean;
  start(): void;
  close(): void;
}

function jointRace(experiment: Experiment): Race {
  const trials = trialBudget(experiment);
  const lanes = [
    { name: 'Step by step', experiment },
    { name: 'All at once', experiment: jointPlan(experiment, trials) },
  ];
  return raceOfPlans(lanes, isCheap(experiment, trials) ? MANY_SEEDS : FEW_SEEDS);
}

const tryJointRace = (experiment: Experiment): Race | string =>
  stillNeeded(experiment) ?? tryRace(() => jointRace(experiment));

/** The comparison follows the plan. A slow one starts only for the plan that the user asked about. */
export function useComparison(): ComparisonState {
  const workspace = useWorkspace();
  const [shown, setShown] = useViewState('joint');
  const last = useRef<Experiment>(undefined);
  const plan = useDoc(({ experiment }) => {
    last.current = shown ? keepingUnchanged(last.current, withoutTrials(experiment)) : undefined;
    return last.current;
  });
  const race = useMemo(() => plan && tryJointRace(plan), [plan]);
  const [asked, setAsked] = useState<Experiment>();
  const start = (): void => {
    const now = withoutTrials(workspace.doc.getState().experiment);
    const tried = tryJointRace(now);
    if (typeof tried === 'string')
      notify(workspace, `These cannot be compared: ${tried}.`, { tone: 'warning' });
    else setShown(true);
    setAsked(now);
  };
  return {
    race: typeof race === 'string' ? undefined : race,
    asked: isSame(asked, plan),
    start,
    close: () => setShown(undefined),
  };
}

export function Comparison({ race, asked, close }: ComparisonState): ReactNode {
  if (!race) return null;
  const [joint] = race.lanes[1].experiment.steps;
  return (
    <section className="stack comparison" aria-label="Comparison with joint tuning">
      <header className="row">
        <p>
          <b>Step by step, or all at once?</b> The plan races one TPE step that tunes{' '}
          {counted(Object.keys(joint.space).length, 'parameter')} together, on the same budget of{' '}
          {counted(joint.trials ?? 0, 'trial')}.
        </p>
        <IconButton icon={X} label="Close the comparison" onClick={close} />
      </header>
      <EmbeddedRace race={race} asked={asked} />
    </section>
  );
}

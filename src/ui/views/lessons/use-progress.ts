import { useCallback, useEffect, useMemo, useState } from 'react';
import { useShallow } from 'zustand/react/shallow';
import { isSame } from '../../../experiment/compare.ts';
import { trialsLeft } from '../../../experiment/edits.ts';
import { type Facts, holds } from '../../../lessons/facts/facts.ts';
import { isComparison, type Lesson, type Stage } from '../../../lessons/lesson.ts';
import { type Setting, screenFacts, viewOf } from '../../../lessons/work.ts';
import { useDoc, useExperiment, useRunning, useWorkspace } from '../../state/hooks.ts';
import { useLatest } from '../../state/use-latest.ts';
import { type LessonPosition, note, notesOf, useNotes } from './notes.ts';

export interface StageProps {
  stage: Stage;
  position: LessonPosition;
}

export interface LessonProps {
  lesson: Lesson;
  position: LessonPosition;
}

export interface GameProps extends StageProps {
  /** Hands up the facts that only this panel knows. */
  report(facts: Facts): void;
  /** It is the main picture, and not one of those beside it. */
  main: boolean;
}

export interface Progress {
  facts: Facts;
  busy: boolean;
  /** Why the task is not done yet, where the lesson says. */
  hint?: string;
  /** The plots are no longer those that the explanation describes. */
  movedOn: boolean;
  error?: string;
}

export function useSetting(): Setting {
  const experiment = useExperiment();
  const view = useDoc(useShallow(({ viewState }) => viewOf(viewState)));
  const variant = useDoc(({ viewState }) => viewState.lesson?.variant);
  return useMemo(() => ({ experiment, view, variant }), [experiment, view, variant]);
}

/** An explanation follows the plots while its check holds, but another plot or a further step is another story. */
function isSameStory(stage: Stage, then: Setting | undefined, now: Setting): boolean {
  if (!then || isComparison(stage)) return true;
  const subject = ({ variant, view }: Setting): unknown => [variant, view.parameter, view.map];
  return isSame(subject(then), subject(now)) && then.experiment.steps.length >= now.experiment.steps.length;
}

/** Works out the stage's facts, and notes when its check holds. `reported` are those of its games and race. */
export function useProgress({ stage, position }: StageProps, reported: Facts): Progress {
  const workspace = useWorkspace();
  const setting = useSetting();
  const opening = useDoc((doc) => doc.opening);
  const running = useRunning();
  const { tallies, guess, revealed } = useNotes(position);
  const [standing, setStanding] = useState<Pick<Progress, 'hint' | 'movedOn'>>({ movedOn: false });

  const ask = useCallback(
    () => workspace.workers.lessons.about(setting.experiment, (api) => api.facts(stage, setting.view)),
    [stage, setting],
  );
  const { data, error, stale } = useLatest(running ? undefined : ask);
  const busy = running || stale;
  const isCurrent = !busy && !error;
  const facts = useMemo(
    (): Facts =>
      new Map([...(data ?? []), ...reported, ...screenFacts(setting.view, { tallies, guess, revealed })]),
    [data, reported, setting, tallies, guess, revealed],
  );

  useEffect(() => {
    // React may run this after the part has been started again, and its notes cleared.
    if (!isCurrent || workspace.doc.getState().opening !== opening) return;
    const { variant = 0, experiment } = setting;
    if (stage.controls.includes('variants') && !tallies?.[variant] && trialsLeft(experiment) === 0)
      return note(workspace, position, { tallies: { ...tallies, [variant]: [...facts] } });
    const { setting: then, outcome } = notesOf(workspace, position);
    const unmet = stage.check.filter((condition) => !holds(condition, facts));
    const follows = unmet.length === 0 && isSameStory(stage, then, setting);
    // After a reload, a panel's own facts may still be on their way.
    if (follows)
      note(workspace, position, {
        outcome: [...new Map([...(outcome ?? []), ...facts])],
        setting,
        finished: true,
      });
    setStanding({
      hint: unmet.length === 1 && !outcome ? unmet[0].hint : undefined,
      movedOn: !follows && then !== undefined && !isSame(then, setting),
    });
  }, [isCurrent, opening, stage, position, setting, facts, tallies]);

  return { facts, busy, error, ...standing };
}

/** A teacher's lesson may have set it something long. */
export function useWorkerWhileShown(): void {
  const workspace = useWorkspace();
  useEffect(() => () => workspace.workers.lessons.kill(), []);
}

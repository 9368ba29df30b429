import { type ReactNode, useEffect, useMemo, useState } from 'react';
import { useStore } from 'zustand';
import { messageOf } from '../../../core/errors.ts';
import { listed, rangeText, toJson } from '../../../core/format.ts';
import { type Parameter, sameRange } from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { asRun, changesAhead, type RangeChange } from '../../../experiment/changes-ahead.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { edit } from '../../../workspace/edit.ts';
import type { Kernel } from '../../../workspace/following.ts';
import { Button } from '../../controls/buttons.tsx';
import { useExperiment, useWorkspace } from '../../state/hooks.ts';

const MOST_NAMED = 3;

const isSame = (a: Parameter | undefined, b: Parameter | undefined): boolean =>
  a && b ? sameRange(a, b) : a === b;

function described(changes: RangeChange[]): string {
  const named = changes.slice(0, MOST_NAMED).map(({ name, after }) => `${name} in ${rangeText(after)}`);
  return listed(changes.length > MOST_NAMED ? [...named, `${changes.length - MOST_NAMED} more`] : named);
}

function requestFor(changes: RangeChange[]): string {
  const byName = (side: 'before' | 'after'): object =>
    Object.fromEntries(changes.map((change) => [change.name, change[side]]));
  return toJson({ ranges: byName('after'), seen: byName('before') });
}

/**
 * `unsent` is what the user has changed and the kernel does not know, and `recorded` what it knows and no trial has
 * had yet. The study may widen by itself meanwhile, which is no change of the user's.
 */
function useMoves(study: Experiment) {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const latest = useMemo(() => latestDeclarations(study.steps, study.steps.length), [study.steps]);
  const hasOwnStep = experiment.steps.length > study.steps.length;
  const [seen, setSeen] = useState(latest);
  if (!hasOwnStep && seen !== latest) setSeen(latest);

  const [sent, setSent] = useState<RangeChange[]>([]);
  const recorded = sent.filter(
    ({ name, before, after }) => isSame(latest.get(name), before) && !isSame(before, after),
  );
  const withChanges = (ranges: typeof seen, changes: RangeChange[]): typeof seen =>
    new Map([...ranges, ...changes.map(({ name, after }) => [name, after] as const)]);
  const known = withChanges(seen, hasOwnStep ? sent : recorded);
  const unsent = [...withChanges(latest, hasOwnStep ? changesAhead(experiment).ranges : [])]
    .map(([name, after]): RangeChange => ({ name, before: known.get(name), after }))
    .filter(({ name, before, after }) => (before || !latest.has(name)) && !isSame(before, after));

  // The study's own new step now stands for the one that the user planned.
  const hasArrived = sent.length > 0 && recorded.length + unsent.length === 0;
  useEffect(() => {
    if (!hasArrived) return;
    if (hasOwnStep) edit(workspace, asRun, { name: 'going on with the study’s own ranges' });
    setSent([]);
  }, [hasArrived, hasOwnStep]);

  const noteSent = (changes: RangeChange[]): void =>
    setSent((earlier) => [
      ...earlier.filter(({ name }) => !changes.some((change) => change.name === name)),
      ...changes.map((change) => ({ ...change, before: latest.get(change.name) })),
    ]);
  return { unsent, recorded, noteSent };
}

/** Takes a range that was changed in a notebook's widget to the study's next trial. */
export function MoveRanges({ kernel, study }: { kernel: Kernel; study: Experiment }): ReactNode {
  const isFlexible = useStore(useWorkspace().following, (status) => status.isFlexible);
  const { unsent, recorded, noteSent } = useMoves(study);
  const [isWaiting, setWaiting] = useState(false);
  const [refusal, setRefusal] = useState<{ request: string; text: string }>();
  const request = requestFor(unsent);
  const send = async (): Promise<void> => {
    setWaiting(true);
    const text = await kernel.move(request).catch(messageOf);
    setWaiting(false);
    if (text) setRefusal({ request, text });
    else noteSent(unsent);
  };

  if (isWaiting)
    return (
      <p role="status">Waiting for the kernel, which may take the move only when the running cell ends.</p>
    );
  if (unsent.length === 0)
    return recorded.length > 0 && <p role="status">The next trial will search {described(recorded)}.</p>;
  if (isFlexible === undefined)
    return <p>This is a preview. To move a range from here, give show the study object.</p>;
  if (!isFlexible) {
    return (
      <p>
        This is a preview. For trials to follow it: <code>study.optimize(pp.flexible(objective))</code>
      </p>
    );
  }
  return (
    <>
      {refusal?.request === request && <p role="alert">{refusal.text}</p>}
      <Button className="small primary" onClick={send}>
        Search {described(unsent)} from the next trial
      </Button>
    </>
  );
}

import { ChevronDown } from 'lucide-react';
import { memo, type ReactNode, useRef } from 'react';
import { formatCount } from '../../../core/format.ts';
import { perObject } from '../../../core/records.ts';
import type { Side } from '../../../core/space/parameter.ts';
import type { Trial } from '../../../core/study/trial.ts';
import { sceneHeadline } from '../../../explain/figure-parts.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { historySentence } from '../../../explain/words.ts';
import { setViewState } from '../../../workspace/documents.ts';
import { Segmented } from '../../controls/choices.tsx';
import { Actions, Popover } from '../../controls/Popover.tsx';
import { saveItems } from '../../plot/Plot.tsx';
import { useDoc, useViewState, useWorkspace } from '../../state/hooks.ts';
import { useLayout } from '../../state/use-layout.ts';
import { Moves } from '../build-up/BuildUp.tsx';
import { useLiveDecision } from '../decision-context.tsx';
import { panelsOf } from '../forms/form-panels.tsx';
import './parameter.css';

/** For a screen reader, which does not see the trials turn hollow as a wall passes them. */
function Counts({ scene }: { scene: DecisionScene }): ReactNode {
  const setAside = scene.excluded.filter(({ reason }) => reason.status === 'out-of-range').length;
  const others = scene.roles.length - scene.used - setAside;
  return (
    <p className="counts visually-hidden" aria-live="polite">
      {formatCount(scene.used)} used, {formatCount(scene.outOfRange)}
      {setAside === 0 && scene.outOfRange > 0 && ' of them'} out of range
      {others > 0 && `, ${formatCount(others)} left out`}
    </p>
  );
}

const SUBJECTS = [
  { value: 'sampler', label: 'Sampler' },
  { value: 'pruner', label: 'Pruner' },
] as const;

const hasReports = perObject((trials: Trial[]) => trials.some(({ intermediate }) => intermediate));

/** Whether there are learning curves for the stage to explain. */
export const useHasCurves = (): boolean => useDoc(({ experiment }) => hasReports(experiment.trials));

/** A trial has two decisions behind it: what to try, and how long to train it. */
const SubjectChoice = memo(function SubjectChoice(): ReactNode {
  const workspace = useWorkspace();
  const [pruning] = useViewState('pruning');
  const isExplore = useDoc(({ viewState }) => viewState.view === 'explore');
  if (!useHasCurves() || !isExplore) return null;
  return (
    <Segmented
      label="What to explain"
      value={pruning ? 'pruner' : 'sampler'}
      options={SUBJECTS}
      onChange={(subject) =>
        setViewState(workspace, { pruning: subject === 'pruner' || undefined, phase: undefined })
      }
    />
  );
});

interface StageProps {
  className: string;
  /** What the picture is, in words alone. */
  label: string;
  /** The line under the headline, which says the same and may choose what is drawn. */
  subtitle: ReactNode;
  /** The picture's rarer controls and its caption, which are one click away. */
  view: ReactNode;
  /** The main plot, which gets all the room that is left. */
  children: ReactNode;
}

/** A main picture, between its headline and one row of tools. It fills any cell. */
export function StageFrame({
  className,
  label,
  headline,
  subtitle,
  tools,
  view,
  children,
}: StageProps & { headline: string; tools: ReactNode }): ReactNode {
  const stage = useRef<HTMLElement>(null);
  // Beside the picture, the popover leaves it in view.
  const isWide = useLayout() === 'wide';
  const face = (
    <>
      View <ChevronDown size={14} />
    </>
  );
  return (
    <section ref={stage} className={`stage ${className}`} aria-label={label}>
      <h2 className="headline">{headline}</h2>
      <div className="stage-subtitle">
        {subtitle}
        <SubjectChoice />
      </div>
      {children}
      <div className="plot-tools">
        {tools}
        <Popover className="quiet stage-view" face={face} label="View" side={isWide ? 'right' : 'top'}>
          {view}
          <Actions items={saveItems(() => stage.current?.querySelector('[data-plot]'))} />
        </Popover>
      </div>
    </section>
  );
}

/** The main picture of the selected decision. `pressed` is a wall that the best trials press against. */
export function Stage({ pressed, view, children, ...frame }: StageProps & { pressed?: Side }): ReactNode {
  const { data } = useLiveDecision();
  // A lesson leads through the moves itself.
  const offersMoves = useDoc(({ viewState }) => viewState.view === 'explore');
  return (
    <StageFrame
      {...frame}
      headline={data ? sceneHeadline(data.figures, data.experiment, data.scene, pressed) : 'Working it out…'}
      tools={data && offersMoves && <Moves moves={panelsOf(data.scene).moves} asks />}
      view={
        <>
          {view}
          {data && <p className="note">{historySentence(data.scene)}</p>}
        </>
      }
    >
      {children}
      {data && <Counts scene={data.scene} />}
    </StageFrame>
  );
}

import { ChevronDown } from 'lucide-react';
import { type ReactNode, useRef } from 'react';
import { formatCount } from '../../../core/format.ts';
import type { Side } from '../../../core/space/parameter.ts';
import { sceneHeadline } from '../../../explain/figures.ts';
import type { DecisionScene } from '../../../explain/forms.ts';
import { historySentence } from '../../../explain/words.ts';
import { Actions, Popover } from '../../controls/Popover.tsx';
import { saveItems } from '../../plot/Plot.tsx';
import { useDoc } from '../../state/hooks.ts';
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

interface StageProps {
  className: string;
  /** What the picture is, in words alone. */
  label: string;
  /** The line under the headline, which says the same and may choose what is drawn. */
  subtitle: ReactNode;
  /** A wall that the best trials press against. */
  pressed?: Side;
  /** The picture's rarer controls and its caption, which are one click away. */
  view: ReactNode;
  /** The main plot, which gets all the room that is left. */
  children: ReactNode;
}

/** The main picture of the selected decision, between its headline and one row of tools. It fills any cell. */
export function Stage({ className, label, subtitle, pressed, view, children }: StageProps): ReactNode {
  const { data } = useLiveDecision();
  const stage = useRef<HTMLElement>(null);
  // A lesson leads through the moves itself.
  const offersMoves = useDoc(({ viewState }) => viewState.view === 'explore');
  // Beside the picture, the popover leaves it in view.
  const isWide = useLayout() === 'wide';
  const headline = data ? sceneHeadline(data.experiment, data.scene, pressed) : 'Working it out…';
  const face = (
    <>
      View <ChevronDown size={14} />
    </>
  );
  return (
    <section ref={stage} className={`stage ${className}`} aria-label={label}>
      <h2 className="headline">{headline}</h2>
      <div className="stage-subtitle">{subtitle}</div>
      {children}
      <div className="plot-tools">
        {data && offersMoves && <Moves moves={panelsOf(data.scene).moves} asks />}
        <Popover className="quiet stage-view" face={face} label="View" side={isWide ? 'right' : 'top'}>
          {view}
          {data && <p className="note">{historySentence(data.scene)}</p>}
          <Actions items={saveItems(() => stage.current?.querySelector('[data-plot]'))} />
        </Popover>
      </div>
      {data && <Counts scene={data.scene} />}
    </section>
  );
}

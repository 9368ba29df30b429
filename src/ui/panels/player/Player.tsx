import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Ellipsis, Pause, Play } from 'lucide-react';
import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { listed, runName } from '../../../core/format.ts';
import { own } from '../../../core/records.ts';
import { reachesBeyond } from '../../../core/space/parameter.ts';
import { firstTrialOf, type Study } from '../../../core/study/study.ts';
import { stepAt, trialsIn } from '../../../experiment/edits.ts';
import { cursorOf, selectTrial, viewStateAfter } from '../../../workspace/documents.ts';
import { IconButton } from '../../controls/buttons.tsx';
import { Select } from '../../controls/choices.tsx';
import { IconPopover } from '../../controls/Popover.tsx';
import { beginGesture } from '../../state/gesture.ts';
import { useDoc, useExperiment, useGesture, useWorkspace } from '../../state/hooks.ts';
import './player.css';

const SPEEDS = [1, 4, 15].map((value) => ({ value, label: `${value}/s` }));

/** A narrower band has room for its number only. */
const NAMED_PERCENT = 10;

/** A step without a name of its own is called by what began it. */
function bandName({ steps }: Study, index: number): string {
  const { name, space } = steps[index];
  const widened = Object.keys(space).filter((key) => {
    const before = own(steps[index - 1]?.space ?? {}, key);
    return before && reachesBeyond(space[key], before);
  });
  return name || (widened.length > 0 ? `${listed(widened, 2)} widened` : `step ${index + 1}`);
}

function StepBands({ current }: { current: number }): ReactNode {
  const experiment = useExperiment();
  const total = Math.max(1, experiment.trials.length);
  return (
    <div className="step-bands" aria-hidden="true">
      {[...experiment.steps.keys()].map((index) => {
        const [left, width] = [firstTrialOf(experiment.trials, index), trialsIn(experiment, index)].map(
          (count) => (100 * count) / total,
        );
        return (
          width > 0 && (
            <span
              key={index}
              className={index === current ? 'current' : undefined}
              style={{ left: `${left}%`, width: `${width}%` }}
            >
              {experiment.steps.length > 1 &&
                (width < NAMED_PERCENT ? index + 1 : bandName(experiment, index))}
            </span>
          )
        );
      })}
    </div>
  );
}

export function Player(): ReactNode {
  const workspace = useWorkspace();
  const [scrubbed, setScrubbed] = useState<number>();
  const cursor = useDoc((state) => scrubbed ?? cursorOf(state));
  const count = useDoc(({ experiment }) => experiment.trials.length);
  const step = useDoc(({ experiment }) => stepAt(experiment, cursor));
  const [playing, setPlaying] = useState(false);
  const [speed, setSpeed] = useState(4);
  const run = useDoc(({ experiment: { trials } }) => cursor < trials.length && runName(trials[cursor]));
  const atEnd = cursor === count;
  // A gesture starts from the selected trial, so that must hold still.
  const previewing = useGesture(({ preview }) => preview !== undefined);
  if (playing && (atEnd || previewing)) setPlaying(false);
  const scrub = useRef<{ trial?: number; escaped?: boolean }>(undefined);

  useEffect(() => {
    if (!playing) return;
    const timer = setInterval(
      () => selectTrial(workspace, cursorOf(workspace.doc.getState()) + 1),
      1000 / speed,
    );
    return () => clearInterval(timer);
  }, [playing, speed]);

  const goTo = (trial: number): void => {
    setPlaying(false);
    selectTrial(workspace, trial);
  };
  const toggle = (): void => {
    if (atEnd) selectTrial(workspace, 0);
    setPlaying(!playing);
  };
  const press = ({ pointerId, button }: PointerEvent): void => {
    if (button !== 0 || workspace.gesture.getState().moving) return;
    const forget = (): void => {
      scrub.current = undefined;
    };
    scrub.current = {};
    beginGesture(workspace, pointerId, (ending) => {
      if (ending === 'release' && scrub.current?.trial !== undefined)
        selectTrial(workspace, scrub.current.trial);
      setScrubbed(undefined);
      if (ending !== 'escape') return forget();
      // The browser goes on moving the slider until the button is let go.
      scrub.current = { escaped: true };
      addEventListener('pointerup', forget, { once: true });
    });
  };
  const slideTo = (trial: number): void => {
    if (!scrub.current) goTo(trial);
    else if (!scrub.current.escaped) {
      const state = workspace.doc.getState();
      const viewed = { experiment: state.experiment, viewState: { ...state.viewState, trial } };
      workspace.gesture.setState({ preview: { ...viewed, viewState: viewStateAfter(state, viewed) } });
      scrub.current = { trial };
      setScrubbed(trial);
    }
  };
  const position = atEnd ? `Next: trial ${cursor}` : `Trial ${cursor} of ${count}`;

  return (
    <section className="panel player" aria-label="Player">
      <IconButton
        icon={playing ? Pause : Play}
        label={playing ? 'Pause' : 'Play'}
        disabled={count === 0}
        onClick={toggle}
      />
      <div className="timeline">
        <StepBands current={step} />
        <input
          type="range"
          aria-label="Trial"
          aria-valuetext={run ? `${position} (${run})` : position}
          min={0}
          max={count}
          value={cursor}
          onPointerDown={press}
          onChange={({ target }) => slideTo(target.valueAsNumber)}
        />
      </div>
      <p className="player-position">
        <strong>{position}</strong> <span className="visually-hidden">step {step + 1}</span>
        {run && (
          <small title={run}>
            <bdi>{run}</bdi>
          </small>
        )}
      </p>
      <IconPopover icon={Ellipsis} label="Stepping and speed" side="top">
        <div className="row player-buttons">
          <IconButton icon={ChevronFirst} label="First trial" onClick={() => goTo(0)} />
          <IconButton icon={ChevronLeft} label="Previous trial" onClick={() => goTo(cursor - 1)} />
          <IconButton icon={ChevronRight} label="Next trial" onClick={() => goTo(cursor + 1)} />
          <IconButton icon={ChevronLast} label="End of the study" onClick={() => goTo(count)} />
          <Select label="Trials per second" hideLabel value={speed} options={SPEEDS} onChange={setSpeed} />
        </div>
      </IconPopover>
    </section>
  );
}

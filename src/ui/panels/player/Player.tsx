import { ChevronFirst, ChevronLast, ChevronLeft, ChevronRight, Pause, Play } from 'lucide-react';
import { type PointerEvent, type ReactNode, useEffect, useRef, useState } from 'react';
import { firstTrialOf } from '../../../core/study/study.ts';
import { stepAt, trialsIn } from '../../../experiment/edits.ts';
import { cursorOf, selectTrial, viewStateAfter } from '../../../workspace/documents.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { Select } from '../../controls/choices.tsx';
import { beginGesture } from '../../state/gesture.ts';
import { useDoc, useExperiment, useGesture, useWorkspace } from '../../state/hooks.ts';
import './player.css';

const SPEEDS = [1, 4, 15].map((value) => ({ value, label: `${value}/s` }));

/** A narrower band has room for its number only. */
const NAMED_PERCENT = 10;

function StepBands(): ReactNode {
  const experiment = useExperiment();
  const total = Math.max(1, experiment.trials.length);
  return (
    <div className="step-bands" aria-hidden="true">
      {[...experiment.steps.entries()].map(([index, { name }]) => {
        const [left, width] = [firstTrialOf(experiment.trials, index), trialsIn(experiment, index)].map(
          (count) => (100 * count) / total,
        );
        return (
          width > 0 && (
            <span key={index} style={{ left: `${left}%`, width: `${width}%` }}>
              {width < NAMED_PERCENT ? index + 1 : name || `step ${index + 1}`}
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
      <div className="player-buttons">
        <IconButton icon={ChevronFirst} label="First trial" onClick={() => goTo(0)} />
        <IconButton icon={ChevronLeft} label="Previous trial" onClick={() => goTo(cursor - 1)} />
        <Button className="player-play" disabled={count === 0} onClick={toggle}>
          {playing ? <Pause size={14} /> : <Play size={14} />} {playing ? 'Pause' : 'Play'}
        </Button>
        <IconButton icon={ChevronRight} label="Next trial" onClick={() => goTo(cursor + 1)} />
        <IconButton icon={ChevronLast} label="End of the study" onClick={() => goTo(count)} />
        <Select label="Trials per second" hideLabel value={speed} options={SPEEDS} onChange={setSpeed} />
      </div>
      <div className="timeline">
        <StepBands />
        <input
          type="range"
          aria-label="Trial"
          aria-valuetext={position}
          min={0}
          max={count}
          value={cursor}
          onPointerDown={press}
          onChange={({ target }) => slideTo(target.valueAsNumber)}
        />
      </div>
      <p className="player-position">
        <strong>{position}</strong> <span className="note">step {step + 1}</span>
      </p>
    </section>
  );
}

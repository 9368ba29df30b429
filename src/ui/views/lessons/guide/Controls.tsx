import { Check, Play } from 'lucide-react';
import { type ComponentType, type ReactNode, useId } from 'react';
import { isParzen } from '../../../../core/samplers/options.ts';
import { isComparison, panelsOf } from '../../../../lessons/lesson.ts';
import type { ControlName } from '../../../../lessons/schema.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Slider } from '../../../controls/choices.tsx';
import { useStep } from '../../../panels/actions.ts';
import { RunControls } from '../../../panels/setup/RunControls.tsx';
import { LiarToggle } from '../../../panels/setup/SamplerPanel.tsx';
import { useViewState, useWorkspace } from '../../../state/hooks.ts';
import { showVariant } from '../navigation.ts';
import { note, useNotes } from '../notes.ts';
import type { StageProps } from '../use-progress.ts';
import { Words } from './Prose.tsx';

/** The first variant is on show from the start, and each of these puts another beside it. */
function Rivals({ stage, position }: StageProps): ReactNode {
  const workspace = useWorkspace();
  const { tallies } = useNotes(position);
  const isShown = (index: number): boolean =>
    index === 0 || index === position.variant || Boolean(tallies?.[index]);
  const next = stage.variants.findIndex((_, index) => !isShown(index));
  return stage.variants.map(
    ({ name }, index) =>
      index > 0 && (
        <Button
          key={name}
          className={index === next ? 'primary' : undefined}
          aria-disabled={isShown(index)}
          onClick={() => isShown(index) || showVariant(workspace, stage, position, index)}
        >
          {isShown(index) ? <Check size={14} /> : <Play size={14} fill="currentColor" />} {name}
        </Button>
      ),
  );
}

function Variants({ stage, position }: StageProps): ReactNode {
  const workspace = useWorkspace();
  const { tallies } = useNotes(position);
  const group = useId();
  return (
    <div className="lesson-variants" role="radiogroup" aria-label="What to run">
      {stage.variants.map(({ name }, index) => (
        <label key={name} className="lesson-option">
          <input
            type="radio"
            name={group}
            checked={index === (position.variant ?? 0)}
            onChange={() => showVariant(workspace, stage, position, index)}
          />
          <span>{name}</span>{' '}
          {stage.tally && tallies?.[index] && (
            <span className="note">
              <Words text={stage.tally} facts={new Map(tallies[index])} />
            </span>
          )}
        </label>
      ))}
    </div>
  );
}

interface KnobProps {
  field: 'gamma' | 'candidates';
  label: string;
  stops: number[];
}

/** Tries a setting on the selected decision, as "What if…" does. */
function Knob({ field, label, stops }: KnobProps): ReactNode {
  const { sampler } = useStep().step;
  const [preview, setPreview] = useViewState('whatIf');
  if (!isParzen(sampler)) return null;
  const shown = preview && isParzen(preview) ? preview : sampler;
  const tryOut = (value: number): void => setPreview({ ...shown, [field]: value });
  return <Slider label={label} value={shown[field]} stops={stops} onChange={tryOut} />;
}

function Liar(): ReactNode {
  const { sampler } = useStep().step;
  return isParzen(sampler) && <LiarToggle sampler={sampler} />;
}

const CONTROLS: Record<ControlName, ComponentType<StageProps>> = {
  variants: (props) => (isComparison(props.stage) ? <Rivals {...props} /> : <Variants {...props} />),
  run: () => <RunControls />,
  cut: () => (
    <Knob field="gamma" label="Good share γ" stops={[0.1, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5]} />
  ),
  candidates: () => <Knob field="candidates" label="Candidates" stops={[1, 2, 4, 8, 12, 24, 48, 100, 200]} />,
  liar: Liar,
};

export function Controls({ stage, position }: StageProps): ReactNode {
  const workspace = useWorkspace();
  const { raced, revealed = false } = useNotes(position);
  return (
    <div className="lesson-controls">
      {[...new Set(stage.controls)].map((name) => {
        const Control = CONTROLS[name];
        return <Control key={name} stage={stage} position={position} />;
      })}
      {stage.reveal && (
        <Button
          className={revealed ? undefined : 'primary'}
          aria-disabled={revealed}
          onClick={() => note(workspace, position, { revealed: true })}
        >
          {stage.reveal.label}
        </Button>
      )}
      {panelsOf(stage, revealed).includes('race') && (
        <Button
          className={raced ? undefined : 'primary'}
          aria-disabled={raced}
          onClick={() => note(workspace, position, { raced: true })}
        >
          <Play size={14} fill="currentColor" /> Race {stage.seeds} seeds
        </Button>
      )}
    </div>
  );
}

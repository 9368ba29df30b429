import { type ReactNode, useState } from 'react';
import { PRUNERS } from '../../../core/pruners/registry.ts';
import {
  canSearch,
  plannedSize,
  SAMPLER_DEFAULTS,
  type SamplerKind,
  type SamplerOptions,
  traitsOf,
} from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import type { Step } from '../../../core/study/study.ts';
import { USUAL_TRIALS } from '../../../experiment/edits.ts';
import { madeDiscrete } from '../../../experiment/range-edits.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { showObjection } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Checkbox, Select } from '../../controls/choices.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { NumberField } from '../../controls/TextField.tsx';
import { useWorkspace } from '../../state/hooks.ts';
import { PRUNER_OPTIONS, SAMPLER_OPTIONS, SamplerSettings, SettingFields } from './SamplerEditor.tsx';

interface StepProps {
  step: Step;
  /** Only the keys that change. */
  onChange(change: Partial<Step>): Objection;
}

/** Picks the step's sampler. One that needs steps where a range has none is refused, with an offer to add them. */
export function StepSampler({ step, onChange, hideLabel }: StepProps & { hideLabel?: boolean }): ReactNode {
  const workspace = useWorkspace();
  const [wanted, setWanted] = useState<SamplerOptions>();
  const continuousTo = (sampler: SamplerOptions): string[] =>
    Object.keys(step.space).filter((name) => !canSearch(sampler, step.space[name]));
  const continuous = wanted ? continuousTo(wanted) : [];
  const choose = (kind: SamplerKind): Objection => {
    const sampler = SAMPLER_DEFAULTS[kind];
    const needsSteps = continuousTo(sampler).length > 0;
    setWanted(needsSteps ? sampler : undefined);
    if (needsSteps) return undefined;
    const isSized = step.trials !== undefined || plannedSize({ ...step, sampler }) !== undefined;
    const fixed = traitsOf(sampler).plansAhead && { widen: undefined };
    return onChange({ sampler, ...fixed, ...(!isSized && { trials: USUAL_TRIALS }) });
  };
  const addSteps = (): void => {
    const { sampler, space } = madeDiscrete({ ...step, sampler: wanted ?? step.sampler });
    showObjection(workspace, onChange({ sampler, space }));
    setWanted(undefined);
  };
  return (
    <>
      <Select
        label="Sampler"
        hideLabel={hideLabel}
        value={step.sampler.kind}
        options={SAMPLER_OPTIONS}
        onChange={choose}
      />
      {wanted && continuous.length > 0 && (
        <div className="callout stack offer" role="alert">
          <p>
            {SAMPLERS[wanted.kind].name} moves in steps, and {continuous.join(', ')}{' '}
            {continuous.length > 1 ? 'are' : 'is'} continuous.
          </p>
          <div className="row">
            <Button className="small primary" onClick={addSteps}>
              Add steps and switch
            </Button>
            <Button className="small" onClick={() => setWanted(undefined)}>
              Cancel
            </Button>
          </div>
        </div>
      )}
    </>
  );
}

const PRUNER_CHOICES = [{ value: 'none' as const, label: 'Never' }, ...PRUNER_OPTIONS];

/** The rarer settings of a step, for inside a folded `<details>`: sampler options, workers, history, pruner. */
export function StepSettings({ step, onChange }: StepProps): ReactNode {
  const { pruner } = step;
  const definition = pruner && PRUNERS[pruner.kind];
  return (
    <div className="stack">
      <SamplerSettings sampler={step.sampler} onChange={(sampler) => onChange({ sampler })} />
      <NumberField
        label="Parallel workers"
        hint="How many trials run at once"
        value={step.workers}
        onChange={(workers) => onChange({ workers })}
      />
      <Checkbox
        label="Forget the earlier steps' trials"
        checked={step.history === 'step'}
        onChange={(forget) => onChange({ history: forget ? 'step' : 'all' })}
      />
      <Select
        label="Stop poor trials early"
        hint={`${definition?.blurb ?? ''} A pruner needs values on the way: a formula with epochs, or a model.`.trim()}
        value={pruner?.kind ?? 'none'}
        options={PRUNER_CHOICES}
        onChange={(kind) => onChange({ pruner: kind === 'none' ? undefined : PRUNERS[kind].defaults })}
      />
      {pruner && definition && (
        <SettingFields
          definition={definition}
          options={pruner}
          onChange={(changed) => onChange({ pruner: changed })}
        />
      )}
    </div>
  );
}

const WideningNotes = lazy(() => import('./WideningNotes.tsx'));

/** The step's `widen`, and what widening has done. */
export function WidenSwitch({ step, index, onChange }: StepProps & { index: number }): ReactNode {
  if (traitsOf(step.sampler).plansAhead) return null;
  return (
    <>
      <Checkbox
        label="Let the bounds widen themselves"
        hint="When the best trial presses on a bound, the run moves it, up to the parameter’s limit"
        checked={step.widen === true}
        onChange={(on) => onChange({ widen: on || undefined })}
      />
      {(step.widen || step.widened) && <WideningNotes index={index} reason={step.widened} />}
    </>
  );
}

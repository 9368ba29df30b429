import type { ReactNode } from 'react';
import { useShallow } from 'zustand/shallow';
import { plannedTrials } from '../../../core/cost/estimate.ts';
import { counted } from '../../../core/format.ts';
import { without } from '../../../core/records.ts';
import { contains } from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { firstTrialOf, type Step } from '../../../core/study/study.ts';
import { goOnFrom, hasOutsideResults, type StepChange, stepReached } from '../../../experiment/edits.ts';
import { withRange } from '../../../experiment/range-edits.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { InTurns } from '../../controls/Lazy.tsx';
import { NumberField, TextField } from '../../controls/TextField.tsx';
import { ParameterEditor, parentsIn } from '../../panels/editors/ParameterEditor.tsx';
import { StepSampler, StepSettings, WidenSwitch } from '../../panels/editors/StepEditor.tsx';
import { useDoc, useExperiment, useWorkspace } from '../../state/hooks.ts';
import { AddParameter, editPlannedStep } from './AddParameter.tsx';

function RunWarning({ index }: { index: number }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const { trials } = experiment;
  const isOutside = hasOutsideResults(experiment);
  // The user's own trials run again, and an unfinished one has no result to lose.
  const atStake = trials
    .slice(firstTrialOf(trials, index))
    .filter(({ own, state }) => state !== 'running' && (isOutside || !own)).length;
  if (atStake === 0) return null;
  if (isOutside)
    return (
      <p className="callout">This step has run, and its results stay. A change goes on in a new step.</p>
    );
  const goOn = (): void =>
    tryEdit(workspace, (plan) => goOnFrom(plan, index, (same) => same), {
      viewState: { step: stepReached(experiment) + 1 },
    });
  return (
    <div className="callout stack">
      <p>
        This step has run. Changing how it searches sets aside {counted(atStake, 'trial')}, its own and any
        later, as a version in Saved.
      </p>
      <Button className="small" onClick={goOn}>
        Keep the trials: go on in a new step
      </Button>
    </div>
  );
}

export function StepForm({ step, index }: { step: Step; index: number }): ReactNode {
  const workspace = useWorkspace();
  const holdsTuned = useDoc(({ experiment }) =>
    [...latestDeclarations(experiment.steps, index).keys()].some((name) => !Object.hasOwn(step.space, name)),
  );
  const defaultStrays = useDoc(({ experiment: { steps, defaults } }) =>
    [...latestDeclarations(steps, index)].some(
      ([name, range]) =>
        !Object.hasOwn(step.space, name) && Object.hasOwn(defaults, name) && !contains(range, defaults[name]),
    ),
  );
  const parents = useDoc(useShallow(({ experiment }) => parentsIn(experiment, index)));
  const editThis = (how: StepChange): Objection => editPlannedStep(workspace, index, how);
  const change = (changes: Partial<Step>): Objection => editThis((one) => ({ ...one, ...changes }));
  const limit = (key: 'trials' | 'seconds') => ({
    value: step[key],
    onChange: (value: number) => change({ [key]: value }),
    onClear: () => change({ [key]: undefined }),
  });
  const gridPoints = plannedTrials({ ...step, trials: undefined });
  return (
    <div className="stack step-form">
      <TextField
        label="Name"
        placeholder="none"
        value={step.name ?? ''}
        onChange={(name) => change({ name: name.trim() || undefined })}
      />
      <RunWarning index={index} />
      <InTurns>
        {Object.entries(step.space).map(([name, parameter]) => (
          <ParameterEditor
            key={name}
            name={name}
            parameter={parameter}
            parents={parents}
            widens={step.widen}
            onChange={(changed) => editThis((one) => withRange(one, name, changed))}
            actions={[
              {
                label: 'Do not tune in this step',
                run: () => editThis((one) => ({ ...one, space: without(one.space, name) })),
              },
            ]}
          />
        ))}
      </InTurns>
      {Object.keys(step.space).length === 0 && <p className="note">This step tunes nothing yet.</p>}
      <AddParameter index={index} />
      <div className="fields step-limits">
        <StepSampler step={step} onChange={change} />
        <NumberField
          label="Trials"
          placeholder={Number.isFinite(gridPoints) ? `all ${gridPoints}` : 'no limit'}
          {...limit('trials')}
        />
        <NumberField label="Seconds" placeholder="no limit" {...limit('seconds')} />
      </div>
      <WidenSwitch step={step} index={index} onChange={change} />
      {holdsTuned && 'startupTrials' in step.sampler && (
        <p className="note">
          This step learns only from trials that have its held values, so up to {step.sampler.startupTrials}{' '}
          of its first trials are random.
        </p>
      )}
      {(step.hold === 'in-range' || defaultStrays) && (
        <Checkbox
          label="Hold a default that did best, even outside the range tried"
          checked={step.hold === 'best'}
          onChange={(on) => change({ hold: on ? 'best' : 'in-range' })}
        />
      )}
      <details>
        <summary>Pruner, workers and sampler settings</summary>
        <StepSettings step={step} onChange={change} />
      </details>
    </div>
  );
}

import { Settings2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { crowding } from '../../../analysis/crowding.ts';
import { formatPercent, formatValue } from '../../../core/format.ts';
import { own, without } from '../../../core/records.ts';
import { type HillClimbOptions, isClimb } from '../../../core/samplers/hill-climb/definition.ts';
import { climbLattice } from '../../../core/samplers/hill-climb/terrain.ts';
import { isParzen, type ParzenOptions, SAMPLER_DEFAULTS } from '../../../core/samplers/options.ts';
import { SAMPLERS } from '../../../core/samplers/registry.ts';
import { reachesBeyond, type Space } from '../../../core/space/parameter.ts';
import { firstTrialOf, isImported, type Step } from '../../../core/study/study.ts';
import { trialsIn } from '../../../experiment/edits.ts';
import { startOverAt } from '../../../experiment/range-edits.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { tryEdit } from '../../../workspace/edit.ts';
import { Button } from '../../controls/buttons.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { Note } from '../../controls/Explained.tsx';
import { lazy } from '../../controls/Lazy.tsx';
import { IconPopover } from '../../controls/Popover.tsx';
import { ValueField } from '../../controls/TextField.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { afresh, changeStepInView, rerunStep, useStep } from '../actions.ts';
import { useDecision } from '../decision-context.tsx';
import { StepSampler, StepSettings, WidenSwitch } from '../editors/StepEditor.tsx';
import { OwnTrialButton, RunControls, TrialCount, useSteadyTrialCount } from './RunControls.tsx';

const InOptuna = lazy(() => import('../InOptuna.tsx'));

/** While a step that widens a range has yet to run. An imported study is told how to do the same in Optuna. */
function FrontierOffer(): ReactNode {
  const workspace = useWorkspace();
  const { index, step } = useStep();
  const scene = useDecision().data?.scene;
  const unrun = useDoc(({ experiment }) => trialsIn(experiment, index) === 0);
  const widened = Object.entries(scene?.before ?? {}).some(([name, earlier]) => {
    const now = own(step.space, name);
    return now !== undefined && reachesBeyond(now, earlier);
  });
  const offered = unrun && widened && isParzen(step.sampler) && step.sampler.kind !== 'frontier';
  const imported = useDoc(({ experiment }) => isImported(experiment));
  return (
    <>
      {offered && (
        <p className="note">
          TPE is slow to enter new ground.{' '}
          <Button
            className="link"
            onClick={() => changeStepInView(workspace, { sampler: SAMPLER_DEFAULTS.frontier })}
          >
            Use Frontier TPE
          </Button>{' '}
          to look there at once.
        </p>
      )}
      {imported && unrun && <InOptuna folded sampler={offered ? SAMPLER_DEFAULTS.frontier : step.sampler} />}
    </>
  );
}

export function LiarToggle({ sampler }: { sampler: ParzenOptions }): ReactNode {
  const workspace = useWorkspace();
  const { index, step } = useStep();
  const trials = useDoc(({ experiment }) => experiment.trials);
  const gap = crowding(
    trials,
    step.space,
    firstTrialOf(trials, index) + sampler.startupTrials,
    firstTrialOf(trials, index + 1),
  );
  return (
    <div className="callout">
      <Checkbox
        label="Keep workers apart (constant liar)"
        hint="Runs this step again"
        checked={sampler.constantLiar}
        onChange={(constantLiar) => rerunStep(workspace, { ...sampler, constantLiar })}
      />
      {gap !== undefined && (
        <p className="note">
          A trial typically lands <strong>{formatPercent(gap)}</strong> of the range from the nearest running
          one.
        </p>
      )}
    </div>
  );
}

function ClimbStart({ sampler, space }: { sampler: HillClimbOptions; space: Space }): ReactNode {
  const { start = {}, perDecade } = sampler;
  const workspace = useWorkspace();
  return (
    <div className="fields settings">
      {Object.entries(space).map(([name, parameter]) => (
        <ValueField
          key={name}
          label={`start ${name}`}
          placeholder="auto"
          value={own(start, name)}
          parameter={parameter}
          onChange={(value) => {
            const lattice = climbLattice(parameter, perDecade);
            const nearest = value === undefined ? value : lattice?.at(lattice.nearest(value));
            if (nearest !== undefined && nearest !== value)
              return `the climb cannot stand there; the nearest point is ${formatValue(nearest, 15)}`;
            const changed = value === undefined ? without(start, name) : { ...start, [name]: value };
            return rerunStep(workspace, {
              ...sampler,
              start: Object.keys(changed).length > 0 ? changed : undefined,
            });
          }}
        />
      ))}
    </div>
  );
}

function StartOver({ index }: { index: number }): ReactNode {
  const workspace = useWorkspace();
  const begun = useDoc(({ experiment }) => experiment.trials.length > 0);
  const startOver = (): void =>
    tryEdit(workspace, (experiment) => startOverAt(experiment, index), afresh('starting over'));
  return begun && <Button onClick={startOver}>Start over with these ranges</Button>;
}

export function SamplerPanel(): ReactNode {
  const workspace = useWorkspace();
  const { index, step } = useStep();
  const { sampler } = step;
  useSteadyTrialCount();
  const change = (changed: Partial<Step>): Objection => changeStepInView(workspace, changed);
  return (
    <section className="panel sampler-panel" aria-label="Search">
      <div className="sampler-choice">
        <StepSampler step={step} onChange={change} hideLabel />
        <IconPopover icon={Settings2} label="Search settings" side="top">
          <Note text={SAMPLERS[sampler.kind].blurb} />
          <TrialCount />
          {isClimb(sampler) && <ClimbStart sampler={sampler} space={step.space} />}
          <StepSettings step={step} onChange={change} />
          <OwnTrialButton />
          <StartOver index={index} />
        </IconPopover>
      </div>
      <FrontierOffer />
      <WidenSwitch step={step} index={index} onChange={change} />
      {step.workers > 1 && isParzen(sampler) && <LiarToggle sampler={sampler} />}
      <RunControls />
    </section>
  );
}

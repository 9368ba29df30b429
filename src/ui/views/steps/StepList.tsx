import { ArrowDown, ArrowUp, ChevronDown, Ellipsis, Plus } from 'lucide-react';
import { memo, type ReactNode } from 'react';
import { flushSync } from 'react-dom';
import { listed } from '../../../core/format.ts';
import type { Step } from '../../../core/study/study.ts';
import {
  appendStep,
  duplicateStep,
  emptyStep,
  placeOfCopy,
  removeStep,
  swapSteps,
  withPreset,
} from '../../../experiment/plan-edits.ts';
import { LIGHTGBM_PRESET, xgboostPreset } from '../../../experiment/presets.ts';
import { mostLeavesFor } from '../../../objectives/xgboost/datasets.ts';
import { xgboostOf } from '../../../objectives/xgboost/definition.ts';
import { type Change, type EditOptions, tryEdit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button, IconButton } from '../../controls/buttons.tsx';
import { InTurns } from '../../controls/Lazy.tsx';
import { Menu, type MenuItem } from '../../controls/Menu.tsx';
import { Panel } from '../../controls/Panel.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { elementOf } from '../../state/host.ts';
import { StepForm } from './StepForm.tsx';
import { stepSummary } from './words.ts';

export interface OpenStep {
  /** The step whose settings are on show. */
  open: number | undefined;
  /** Null closes it. */
  onOpen(index: number | null): void;
}

interface StepItemProps extends Pick<OpenStep, 'onOpen'> {
  step: Step;
  index: number;
  count: number;
  expanded: boolean;
}

function editAndOpen(workspace: Workspace, change: Change, step: number, options?: EditOptions): void {
  flushSync(() => tryEdit(workspace, change, { ...options, viewState: { step } }));
}

const NAMES_IN_TITLE = 3;

const PRESET: EditOptions = { name: 'the preset', replaces: true };

const StepItem = memo(({ step, index, count, expanded, onOpen }: StepItemProps): ReactNode => {
  const workspace = useWorkspace();
  const label = `step ${index + 1}`;
  const move = (to: number): void => {
    editAndOpen(workspace, (plan) => swapSteps(plan, Math.min(index, to)), to);
    // The buttons stay where they were, so the focus has to follow the step.
    elementOf(workspace)?.querySelectorAll<HTMLElement>('.step-heading > :first-child')[to]?.focus();
  };
  const duplicate = (): void => {
    const copy = placeOfCopy(workspace.doc.getState().experiment, index);
    editAndOpen(workspace, (plan) => duplicateStep(plan, index), copy);
  };
  const items: MenuItem[] = [
    { label: 'Duplicate', run: duplicate },
    {
      label: 'Remove',
      disabled: count === 1,
      run: () => tryEdit(workspace, (plan) => removeStep(plan, index), { name: `removing ${label}` }),
    },
  ];
  return (
    <li className="step" aria-label={`Step ${index + 1}`}>
      <div className="step-heading">
        <Button className="quiet" aria-expanded={expanded} onClick={() => onOpen(expanded ? null : index)}>
          <span className="step-number">{index + 1}</span>
          <span className="step-title">
            <b>{step.name || listed(Object.keys(step.space), NAMES_IN_TITLE) || 'New step'}</b>{' '}
            <small>{stepSummary(step)}</small>
          </span>
        </Button>
        <IconButton
          icon={ArrowUp}
          label={`Move ${label} up`}
          disabled={index === 0}
          onClick={() => move(index - 1)}
        />
        <IconButton
          icon={ArrowDown}
          label={`Move ${label} down`}
          disabled={index === count - 1}
          onClick={() => move(index + 1)}
        />
        <Menu trigger={<IconButton icon={Ellipsis} label={`More for ${label}`} />} items={items} />
      </div>
      {expanded && <StepForm step={step} index={index} />}
    </li>
  );
});

export function StepList({ open, onOpen }: OpenStep): ReactNode {
  const workspace = useWorkspace();
  const steps = useDoc(({ experiment }) => experiment.steps);
  const dataset = useDoc(({ experiment }) => xgboostOf(experiment)?.dataset);
  const byHand = useDoc(({ experiment }) => !experiment.objective);
  const xgboost = xgboostPreset(byHand ? undefined : mostLeavesFor(dataset ?? 'breast-cancer'));
  const append = (step: Step): void =>
    editAndOpen(workspace, (plan) => appendStep(plan, step, xgboost.defaults), steps.length);
  const presets: MenuItem[] = [
    {
      label: 'Use XGBoost’s four steps',
      run: () => editAndOpen(workspace, (plan) => withPreset(plan, xgboost, 'breast-cancer'), 0, PRESET),
    },
    {
      label: 'Use LightGBMTuner’s six steps',
      run: () => editAndOpen(workspace, (plan) => withPreset(plan, LIGHTGBM_PRESET, 'concrete'), 0, PRESET),
    },
    ...xgboost.steps.map((step) => ({ label: `Add XGBoost’s ${step.name} step`, run: () => append(step) })),
  ];
  const presetButton = (
    <Button className="small">
      Presets <ChevronDown size={14} />
    </Button>
  );
  return (
    <Panel title="Steps" actions={<Menu trigger={presetButton} items={presets} />}>
      <ol className="bare-list step-list">
        <InTurns>
          {steps.map((step, index) => (
            <StepItem
              key={index}
              step={step}
              index={index}
              count={steps.length}
              expanded={open === index}
              onOpen={onOpen}
            />
          ))}
        </InTurns>
      </ol>
      <Button onClick={() => append(emptyStep())}>
        <Plus size={14} /> Add a step
      </Button>
    </Panel>
  );
}

import type { ReactNode } from 'react';
import { own } from '../../../core/records.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { changeBudget, changeDefault } from '../../../experiment/plan-edits.ts';
import { edit } from '../../../workspace/edit.ts';
import { InTurns } from '../../controls/InTurns.tsx';
import { NumberField } from '../../controls/NumberField.tsx';
import { ValueField } from '../../controls/ValueField.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';

export function BudgetFields(): ReactNode {
  const workspace = useWorkspace();
  const budget = useDoc(({ experiment }) => experiment.budget);
  const limit = (key: 'trials' | 'seconds') => ({
    placeholder: 'no limit',
    value: budget?.[key],
    onChange: (value: number) => edit(workspace, (plan) => changeBudget(plan, { [key]: value })),
    onClear: () => edit(workspace, (plan) => changeBudget(plan, { [key]: undefined })),
  });
  return (
    <div className="fields">
      <NumberField label="Trials in all" {...limit('trials')} />
      <NumberField label="Seconds in all" {...limit('seconds')} />
    </div>
  );
}

export function DefaultsTable(): ReactNode {
  const workspace = useWorkspace();
  const steps = useDoc(({ experiment }) => experiment.steps);
  const defaults = useDoc(({ experiment }) => experiment.defaults);
  const ranges = latestDeclarations(steps, steps.length);
  return (
    <>
      <p className="note">A parameter has this value until a step tunes it.</p>
      <div className="defaults">
        <InTurns>
          {parameterNames({ steps, defaults }).map((name) => (
            <ValueField
              key={name}
              label={name}
              fullLabel={`${name} default`}
              placeholder="none"
              parameter={ranges.get(name)}
              value={own(defaults, name)}
              onChange={(value) => edit(workspace, (plan) => changeDefault(plan, name, value))}
            />
          ))}
        </InTurns>
      </div>
    </>
  );
}

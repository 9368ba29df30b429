import type { ReactNode } from 'react';
import { own } from '../../../core/records.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { changeBudget, changeDefault } from '../../../experiment/plan-edits.ts';
import { InTurns } from '../../controls/InTurns.tsx';
import { NumberField } from '../../controls/NumberField.tsx';
import { ValueField } from '../../controls/ValueField.tsx';
import { edit } from '../../state/edit.ts';
import { useDoc } from '../../state/store.ts';

export function BudgetFields(): ReactNode {
  const budget = useDoc(({ experiment }) => experiment.budget);
  const limit = (key: 'trials' | 'seconds') => ({
    placeholder: 'no limit',
    value: budget?.[key],
    onChange: (value: number) => edit((plan) => changeBudget(plan, { [key]: value })),
    onClear: () => edit((plan) => changeBudget(plan, { [key]: undefined })),
  });
  return (
    <div className="fields">
      <NumberField label="Trials in all" {...limit('trials')} />
      <NumberField label="Seconds in all" {...limit('seconds')} />
    </div>
  );
}

export function DefaultsTable(): ReactNode {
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
              onChange={(value) => edit((plan) => changeDefault(plan, name, value))}
            />
          ))}
        </InTurns>
      </div>
    </>
  );
}

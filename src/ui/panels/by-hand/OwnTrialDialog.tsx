import { type ReactNode, useState } from 'react';
import { rangeText } from '../../../core/format.ts';

import { parentsFirst } from '../../../core/space/conditions.ts';
import { isActive, type Parameter, type Params, type Value } from '../../../core/space/parameter.ts';
import { latestDeclarations } from '../../../core/steps/holding.ts';
import { parameterNames } from '../../../core/study/study.ts';
import { withOutcome } from '../../../experiment/by-hand.ts';
import { stepAt } from '../../../experiment/edits.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { withOwnTrial, withTrial } from '../../../experiment/own-trials.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { Dialog } from '../../controls/Dialog.tsx';
import { valueFor, valueText } from '../../controls/parse-values.ts';
import { type Read, TypedField, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useDoc, useWorkspace } from '../../state/hooks.ts';
import { runAsShown } from '../actions.ts';
import { ResultFields, readOutcome, resultLabels } from './ResultFields.tsx';

type Declared = [name: string, range: Parameter | undefined][];

/** Every parameter with its range at the next trial, or else a later one; parents first. */
function declaredIn(experiment: Experiment): Declared {
  const { steps, trials } = experiment;
  const ranges = new Map([
    ...latestDeclarations(steps, steps.length),
    ...latestDeclarations(steps, stepAt(experiment, trials.length)),
  ]);
  const conditions = new Map(parameterNames(experiment).map((name) => [name, ranges.get(name)?.when]));
  const order = [...conditions.values()].some(Boolean) ? parentsFirst(conditions) : [...conditions.keys()];
  return order.map((name) => [name, ranges.get(name)]);
}

/** Apart from the result's fields, whatever the parameter is called. */
const fieldOf = (name: string): string => `parameter ${name}`;

function paramsIn(declared: Declared, pick: (name: string, range?: Parameter) => Value | undefined): Params {
  const entries: [string, Value][] = [];
  for (const [name, range] of declared) {
    const value = isActive(range?.when, Object.fromEntries(entries)) ? pick(name, range) : undefined;
    if (value !== undefined) entries.push([name, value]);
  }
  return Object.fromEntries(entries);
}

export default function OwnTrialDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useDoc((state) => state.experiment);
  const [declared] = useState(() => declaredIn(experiment));
  const typed = useTyped(
    Object.entries(experiment.defaults).map(([name, value]) => [fieldOf(name), valueText(value)]),
  );
  const textOf = (field: string): string => typed.texts.get(field)?.trim() ?? '';
  const typedSoFar = paramsIn(declared, (name, range) => {
    const parsed = valueFor(range)(textOf(fieldOf(name)));
    return 'value' in parsed ? parsed.value : undefined;
  });

  const add = async (read: Read): Promise<Objection> => {
    const params = paramsIn(declared, (name, range) => read(fieldOf(name), valueFor(range)));
    if (experiment.objective) return runAsShown(workspace, (study) => withOwnTrial(study, params), 0);
    let added = withOwnTrial(experiment, params);
    if (resultLabels(experiment).some(textOf)) {
      const trial = added.trials[added.trials.length - 1];
      added = withTrial(added, await withOutcome(added, trial, readOutcome(experiment, read)));
    }
    return edit(workspace, () => added, { place: { trial: undefined } });
  };
  return (
    <Dialog title="Add a trial of your own" onClose={onClose}>
      <p className="note">Such as a baseline. The sampler learns from it while it lies within the ranges.</p>
      <TypedForm typed={typed} onSubmit={async () => (await typed.submit(add)) && onClose()}>
        <div className="fields settings">
          {declared
            .filter(([, range]) => isActive(range?.when, typedSoFar))
            .map(([name, range], index) => (
              <TypedField
                key={name}
                field={fieldOf(name)}
                label={name}
                first={index === 0}
                placeholder={range && rangeText(range)}
                suggestions={range?.type === 'categorical' ? range.choices.map(valueText) : undefined}
              />
            ))}
        </div>
        {!experiment.objective && (
          <div className="fields">
            <ResultFields experiment={experiment} placeholder="leave empty to type it later" />
          </div>
        )}
        <div className="row">
          <button type="submit" className="primary">
            {experiment.objective ? 'Add and run it' : 'Add'}
          </button>
        </div>
      </TypedForm>
    </Dialog>
  );
}

import { type ReactNode, useState } from 'react';
import { rangeText } from '../../../core/format.ts';
import { isActive } from '../../../core/space/parameter.ts';
import { withOutcome } from '../../../experiment/by-hand.ts';
import { declaredIn, pickParams, withOwnTrial, withTrial } from '../../../experiment/own-trials.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { edit } from '../../../workspace/edit.ts';
import { Dialog } from '../../controls/Dialog.tsx';
import { valueFor, valueText } from '../../controls/parse.ts';
import { type Read, TypedField, TypedForm, useTyped } from '../../controls/TypedForm.tsx';
import { useExperiment, useWorkspace } from '../../state/hooks.ts';
import { runAsShown } from '../actions.ts';
import { ResultFields, readOutcome, resultLabels } from './ResultFields.tsx';

/** Apart from the result's fields, whatever the parameter is called. */
const fieldOf = (name: string): string => `parameter ${name}`;

export default function OwnTrialDialog({ onClose }: { onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const experiment = useExperiment();
  const [declared] = useState(() => declaredIn(experiment));
  const typed = useTyped(
    Object.entries(experiment.defaults).map(([name, value]) => [fieldOf(name), valueText(value)]),
  );
  const textOf = (field: string): string => typed.texts.get(field)?.trim() ?? '';
  const typedSoFar = pickParams(declared, (name, range) => {
    const parsed = valueFor(range)(textOf(fieldOf(name)));
    return 'value' in parsed ? parsed.value : undefined;
  });

  const add = async (read: Read): Promise<Objection> => {
    const params = pickParams(declared, (name, range) => read(fieldOf(name), valueFor(range)));
    if (experiment.objective)
      return runAsShown(workspace, (study) => withOwnTrial(study, params), { run: 0 });
    let added = withOwnTrial(experiment, params);
    if (resultLabels(experiment).some(textOf)) {
      const trial = added.trials[added.trials.length - 1];
      added = withTrial(added, await withOutcome(added, trial, readOutcome(experiment, read)));
    }
    return edit(workspace, () => added, { viewState: { trial: undefined } });
  };
  return (
    <Dialog title="Add a trial of your own" onClose={onClose}>
      <p className="note">Such as a baseline. The sampler learns from it while it lies within the ranges.</p>
      <TypedForm typed={typed} onSubmit={() => typed.submit(add, onClose)}>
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

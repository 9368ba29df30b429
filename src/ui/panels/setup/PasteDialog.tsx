import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { counted, formatValue } from '../../../core/format.ts';
import type { Parameter } from '../../../core/space/parameter.ts';
import { readSuggestions } from '../../../formats/pasted-python/read-suggestions.ts';
import { Button } from '../../controls/buttons.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { Field, ProblemText, useProblem } from '../../controls/Field.tsx';
import { valuesText } from '../../controls/parse.ts';
import { useParameterNames, useWorkspace } from '../../state/hooks.ts';
import { asTyped } from '../editors/conversions.ts';
import { declare } from './declare.ts';

const SAMPLE = `lr = trial.suggest_float("lr", 1e-5, 0.1, log=True)
depth = trial.suggest_int("depth", 2, 12)
booster = trial.suggest_categorical("booster", ["gbtree", "dart"])`;

function summary(parameter: Parameter): string {
  const conditions = Object.entries(parameter.when ?? {}).map(
    ([parent, values]) => `only when ${parent} is ${values.map((value) => formatValue(value)).join(' or ')}`,
  );
  if (parameter.type === 'categorical')
    return [`one of ${valuesText(parameter.choices)}`, ...conditions].join('; ');
  const { type, low, high, log, step } = parameter;
  const range = `${type} from ${low} to ${high}${log ? ', log' : ''}${step ? ` by ${step}` : ''}`;
  return [range, ...conditions].join('; ');
}

export default function PasteDialog({ pasted, onClose }: { pasted: string; onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const [text, setText] = useState(pasted);
  const [problem, setProblem] = useProblem(text);
  const read = useDeferredValue(text);
  const { parameters, unread } = useMemo(() => readSuggestions(read), [read]);
  const known = useParameterNames();
  const submit = (): void => {
    const lines = unread.map(({ line }) => line).join(', ');
    const warning = `Not declared: line ${lines} of the pasted code. Add ${unread.length > 1 ? 'those' : 'it'} with + Add.`;
    const space = Object.fromEntries(parameters.map(([name, range]) => [name, asTyped(range)]));
    const refused = declare(workspace, space, unread.length > 0 ? { warning } : {});
    setProblem(refused);
    if (!refused) onClose();
  };
  return (
    <Dialog title="Paste from Optuna" onClose={onClose}>
      <Field
        label="Your trial.suggest_* lines, or the whole objective. The code is read, and never run."
        problem={undefined}
      >
        {(control) => (
          <textarea
            {...control}
            className="pasted-code"
            data-autofocus
            rows={7}
            wrap="off"
            spellCheck={false}
            autoCapitalize="off"
            placeholder={SAMPLE}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        )}
      </Field>
      {parameters.length > 0 && (
        <ul className="pasted-list" aria-label="Parameters read">
          {parameters.map(([name, parameter]) => (
            <li key={name}>
              <code>{name}</code>: {summary(parameter)}{' '}
              {known.includes(name) && <span className="note">(replaces its range)</span>}
            </li>
          ))}
        </ul>
      )}
      {unread.length > 0 && (
        <ul className="pasted-list problem" aria-label="Not read">
          {[...unread.entries()].map(([index, { line, text: code, reason }]) => (
            <li key={index}>
              Line {line}, <code>{code}</code>: {reason}
            </li>
          ))}
        </ul>
      )}
      {read.trim() !== '' && parameters.length + unread.length === 0 && (
        <ProblemText problem="There is no suggest_float, suggest_int or suggest_categorical call in this." />
      )}
      <ProblemText problem={problem} />
      <div className="row">
        <Button className="primary" disabled={parameters.length === 0 || read !== text} onClick={submit}>
          {parameters.length > 0 ? `Declare ${counted(parameters.length, 'parameter')}` : 'Declare'}
        </Button>
      </div>
    </Dialog>
  );
}

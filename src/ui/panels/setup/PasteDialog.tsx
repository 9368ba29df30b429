import { type ReactNode, useDeferredValue, useMemo, useState } from 'react';
import { withFixes } from '../../../analysis/findings/apply.ts';
import type { Finding } from '../../../analysis/findings/finding.ts';
import { suspectRanges } from '../../../analysis/findings/suspects/suspect-range.ts';
import { counted } from '../../../core/format.ts';
import type { Parameter, Space } from '../../../core/space/parameter.ts';
import { parameterNames } from '../../../core/study/study.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { madeDiscrete } from '../../../experiment/range-edits.ts';
import { blankExperiment } from '../../../experiment/readiness.ts';
import { readSuggestions, type Suggestions } from '../../../formats/pasted-python/read-suggestions.ts';
import { returnedFormula } from '../../../formats/pasted-python/returned-formula.ts';
import { carryOver } from '../../../formats/python/carry-over.ts';
import type { Objection } from '../../../workspace/documents.ts';
import { type Change, edit } from '../../../workspace/edit.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { Button } from '../../controls/buttons.tsx';
import { Code } from '../../controls/CopyField.tsx';
import { Checkbox } from '../../controls/choices.tsx';
import { Dialog } from '../../controls/Dialog.tsx';
import { Field, ProblemText, useProblem } from '../../controls/Field.tsx';
import { valuesText } from '../../controls/parse.ts';
import { useParameterNames, useWorkspace } from '../../state/hooks.ts';
import { asTyped, conditionTexts } from '../editors/conversions.ts';
import { declare } from './declare.ts';
import { rememberUses, SuspectList } from './Suspects.tsx';

const SAMPLE = `lr = trial.suggest_float("lr", 1e-5, 0.1, log=True)
depth = trial.suggest_int("depth", 2, 12)
booster = trial.suggest_categorical("booster", ["gbtree", "dart"])`;

function summary(parameter: Parameter): string {
  const conditions = conditionTexts(parameter);
  if (parameter.type === 'categorical')
    return [`one of ${valuesText(parameter.choices)}`, ...conditions].join('; ');
  const { type, low, high, log, step } = parameter;
  const range = `${type} from ${low} to ${high}${log ? ', log' : ''}${step ? ` by ${step}` : ''}`;
  return [range, ...conditions].join('; ');
}

/** The pasted parameters and formula, in place of the present ones. The study so far is kept as a version. */
function startProblem(
  workspace: Workspace,
  space: Space,
  { formula, directions }: Pick<Experiment, 'directions'> & { formula: string },
  warning?: string,
): Objection {
  const pasted: Change = (experiment) => {
    const blank = parameterNames(experiment).length > 0 ? blankExperiment() : experiment;
    const steps = [madeDiscrete({ ...blank.steps[0], space })];
    return { ...blank, objective: { formula }, directions, names: undefined, steps };
  };
  const viewState = { trial: undefined, draft: undefined, parameter: undefined };
  return edit(workspace, pasted, { name: 'pasting an objective', replaces: true, warning, viewState });
}

/** The pasted ranges as a plan of their own, with its known mistakes. */
function checked({ parameters, unread, uses, trials }: Suggestions): {
  plan: Experiment;
  suspects: Finding[];
} {
  const blank = blankExperiment();
  const space = Object.fromEntries(parameters.map(([name, range]) => [name, asTyped(range)]));
  const plan = {
    ...blank,
    steps: [{ ...blank.steps[0], space, trials: unread.length > 0 ? undefined : trials }],
  };
  // Only ranges are declared here, so a fix of the sampler is the user's to make.
  const suspects = suspectRanges(plan, 0, uses).map((one) =>
    one.parameter === null ? { ...one, mend: undefined } : one,
  );
  return { plan, suspects };
}

export default function PasteDialog({ pasted, onClose }: { pasted: string; onClose(): void }): ReactNode {
  const workspace = useWorkspace();
  const [text, setText] = useState(pasted);
  const [problem, setProblem] = useProblem(text);
  const read = useDeferredValue(text);
  const suggestions = useMemo(() => readSuggestions(read), [read]);
  const { parameters, unread, uses } = suggestions;
  const { plan, suspects } = useMemo(() => checked(suggestions), [suggestions]);
  const [ticks, setTicks] = useState<string[]>([]);
  const fixed = withFixes(
    plan,
    suspects.filter(({ message }) => ticks.includes(message)),
  );
  const { space } = fixed.steps[0];
  const known = useParameterNames();
  const returned = useMemo(
    () =>
      parameters.length > 0
        ? returnedFormula(
            read,
            parameters.map(([name]) => name),
          )
        : undefined,
    [read, parameters],
  );
  const [wanted, setWanted] = useState<boolean>();
  // Code that names only the present parameters is most likely pasted to change their ranges.
  const takesFormula = wanted ?? parameters.some(([name]) => !known.includes(name));
  const submit = (): void => {
    const lines = unread.map(({ line }) => line).join(', ');
    const warning = `Not declared: line ${lines} of the pasted code. Add ${unread.length > 1 ? 'those' : 'it'} with + Add.`;
    const refused =
      takesFormula && returned && 'formula' in returned
        ? startProblem(workspace, space, returned, unread.length > 0 ? warning : undefined)
        : declare(workspace, space, unread.length > 0 ? { warning } : {});
    setProblem(refused);
    if (refused) return;
    rememberUses(workspace, uses);
    onClose();
  };
  return (
    <Dialog title="Paste from Optuna" onClose={onClose}>
      <Field
        label="Your trial.suggest_* lines, or the whole objective. It is read, and never run."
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
          {Object.entries(space).map(([name, parameter]) => (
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
      {suspects.length > 0 && (
        <SuspectList
          findings={suspects}
          actions={({ message, mend }) =>
            mend && (
              <Checkbox
                label={mend.label}
                checked={ticks.includes(message)}
                onChange={(on) => setTicks(on ? [...ticks, message] : ticks.filter((one) => one !== message))}
              />
            )
          }
        />
      )}
      {carryOver(fixed, plan).snippets.map(({ title, code }) => (
        <Code key={title} label={`${title}, for your own code`} text={code} />
      ))}
      {returned && 'formula' in returned && (
        <div className="stack callout">
          <Checkbox
            label={`${known.length > 0 ? 'Start a new problem, and' : 'And'} ${returned.directions.join(', ').replaceAll('z', 's')} what it returns:`}
            checked={takesFormula}
            onChange={setWanted}
          />
          <pre className="pasted-code">{returned.formula}</pre>
        </div>
      )}
      {returned && 'reason' in returned && (
        <p className="callout" role="status">
          Line {returned.line}, <code>{returned.text}</code>, is not used: {returned.reason}. Write a formula
          in its place, or choose results by hand.
        </p>
      )}
      {read.trim() !== '' && parameters.length + unread.length === 0 && (
        <ProblemText problem="There is no suggest_float, suggest_int or suggest_categorical call in this." />
      )}
      <div className="row pasted-actions">
        <Button className="primary" disabled={parameters.length === 0 || read !== text} onClick={submit}>
          {parameters.length > 0 ? `Declare ${counted(Object.keys(space).length, 'parameter')}` : 'Declare'}
        </Button>
        <ProblemText problem={problem} />
      </div>
    </Dialog>
  );
}

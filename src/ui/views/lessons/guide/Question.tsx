import { type ReactNode, useId } from 'react';
import type { Facts } from '../../../../lessons/facts/facts.ts';
import { useWorkspace } from '../../../state/hooks.ts';
import { note, useNotes } from '../notes.ts';
import type { StageProps } from '../use-progress.ts';
import { Words } from './Prose.tsx';

/** The answer stays hidden until the explanation is shown, and the prediction is then final. */
export function Question({
  stage: { question },
  position,
  facts,
  answered,
}: StageProps & { facts: Facts; answered: boolean }): ReactNode {
  const workspace = useWorkspace();
  const { prediction } = useNotes(position);
  const name = useId();
  return (
    <fieldset className="lesson-question" disabled={answered}>
      <legend>
        <span className="lesson-label">Predict</span> <Words text={question.text} facts={facts} />
      </legend>
      {question.options.map((option) => (
        <label key={option} className="lesson-option" data-right={answered && option === question.answer}>
          <input
            type="radio"
            name={name}
            checked={option === prediction}
            onChange={() => note(workspace, position, { prediction: option })}
          />
          <span>
            <Words text={option} facts={facts} />
          </span>
        </label>
      ))}
    </fieldset>
  );
}

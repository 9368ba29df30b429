import { BookOpen, Sigma } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import type { Facts } from '../../../../lessons/facts/facts.ts';
import type { Stage } from '../../../../lessons/lesson.ts';
import { Button } from '../../../controls/buttons.tsx';
import { Dialog } from '../../../controls/Dialog.tsx';
import { Formula, Prose, Words } from './Prose.tsx';

interface ExplanationProps {
  stage: Stage;
  facts: Facts;
  prediction?: string;
  references: string[];
}

function verdict({ answer }: Stage['question'], prediction: string | undefined): string {
  if (prediction === answer) return 'As you predicted.';
  return `${prediction === undefined ? '' : 'Not quite. '}The answer is “${answer}”.`;
}

export function Formulas({ stage, facts }: Pick<ExplanationProps, 'stage' | 'facts'>): ReactNode {
  return [...stage.formulas.entries()].map(([at, { tex, caption }]) => (
    <div key={at} className="lesson-formula">
      <Formula tex={tex} />
      <Prose text={caption} facts={facts} />
    </div>
  ));
}

export function References({ references }: Pick<ExplanationProps, 'references'>): ReactNode {
  return (
    <ul className="lesson-references">
      {[...references.entries()].map(([at, reference]) => (
        <li key={at}>{reference}</li>
      ))}
    </ul>
  );
}

export function Explanation({ stage, facts, prediction, references }: ExplanationProps): ReactNode {
  const [shown, show] = useState<'The formulas' | 'References'>();
  return (
    <>
      <h3>
        <span className="lesson-label">Why</span>{' '}
        <Words text={verdict(stage.question, prediction)} facts={facts} />
      </h3>
      <Prose text={stage.explanation} facts={facts} />
      <div className="row">
        {stage.formulas.length > 0 && (
          <Button className="small" onClick={() => show('The formulas')}>
            <Sigma size={14} /> Show the formulas
          </Button>
        )}
        {references.length > 0 && (
          <Button className="small" onClick={() => show('References')}>
            <BookOpen size={14} /> References
          </Button>
        )}
      </div>
      {shown && (
        <Dialog title={shown} onClose={() => show(undefined)}>
          {shown === 'References' ? (
            <References references={references} />
          ) : (
            <Formulas stage={stage} facts={facts} />
          )}
        </Dialog>
      )}
    </>
  );
}

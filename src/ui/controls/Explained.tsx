import { lazy, type ReactNode, Suspense, useRef, useState } from 'react';
import { type Term, withTerms } from '../../analysis/glossary.ts';
import { parameterNames } from '../../core/study/study.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const TermCard = lazy(() => import('./TermCard.tsx'));

function TermButton({ term, text }: { term: Term; text: string }): ReactNode {
  const button = useRef<HTMLButtonElement>(null);
  const [open, setOpen] = useState(false);
  const [show, hide] = [() => setOpen(true), () => setOpen(false)];
  return (
    <>
      <button
        ref={button}
        type="button"
        className="term"
        aria-description={term.meaning}
        onClick={show}
        onFocus={show}
        onBlur={hide}
      >
        {text}
      </button>
      <Suspense>{open && <TermCard term={term} anchor={button} onClose={hide} />}</Suspense>
    </>
  );
}

/** `text` with its terms of art as buttons. Texts that are read as one share `seen`, so that each is marked once. */
export function explained(workspace: Workspace, text: string, seen?: Set<Term>): ReactNode {
  const pieces = withTerms(text, seen, parameterNames(workspace.doc.getState().experiment));
  // A line may break after any button, which would leave its comma to begin the next.
  const marksAfter = (at: number): string =>
    (pieces[at]?.term && pieces[at + 1]?.text.match(/^[.,;:?)]+/)?.[0]) ?? '';
  return pieces.map(({ term, text: words }, at) =>
    term ? (
      <span key={term.name} className="term-marks">
        <TermButton term={term} text={words} />
        {marksAfter(at)}
      </span>
    ) : (
      words.slice(marksAfter(at - 1).length)
    ),
  );
}

import { memo, type ReactNode, useRef, useState } from 'react';
import { type Term, withTerms } from '../../analysis/glossary.ts';
import { useParameterNames } from '../state/hooks.ts';
import { lazy } from './Lazy.tsx';

const Floating = lazy(() => import('./Floating.tsx'));

/** The focus stays on the word, so that reading goes on from there. */
const keepFocus = (event: { preventDefault(): void }): void => event.preventDefault();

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
      {open && (
        <Floating
          role="tooltip"
          className="term-card"
          anchor={button}
          onClose={hide}
          onOpenAutoFocus={keepFocus}
          onCloseAutoFocus={keepFocus}
          onPointerDown={keepFocus}
        >
          <strong>{term.name}</strong> {term.meaning}
        </Floating>
      )}
    </>
  );
}

function withButtons(pieces: ReturnType<typeof withTerms>): ReactNode {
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

/** Turns a text's terms of art into buttons. The texts of one rendering are read as one, so each term is marked once. */
export function useExplain(): (text: string) => ReactNode {
  const names = useParameterNames();
  const seen = new Set<Term>();
  return (text) => withButtons(withTerms(text, seen, names));
}

export const Explained = memo(function Explained({ text }: { text: string }): ReactNode {
  return useExplain()(text);
});

export const Note = ({ text }: { text: string }): ReactNode => (
  <p className="note">
    <Explained text={text} />
  </p>
);

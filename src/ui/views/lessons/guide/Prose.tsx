import { Fragment, lazy, type ReactNode, Suspense } from 'react';
import type { Term } from '../../../../analysis/glossary.ts';
import type { Facts } from '../../../../lessons/facts/facts.ts';
import { spansOf } from '../../../../lessons/markup.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import { explained } from '../../../controls/Explained.tsx';
import { useWorkspace } from '../../../state/hooks.ts';

export const Formula = lazy(() => import('./Formula.tsx'));

interface ProseProps {
  text: string;
  facts: Facts;
}

const TAGS = { plain: Fragment, strong: 'strong', symbol: 'var', fact: 'b' } as const;

/** A lesson's words become text and formulas and nothing else, whoever wrote them. */
function wordsOf(workspace: Workspace, { text, facts }: ProseProps, seen?: Set<Term>): ReactNode {
  return [...spansOf(text, facts).entries()].map(([at, { kind, text: words }]) => {
    if (kind === 'tex')
      return (
        <Suspense key={at} fallback={<span aria-busy="true">…</span>}>
          <Formula tex={words} inline />
        </Suspense>
      );
    const Tag = TAGS[kind];
    return <Tag key={at}>{seen && kind !== 'fact' ? explained(workspace, words, seen) : words}</Tag>;
  });
}

/** For a line that may stand inside a control, where a term cannot be a button. */
export const Words = (props: ProseProps): ReactNode => {
  const workspace = useWorkspace();
  return wordsOf(workspace, props);
};

export function Prose({ text, facts }: ProseProps): ReactNode {
  const workspace = useWorkspace();
  const seen = new Set<Term>();
  return [...text.split(/\n\s*\n/).entries()].map(([at, paragraph]) => (
    <p key={at}>{wordsOf(workspace, { text: paragraph, facts }, seen)}</p>
  ));
}

import { Fragment, type ReactNode } from 'react';
import type { Facts } from '../../../../lessons/facts/facts.ts';
import { spansOf } from '../../../../lessons/markup.ts';
import { useExplain } from '../../../controls/Explained.tsx';
import { lazy } from '../../../controls/Lazy.tsx';

export const Formula = lazy(
  () => import('./Formula.tsx'),
  () => <span aria-busy="true">…</span>,
);

interface ProseProps {
  text: string;
  facts: Facts;
}

const TAGS = { plain: Fragment, strong: 'strong', symbol: 'var', fact: 'b' } as const;

/** A lesson's words become text and formulas and nothing else, whoever wrote them. */
function wordsOf({ text, facts }: ProseProps, explain?: (words: string) => ReactNode): ReactNode {
  return [...spansOf(text, facts).entries()].map(([at, { kind, text: words }]) => {
    if (kind === 'tex') return <Formula key={at} tex={words} inline />;
    const Tag = TAGS[kind];
    return <Tag key={at}>{explain && kind !== 'fact' ? explain(words) : words}</Tag>;
  });
}

/** For a line that may stand inside a control, where a term cannot be a button. */
export const Words = (props: ProseProps): ReactNode => wordsOf(props);

export function Prose({ text, facts }: ProseProps): ReactNode {
  const explain = useExplain();
  return [...text.split(/\n\s*\n/).entries()].map(([at, paragraph]) => (
    <p key={at}>{wordsOf({ text: paragraph, facts }, explain)}</p>
  ));
}

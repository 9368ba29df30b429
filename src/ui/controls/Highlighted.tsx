import { memo, type ReactNode } from 'react';
import { highlightPython } from '../../drawing/highlight.ts';

export default memo(function Highlighted({ code }: { code: string }): ReactNode {
  return highlightPython(code).map(({ indent, tokens }, line) => (
    <span
      key={line}
      className="code-line"
      style={{ paddingLeft: `${indent + 2}ch`, textIndent: `-${indent + 2}ch` }}
    >
      {tokens.map(({ text, classes }, at) =>
        classes ? (
          <span key={at} className={classes}>
            {text}
          </span>
        ) : (
          text
        ),
      )}
    </span>
  ));
});

import { classHighlighter, highlightCode } from '@lezer/highlight';
import { parser } from '@lezer/python';

export interface CodeLine {
  /** The number of spaces before it, from which the rest hangs if it has to wrap. */
  indent: number;
  /** They end with the line's own break, and so add up to the code. `classes` are Lezer's, such as `tok-keyword`. */
  tokens: { text: string; classes: string }[];
}

export function highlightPython(code: string): CodeLine[] {
  const lines: CodeLine[] = code.split('\n').map((line) => ({ indent: line.search(/[^ ]|$/), tokens: [] }));
  let at = 0;
  highlightCode(
    code,
    parser.parse(code),
    classHighlighter,
    (text, classes) => lines[at].tokens.push({ text, classes }),
    () => lines[at++].tokens.push({ text: '\n', classes: '' }),
  );
  return lines;
}

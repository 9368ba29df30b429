import { autocompletion, completeFromList } from '@codemirror/autocomplete';
import { defaultKeymap, history, historyKeymap } from '@codemirror/commands';
import { pythonLanguage } from '@codemirror/lang-python';
import { bracketMatching, syntaxHighlighting } from '@codemirror/language';
import { setDiagnostics } from '@codemirror/lint';
import { EditorView, keymap, placeholder } from '@codemirror/view';
import { classHighlighter } from '@lezer/highlight';
import { type ReactNode, useEffect, useEffectEvent, useRef, useState } from 'react';
import { CONSTANT_NAMES, FUNCTION_NAMES } from '../../../objectives/formula/built-ins.ts';
import { type Diagnostic, referenceTo } from '../../../objectives/formula/program.ts';

export interface FormulaEditorProps {
  label: string;
  placeholder: string;
  text: string;
  /** Their positions are in `text`. */
  diagnostics: Diagnostic[];
  parameters: string[];
  onChange(text: string): void;
}

function completions(parameters: string[]): ReturnType<typeof completeFromList> {
  return completeFromList([
    ...parameters.map((name) => ({ label: referenceTo(name), type: 'variable', boost: 1 })),
    ...FUNCTION_NAMES.map((label) => ({ label, type: 'function' })),
    ...CONSTANT_NAMES.map((label) => ({ label, type: 'constant' })),
  ]);
}

export default function FormulaEditor({
  label,
  placeholder: hint,
  text,
  diagnostics,
  parameters,
  onChange,
}: FormulaEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null);
  const [view, setView] = useState<EditorView>();
  const syncing = useRef(false);
  const changed = useEffectEvent(onChange);
  const complete = useEffectEvent(() => completions(parameters));

  useEffect(() => {
    const created = new EditorView({
      parent: parent.current ?? undefined,
      extensions: [
        history(),
        keymap.of([...defaultKeymap, ...historyKeymap]),
        pythonLanguage,
        syntaxHighlighting(classHighlighter),
        bracketMatching(),
        autocompletion({ override: [(context) => complete()(context)], icons: false, selectOnOpen: false }),
        EditorView.lineWrapping,
        placeholder(hint),
        EditorView.contentAttributes.of({ 'aria-label': label, tabindex: '0' }),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (docChanged && !syncing.current) changed(state.doc.toString());
        }),
      ],
    });
    setView(created);
    return () => created.destroy();
  }, [label, hint]);

  useEffect(() => {
    if (!view) return;
    if (!view.state.doc.eq(view.state.toText(text))) {
      syncing.current = true;
      view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: text } });
      syncing.current = false;
    }
    const end = view.state.doc.length;
    const marks = diagnostics.map(({ from, to, message }) => ({
      from: Math.min(from, end),
      to: Math.min(to, end),
      message,
      severity: 'error' as const,
    }));
    view.dispatch(setDiagnostics(view.state, marks));
  }, [view, text, diagnostics]);

  return <div ref={parent} className={diagnostics.length > 0 ? 'formula formula-invalid' : 'formula'} />;
}

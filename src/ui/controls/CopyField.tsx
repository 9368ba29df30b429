import { Check, Copy } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { Button } from './buttons.tsx';
import { lazy } from './Lazy.tsx';
import './copy-field.css';

const Highlighted = lazy(
  () => import('./Highlighted.tsx'),
  ({ code }) => <span aria-busy>{code}</span>,
);

interface CopyProps {
  label: string;
  text: string;
}

/** The button, and the words that say how the copying went. Those are about one text, and go when it changes. */
function useCopy({ label, text }: CopyProps, className: string, atOnce = false): [ReactNode, ReactNode] {
  const [tried, setTried] = useState<{ text: string; copied: boolean }>();
  const copy = useCallback(async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setTried({ text, copied: true });
    } catch {
      setTried({ text, copied: false });
    }
  }, [text]);
  useEffect(() => {
    if (atOnce) void copy();
  }, [atOnce, copy]);
  const copied = tried?.text === text ? tried.copied : undefined;
  const button = (
    <Button className={className} aria-label={`Copy the ${label.toLowerCase()}`} onClick={copy}>
      {copied ? <Check size={16} /> : <Copy size={16} />} Copy
    </Button>
  );
  const status = (
    <p className="note" role="status">
      {copied && 'Copied to the clipboard.'}
      {copied === false && 'Not copied yet. Press Copy, or select the text and copy it yourself.'}
    </p>
  );
  return [button, status];
}

interface CopyFieldProps extends CopyProps {
  /** Copies without waiting for a click. */
  atOnce?: boolean;
  /** Whether copying is the main thing to do here, and so gets the dark button. */
  isMain?: boolean;
}

/** One line to copy, such as a link. */
export function CopyField({ label, text, atOnce, isMain = true }: CopyFieldProps): ReactNode {
  const [button, status] = useCopy({ label, text }, isMain ? 'primary' : '', atOnce);
  return (
    <>
      <div className="copy-field">
        <input
          type="text"
          readOnly
          aria-label={label}
          value={text}
          onFocus={({ target }) => target.select()}
        />
        {button}
      </div>
      {status}
    </>
  );
}

/** Python to copy, shown whole. It is plain until the highlighter has loaded. */
export function Code({ label, text }: CopyProps): ReactNode {
  const [button, status] = useCopy({ label, text }, 'small');
  return (
    <figure className="code" aria-label={label}>
      <div className="code-bar">
        <span className="eyebrow">{label}</span>
        {button}
        {status}
      </div>
      <pre>
        <code>
          <Highlighted code={text} />
        </code>
      </pre>
    </figure>
  );
}

import { Check, Copy } from 'lucide-react';
import { type ReactNode, useCallback, useEffect, useState } from 'react';
import { Button } from './buttons.tsx';

interface CopyFieldProps {
  label: string;
  text: string;
  /** Copies without waiting for a click. */
  atOnce?: boolean;
  /** Whether copying is the main thing to do here, and so gets the dark button. */
  isMain?: boolean;
  /** For a text of several lines: how many to show. */
  lines?: number;
}

export function CopyField({ label, text, atOnce = false, isMain = true, lines }: CopyFieldProps): ReactNode {
  const [copied, setCopied] = useState<boolean>();
  const copy = useCallback(async (): Promise<void> => {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
    } catch {
      setCopied(false);
    }
  }, [text]);
  useEffect(() => {
    if (atOnce) void copy();
  }, [atOnce, copy]);
  return (
    <>
      <div className="copy-field">
        {lines ? (
          <textarea readOnly aria-label={label} rows={lines} value={text} />
        ) : (
          <input
            type="text"
            readOnly
            aria-label={label}
            value={text}
            onFocus={({ target }) => target.select()}
          />
        )}
        <Button
          className={isMain ? 'primary' : undefined}
          aria-label={`Copy the ${label.toLowerCase()}`}
          onClick={copy}
        >
          {copied ? <Check size={16} /> : <Copy size={16} />} Copy
        </Button>
      </div>
      <p className="note" role="status">
        {copied && 'Copied to the clipboard.'}
        {copied === false && 'Not copied yet. Press Copy, or select the text and copy it yourself.'}
      </p>
    </>
  );
}

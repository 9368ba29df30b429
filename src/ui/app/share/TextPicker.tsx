import { type ReactNode, useState } from 'react';
import { formatCount } from '../../../core/format.ts';
import { FAILURE_REASONS, IMPORT_NOTES, type TextAttribute } from '../../../formats/link/private-text.ts';
import { Checkbox } from '../../controls/Checkbox.tsx';

const FIRST_VALUES = 2;

const LABELS = new Map([
  [FAILURE_REASONS, 'Why trials failed'],
  [IMPORT_NOTES, 'The notes of the import'],
]);

/** A key may be in any one trial, or at the end of a long text, so all of it can be read. */
function Values({ values }: Pick<TextAttribute, 'values'>): ReactNode {
  const [all, setAll] = useState(false);
  const rest = values.length - FIRST_VALUES;
  return (
    <div className="picked-values">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: The keyboard must be able to scroll it. */}
      <pre tabIndex={0}>{(all ? values : values.slice(0, FIRST_VALUES)).join('\n')}</pre>
      {rest > 0 && !all && (
        <button type="button" className="small" onClick={() => setAll(true)}>
          Show {formatCount(rest)} more
        </button>
      )}
    </div>
  );
}

interface TextPickerProps {
  attributes: TextAttribute[];
  picked: readonly string[];
  onChange(picked: string[]): void;
}

export function TextPicker({ attributes, picked, onChange }: TextPickerProps): ReactNode {
  return (
    <fieldset className="text-picker">
      <legend>Text stays out of the link unless you tick it, since it may hold a key or a path.</legend>
      {attributes.map(({ name, values }) => (
        <div key={name}>
          <Checkbox
            label={LABELS.get(name) ?? name}
            checked={picked.includes(name)}
            onChange={(checked) =>
              onChange(checked ? [...picked, name] : picked.filter((other) => other !== name))
            }
          />
          <Values values={values} />
        </div>
      ))}
    </fieldset>
  );
}

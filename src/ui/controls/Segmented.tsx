import { memo, type ReactNode, useCallback, useId, useLayoutEffect, useRef } from 'react';
import type { Option } from './Select.tsx';

interface SegmentedProps<T> {
  label: string;
  value: T;
  options: readonly Option<T>[];
  onChange(value: NoInfer<T>): void;
}

interface ChoiceProps {
  name: string;
  index: number;
  label: string;
  checked: boolean;
  onPick(index: number): void;
}

// React writes to an input whenever it renders one, which a gesture would have it do on every frame.
const Choice = memo(function Choice({ name, index, label, checked, onPick }: ChoiceProps): ReactNode {
  return (
    <label>
      <input type="radio" name={name} checked={checked} onChange={() => onPick(index)} />
      {label}
    </label>
  );
});

/** A few choices side by side. They are radio buttons, so the arrow keys move between them. */
export function Segmented<T extends string | number>({
  label,
  value,
  options,
  onChange,
}: SegmentedProps<T>): ReactNode {
  const name = useId();
  const latest = useRef({ options, onChange });
  useLayoutEffect(() => {
    latest.current = { options, onChange };
  });
  const pick = useCallback(
    (index: number) => latest.current.onChange(latest.current.options[index].value),
    [],
  );
  return (
    <div className="segmented" role="radiogroup" aria-label={label}>
      {options.map((option, index) => (
        <Choice
          key={option.value}
          name={name}
          index={index}
          label={option.label}
          checked={option.value === value}
          onPick={pick}
        />
      ))}
    </div>
  );
}

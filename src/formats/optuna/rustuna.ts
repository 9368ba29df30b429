import type { Value } from '../../core/space/parameter.ts';
import { floatValue } from '../../core/space/value.ts';
import type { StoredStudy, StoredTrial } from './stored-study.ts';

// Rustuna's `add_trial` stores choices as 0, 1, 2…, and keeps what they stand for among the study's attributes.

export const CHOICE_LABELS = 'category_labels:';

function choiceIn(label: string): Value {
  const text = label.slice(2);
  if (label.startsWith('s:')) return text;
  if (label.startsWith('i:')) return Number.isSafeInteger(Number(text)) ? Number(text) : text;
  if (!/^f:0x[\da-f]+$/i.test(label)) return label === 'None' ? null : label === 'true';
  const [number] = new Float64Array(BigUint64Array.of(BigInt(text)).buffer);
  return floatValue(number);
}

export function setChoiceLabel(study: StoredStudy, key: string, label: string): void {
  const [, name, index] = /^(.*):(\d{1,3})$/s.exec(key.slice(CHOICE_LABELS.length)) ?? [];
  if (name === undefined) return;
  study.labels ??= new Map();
  const range = study.labels.get(name) ?? { type: 'categorical', choices: [] };
  range.choices[Number(index)] = choiceIn(label);
  study.labels.set(name, range);
}

/** The trial with its choices in place of their indices. */
export function labelled<Trial extends StoredTrial>(trial: Trial, { labels }: StoredStudy): Trial {
  let result = trial;
  for (const [name, range] of labels ?? []) {
    const stored = trial.ranges.get(name);
    if (stored?.type !== 'categorical' || !stored.choices.every((choice, index) => choice === index))
      continue;
    const isWhole = Object.keys(range.choices).length === stored.choices.length;
    if (!isWhole || range.choices.every((choice, index) => choice === index)) continue;
    result = {
      ...result,
      params: new Map(result.params).set(name, range.choices[Number(trial.params.get(name))]),
      ranges: new Map(result.ranges).set(name, range),
    };
  }
  return result;
}

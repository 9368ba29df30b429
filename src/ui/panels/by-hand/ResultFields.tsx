import type { ReactNode } from 'react';
import type { Outcome } from '../../../core/steps/objective.ts';
import type { Trial } from '../../../core/study/trial.ts';
import type { Experiment } from '../../../experiment/experiment.ts';
import { parseNumber } from '../../controls/parse.ts';
import { type Read, TypedField } from '../../controls/TypedForm.tsx';

export const FAILED: Outcome = { error: 'marked as failed by hand' };

/** One per objective, and one per constraint that earlier trials measured rather than computed. */
export function resultLabels({ directions, names, constraints, trials }: Experiment): string[] {
  const recorded = trials.findLast(({ state }) => state === 'complete')?.constraints?.length ?? 0;
  return [
    ...directions.map(
      (direction, index) =>
        `${names?.[index] || `Result${directions.length > 1 ? ` ${index + 1}` : ''}`} (${direction === 'minimize' ? 'lower' : 'higher'} is better)`,
    ),
    ...Array.from(
      { length: recorded - constraints.length },
      (_, index) => `Constraint ${index + 1} (met at 0 or below)`,
    ),
  ];
}

export function resultTexts(
  experiment: Experiment,
  { values = [], constraints = [] }: Trial,
): [string, string][] {
  const numbers = values.length > 0 ? [...values, ...constraints] : [];
  return resultLabels(experiment).map((label, index) => [label, String(numbers.at(index) ?? '')]);
}

export function readOutcome(experiment: Experiment, read: Read): Outcome {
  const numbers = resultLabels(experiment).map((label) => read(label, parseNumber));
  const objectives = experiment.directions.length;
  return { values: numbers.slice(0, objectives), constraints: numbers.slice(objectives) };
}

interface ResultFieldsProps {
  experiment: Experiment;
  first?: boolean;
  placeholder?: string;
}

/** For inside a `TypedForm`. */
export function ResultFields({ experiment, first, placeholder }: ResultFieldsProps): ReactNode {
  return resultLabels(experiment).map((label, index) => (
    <TypedField
      key={label}
      field={label}
      label={label}
      first={first && index === 0}
      placeholder={placeholder}
    />
  ));
}

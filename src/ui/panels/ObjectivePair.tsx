import type { ReactNode } from 'react';
import type { Study } from '../../core/study/study.ts';
import { objectiveName } from '../../experiment/experiment.ts';
import { type Option, Select } from '../controls/choices.tsx';
import { useViewState } from '../state/hooks.ts';

export function objectiveOptions(study: Study): Option<number>[] {
  return study.directions.map((direction, value) => ({
    value,
    label: `${objectiveName(study, value)} (${direction})`,
  }));
}

/** The objectives across and up on the Pareto front, the same in every view. */
export function useObjectivePair(study: Study | undefined): [number, number] {
  const [pair] = useViewState('pareto');
  return pair?.every((index) => study?.directions[index]) ? pair : [0, 1];
}

export function ObjectivePair({ study }: { study: Study }): ReactNode {
  const [x, y] = useObjectivePair(study);
  const [, setPair] = useViewState('pareto');
  if (study.directions.length < 3) return null;
  const shared = { hideLabel: true, options: objectiveOptions(study) };
  const across = (index: number): void => setPair([index, index === y ? x : y]);
  const up = (index: number): void => setPair([index === x ? y : x, index]);
  return (
    <>
      <Select<number> label="Front across" value={x} onChange={across} {...shared} />
      <Select<number> label="Front up" value={y} onChange={up} {...shared} />
    </>
  );
}

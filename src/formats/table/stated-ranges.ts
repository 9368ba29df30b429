import { toJson } from '../../core/format.ts';
import type { Parameter, Value } from '../../core/space/parameter.ts';
import { Distributions } from '../optuna/distribution.ts';
import { printedValue } from '../printed-values.ts';
import { entriesOf, isQuoted, itemsOf, unwrapped } from './python-text.ts';

function literal(printed: string): Value {
  const text = unwrapped(printed);
  const value = isQuoted(printed) ? text : printedValue(text);
  return value === undefined ? text : value;
}

/** Reads the cells of a `distributions_*` column, such as `IntDistribution(high=9, log=False, low=2, step=1)`. */
export function rangeReader(name: string, notes: Set<string>): (cell: string) => Parameter | undefined {
  const distributions = new Distributions(notes);
  const known = new Map<string, Parameter>();
  return (cell) => {
    const kind = /^\w+Distribution(?=\()/.exec(cell)?.[0];
    if (!kind || known.has(cell)) return known.get(cell);
    const attributes = [...(entriesOf(cell) ?? [])].map(([key, text]) => [
      key,
      key === 'choices' ? itemsOf(text)?.map(literal) : literal(text),
    ]);
    const json = toJson({ name: kind, attributes: Object.fromEntries(attributes) });
    return known.set(cell, distributions.read(name, json).parameter).get(cell);
  };
}

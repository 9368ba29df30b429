import fc from 'fast-check';
import { valueFrom } from '../../src/core/space/value.ts';

/** The choices that JavaScript, JSON or Python would take for one another, as an experiment file's data. */
export const LOOK_ALIKES = [
  1,
  { float: 1 },
  true,
  '1',
  '1.0',
  0,
  { float: 0 },
  false,
  null,
  'None',
  '(64,)',
  '[64]',
];

const scalar = fc.oneof(
  fc.constantFrom(...LOOK_ALIKES),
  fc.integer({ min: -99, max: 99 }),
  fc.integer({ min: -99, max: 99 }).map((float) => ({ float })),
  fc.constantFrom(0.5, -1e-7, 1e22, { float: 1e16 }, { float: 'Infinity' }, { float: '-Infinity' }),
  fc.string({ unit: fc.constantFrom(...'a1 ,"\'[])(\\é'), maxLength: 4 }),
);

/** A value as data: a scalar, or lists and tuples of them within each other. */
export const valueData = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    scalar,
    scalar,
    tie('list'),
    tie('list').map((tuple) => ({ tuple })),
  ),
  list: fc.array(tie('value'), { maxLength: 3 }),
})).value;

export const anyValue = valueData.map((data) => valueFrom(data));

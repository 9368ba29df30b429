import { expect, test } from 'vitest';
import { entrantOf } from '../../src/analysis/race/entrants.ts';
import { withEntrantChanged, withNewEntrant } from '../../src/ui/views/race/setup-edits.ts';

const names = (entrants) => entrants.map(({ name }) => name);
const [tpe, random] = [entrantOf('tpe'), entrantOf('random')];

test('a new entrant is a sampler that is not yet racing, or else a numbered twin', () => {
  const six = withNewEntrant(withNewEntrant(withNewEntrant(withNewEntrant([tpe, random]))));
  expect(names(withNewEntrant(six))).toEqual([
    'tpe',
    'random',
    'frontier',
    'gp',
    'cma-es',
    'optuna',
    'tpe #2',
  ]);
});

test('an automatic name follows the settings, and a chosen one stays', () => {
  const forgetful = (name) => withEntrantChanged([{ ...tpe, name }], 0, { history: 'step' })[0].name;
  expect(['tpe', 'tpe #2', 'mine'].map(forgetful)).toEqual(['tpe (forgetting)', 'tpe (forgetting)', 'mine']);
  expect(names(withEntrantChanged([tpe, random], 1, { sampler: tpe.sampler }))).toEqual(['tpe', 'tpe #2']);
});

// How often a gain is doubted on real models: with a held-out score (`overtuned`), and without one (noise).
import { gainsOf } from '../src/analysis/gains.ts';
import { GROUPS, recordedStudies } from './findings/overtuning.ts';
import { printHead, printRow } from './table.ts';

const judged = recordedStudies().map((tuned) => ({
  ...tuned,
  overtuned: gainsOf(tuned.study).doubt === 'overtuned',
  noise:
    gainsOf({
      ...tuned.study,
      holdout: undefined,
      trials: tuned.study.trials.map((trial) => ({ ...trial, attrs: undefined })),
    }).doubt === 'noise',
}));

function rate(some: typeof judged, doubt: 'overtuned' | 'noise'): string {
  return `${Math.round((100 * some.filter((each) => each[doubt]).length) / some.length)}% of ${some.length}`;
}

printHead(
  'Studies',
  '`overtuned`, tuning models',
  '`overtuned`, unseen models',
  'Called noise without a held-out score',
);
for (const [name, belongs] of Object.entries(GROUPS)) {
  const group = judged.filter(belongs);
  const [seen, unseen] = [true, false].map((wanted) => group.filter(({ isSeen }) => isSeen === wanted));
  printRow(name, rate(seen, 'overtuned'), rate(unseen, 'overtuned'), rate(group, 'noise'));
}

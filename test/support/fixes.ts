import { completeTrials, experiment } from './studies.ts';

export const importedStudy = (space, rows, more = {}) =>
  experiment([{ space, trials: rows.length, ended: 'imported', sampler: { kind: 'optuna' } }], {
    trials: completeTrials(rows),
    ...more,
  });

/** A finding with this fix, whatever the trials say. */
export const finding = (parameter, mend) => ({
  kind: 'wasted-range',
  parameter,
  step: 0,
  message: `Because of ${JSON.stringify(mend)}.`,
  evidence: { trials: [0] },
  mend: { label: 'Fix it', ...mend },
});

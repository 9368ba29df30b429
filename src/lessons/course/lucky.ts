import { float, formula, logFloat } from '../../objectives/gallery/problem.ts';
import { DATASETS } from '../../objectives/xgboost/datasets.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, tex } from './parts.ts';

export const LUCKY: LessonInput = {
  version: 1,
  title: 'Was the best trial lucky?',
  summary: 'Run it again. Then score a real model on rows that the search never saw.',
  experiment: {
    version: 1,
    objective: formula('0.3 + 0.03 * (log10(lr) + 2.5)**2 + noise(0.02)'),
    steps: [{ trials: 60, space: { lr: logFloat(0.0001, 0.1) } }],
  },
  stages: [
    {
      title: 'Run it again',
      panels: ['best'],
      reveal: { label: 'Run the best trial 20 more times', panels: ['reruns'] },
      intro:
        'Training is noisy: the same settings give a slightly different error each time. Here the noise is about 0.02, and the best of {trials} trials scored {best}.',
      question: {
        text: 'You train again with exactly those settings. What should you expect?',
        options: ['Usually a worse score', 'Better and worse equally often', 'The same score'],
        answer: 'Usually a worse score',
      },
      task: 'Run it again, with fresh noise each time.',
      check: [{ fact: 'rerunMean' }],
      explanation: paragraphs(
        '{rerunsWorse} of the 20 reruns were worse. Their mean is {rerunMean}, and not {best}. No setting here truly does better than 0.3.',
        'Picking the lowest score picks good settings and good luck together, and only the settings carry over. This is the **winner’s curse**. Report the reruns, and not the score that won. The Study view warns when a best trial may be luck.',
      ),
      formulas: [
        {
          tex: tex`\mathbb{E}\Bigl[\min_i\, (f_i + \varepsilon_i)\Bigr] \le \min_i f_i`,
          caption: tex`With true errors $f_i$ and noise $\varepsilon_i$ of mean 0, the lowest score is too low on average.`,
        },
      ],
    },
    {
      title: 'A real model',
      experiment: {
        version: 1,
        // A split whose validation rows are no easier than the rest, so that the whole gap is the search's doing.
        seed: 7,
        objective: { xgboost: { dataset: 'concrete', rounds: 15 } },
        steps: [
          {
            trials: 50,
            space: {
              learning_rate: logFloat(0.1, 1),
              max_depth: { type: 'int', low: 1, high: 6 },
              subsample: float(0.3, 1),
              colsample_bytree: float(0.3, 1),
              min_child_weight: logFloat(0.1, 10),
            },
          },
        ],
      },
      panels: ['rows'],
      reveal: { label: 'Train 50 models', panels: ['held-out'] },
      intro:
        'Now XGBoost, trained here in your browser, predicts the strength of concrete. TPE tunes it on the error over 52 **validation** rows. Another 770 rows are **held out**: the search never sees them.',
      question: {
        text: 'On the held-out rows, how will the winning model do?',
        options: ['Better than in validation', 'The same', 'Worse than in validation'],
        answer: 'Worse than in validation',
      },
      task: 'Run the search, and score every model on both sets of rows.',
      check: [{ fact: 'heldOut' }],
      explanation: paragraphs(
        'The winner’s error is {validation} in validation, but {heldOut} on held-out rows, where {betterHeldOut} of the other models beat it. The validation rows are not just easier: for the first ten models, whose settings were random, the mean gap is only {firstGap}.',
        'The search has **overfitted** those 52 rows (Cawley and Talbot 2010), which training again would not show. Validate on more rows, or cross-validate, and keep a test set that you use only once.',
      ),
    },
  ],
  references: [
    PAPERS.selection,
    `The data: ${DATASETS.concrete.credit}. doi:${DATASETS.concrete.doi}, CC BY 4.0.`,
  ],
};

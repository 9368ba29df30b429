import { float } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, TWO_DIPS, tex } from './parts.ts';

export const OPTIMISER: LessonInput = {
  version: 1,
  title: 'Be the optimiser',
  summary: 'Ten clicks on a hidden curve, against random search and TPE.',
  experiment: {
    version: 1,
    seed: 7,
    objective: TWO_DIPS,
    steps: [{ trials: 10, space: { x: float(0, 10) }, sampler: { kind: 'tpe', startupTrials: 4 } }],
  },
  stages: [
    {
      variants: [{ name: 'Random search', sampler: { kind: 'random' } }, { name: 'TPE' }],
      seeds: 100,
      panels: ['hunt'],
      intro:
        'A curve is hidden here. Think of x as a setting of your model, and of the height as its error. Each look, called a **trial**, costs an hour of training. You can afford ten.',
      question: {
        text: 'Suppose you picked all ten at random. How often would at least one land in the best tenth of the range?',
        options: ['One time in ten', 'About two times in three', 'Every time'],
        answer: 'About two times in three',
      },
      task: 'Find the lowest point that you can in ten trials. Click the plot, or use the slider under it.',
      check: [{ fact: 'clicks', atLeast: 10 }],
      explanation: paragraphs(
        'The best of the ten trials on the curve is {yours}. In the runs under it, random search found {found:Random search} and TPE {found:TPE}. Over 100 such runs of each, that beats random search {beaten:Random search} times and TPE {beaten:TPE} times.',
        'Luck is a strong rival: ten random trials reach the best tenth 65% of the time. But luck never learns.',
        'A person can learn from each trial, and so does **TPE**, the tree-structured Parzen estimator. After four random trials it looks for places that are like its good trials and unlike its poor ones. With ten trials that is only a slight edge, and it grows with more. The next two lessons show how it works.',
      ),
      formulas: [
        {
          tex: tex`1 - (1 - 0.1)^{10} \approx 0.65`,
          caption: 'Each random trial misses the best tenth with chance 0.9. You fail only if all ten miss.',
        },
      ],
    },
  ],
  references: [PAPERS.random, PAPERS.tpe],
};

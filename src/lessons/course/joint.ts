import { formula } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, SQUARE, tex } from './parts.ts';

const OPTUNA = { kind: 'optuna', gamma: 0.15 } as const;

const VARIANTS = [
  { name: 'Joint', sampler: { ...OPTUNA, multivariate: true } },
  { name: 'Independent', sampler: { ...OPTUNA, multivariate: false } },
];

const RANDOM = { name: 'random', trials: 100, space: SQUARE, sampler: { kind: 'random' } } as const;

export const JOINT: LessonInput = {
  version: 1,
  title: 'Joint or independent',
  summary: 'A ridge, and what each model makes of it.',
  experiment: {
    version: 1,
    objective: formula('(x - y)**2'),
    steps: [RANDOM, { name: 'TPE', trials: 10, space: SQUARE, sampler: OPTUNA }],
  },
  stages: [
    {
      title: 'Two models',
      variants: VARIANTS,
      view: { trial: 100, map: { layer: 'below' } },
      panels: ['map'],
      controls: ['variants'],
      intro:
        'Now there are two parameters, and a trial is good when x and y match. After 100 random trials the good ones lie along a diagonal ridge. The blue shading is $l$ from a **joint** model, in which each kernel is a spot on its trial.',
      question: {
        text: 'TPE can also fit x and y **independently**, with a curve for each. Where will $l$ be high then?',
        options: ['Along the ridge, as now', 'On and off the ridge alike', 'Only off the ridge'],
        answer: 'On and off the ridge alike',
      },
      task: 'Switch to the independent model.',
      check: [{ fact: 'tried', atLeast: 2 }],
      explanation: paragraphs(
        'The same good trials now give a grid of spots, many of them far from the ridge. One curve knows which x were good and the other which y, but neither knows which went **together**. So a good x from one end of the ridge is paired with a good y from the other.',
        'In Optuna this is the “multivariate” setting. Optuna 5 turns it on for a single objective; in Optuna 4 you have to ask for it.',
      ),
      formulas: [
        {
          tex: tex`l(x, y) = \sum_i w_i\, k_i(x)\, k_i(y)`,
          caption: 'Joint: each kernel keeps its x with its y.',
        },
        {
          tex: tex`l(x, y) = \sum_i w_i\, k_i(x) \sum_j w_j\, k_j(y)`,
          caption: 'Independent: every trial’s x is paired with every trial’s y.',
        },
      ],
    },
    {
      title: 'Does it matter?',
      variants: VARIANTS,
      panels: ['best', 'map'],
      controls: ['variants'],
      intro:
        'Each model now chooses ten more trials, after the same 100 random ones. A value of 0 is right on the ridge.',
      question: {
        text: 'Whose ten trials will lie closer to the ridge?',
        options: ['The joint model’s', 'The independent model’s', 'No difference'],
        answer: 'The joint model’s',
      },
      task: 'Switch models, and compare the last ten trials: those right of the dashed line.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'median value {typical}',
      explanation: paragraphs(
        'The joint model draws its candidates from along the ridge. The other lands there only when its separate picks for x and y happen to match.',
        'That does happen, so the joint model is not ahead on every run: on this ridge, about four runs in five. Prefer it when parameters interact, as learning rate and batch size often do.',
      ),
    },
  ],
  references: [PAPERS.components],
};

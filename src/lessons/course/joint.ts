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
        'Now there are two parameters, and a trial is good when x and y match. After 100 random trials the good ones lie along a diagonal ridge. The blue shading is $l$. In the **joint** model, each of its kernels is a spot on one trial.',
      question: {
        text: 'TPE can also fit x and y **independently**, with a curve for each. Where will $l$ be high then?',
        options: ['Only along the ridge', 'On and off the ridge alike', 'Only off the ridge'],
        answer: 'On and off the ridge alike',
      },
      task: 'Fit the independent model to the same trials.',
      check: [{ fact: 'tried', atLeast: 2 }],
      explanation: paragraphs(
        'In the independent model, the same good trials give a grid of spots, many of them far from the ridge. One curve knows which x were good and the other which y, but neither knows which went **together**. So a good x from one end of the ridge is paired with a good y from the other.',
        'In Optuna, **multivariate=True** is the joint model, and multivariate=False the independent one. Optuna 5 is joint by default for a single objective, and Optuna 4 is independent.',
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
      panels: ['last-step', 'best'],
      controls: ['variants'],
      intro:
        'Each model now chooses ten more trials, after the same 100 random ones. The map shows only those ten, and a value of 0 is right on the ridge.',
      question: {
        text: 'Whose ten trials will lie closer to the ridge?',
        options: ['The joint model’s', 'The independent model’s', 'No difference'],
        answer: 'The joint model’s',
      },
      task: 'Run the independent model too, and compare the two sets of ten. Among all the results, they are right of the dotted line.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'median of the last ten {typical}',
      explanation: paragraphs(
        'The joint model draws its candidates from along the ridge. The other lands there only when its separate picks for x and y happen to match.',
        'That does happen. Repeated with other seeds, the joint model is closer in about four runs out of five, and further in the fifth. Prefer it when parameters interact, as learning rate and batch size often do.',
      ),
    },
  ],
  references: [PAPERS.components],
};

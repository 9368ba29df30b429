import { float, type Plan } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { example, paragraphs, tex } from './parts.ts';

const WALL = { ...example('wall'), seed: 0 };
const [FIRST] = WALL.steps;

const widenedFor = (trials: number): Plan => ({
  ...WALL,
  steps: [FIRST, { name: 'widened', trials, space: { ...FIRST.space, reg_alpha: float(0, 2) } }],
});

export const RANGES: LessonInput = {
  version: 1,
  title: 'The range was too narrow',
  summary: 'Widen it, and see what three samplers do next. Then narrow it.',
  experiment: WALL,
  stages: [
    {
      title: 'Widen',
      view: { curves: 'slice' },
      panels: ['densities', 'map', 'best'],
      controls: ['run'],
      intro:
        'In the first 40 trials, the good ones piled up against the upper bound of reg_alpha, at 1. That is the sign of a range that is too narrow. The map shows what a real study would hide: the best value lies outside the first range.',
      question: {
        text: 'You widen the range. What does TPE do with the 40 trials that it has?',
        options: ['Starts again without them', 'Keeps learning from all of them', 'Stretches them to fit'],
        answer: 'Keeps learning from all of them',
      },
      task: 'Drag the right-hand wall from 1 out to about 2 (or focus it and use the arrow keys). Then press Run.',
      check: [
        {
          fact: 'high:reg_alpha',
          atLeast: 1.6,
          hint: 'The wall is at {high:reg_alpha}. Drag it further, and run again.',
        },
        {
          fact: 'outOfRange',
          is: 0,
          hint: 'Some trials are now out of range. Drag the left-hand wall back to 0.',
        },
        { fact: 'beyond:reg_alpha', atLeast: 1, hint: 'Now press Run.' },
      ],
      solution: { ranges: { reg_alpha: { high: 2 } }, run: true },
      explanation: paragraphs(
        'Nothing was thrown away: the model now has {used} trials. Of the {stepTrials} new ones, {beyond:reg_alpha} went past the old wall. The best value was {bestBefore}, and is now {best}.',
        'A kernel is cut off at the bounds. Move a bound, and the same kernels spill over onto the new ground.',
      ),
      formulas: [
        {
          tex: tex`k_i(x) = \frac{\mathcal{N}(x;\ x_i, \sigma_i^2)}{\int_a^b \mathcal{N}(t;\ x_i, \sigma_i^2)\, dt}`,
          caption:
            'A kernel on the range from $a$ to $b$. The old trials are fitted again with the new bounds.',
        },
      ],
    },
    {
      title: 'Three samplers',
      view: { curves: 'slice' },
      experiment: widenedFor(5),
      variants: [
        { name: 'TPE' },
        { name: 'Stock Optuna', sampler: { kind: 'optuna' } },
        { name: 'Frontier TPE', sampler: { kind: 'frontier' } },
      ],
      panels: ['map', 'race'],
      controls: ['variants'],
      intro:
        'Here the wall has moved to 2 after the same 40 trials, and there is time for only five more. The best reg_alpha is 1.6. TPE draws its candidates near its good trials, so it only **creeps** past the old wall.',
      question: {
        text: 'What will stock Optuna do with its five trials?',
        options: ['Creep in the same way', 'Spread over the whole new range', 'Stay inside the old range'],
        answer: 'Creep in the same way',
      },
      task: 'Run the other two, and see how far each gets. One run may be luck, so then race all three.',
      check: [
        { fact: 'tried', atLeast: 3, hint: 'Run each of the other two on its own, too.' },
        { fact: 'seeds', atLeast: 50 },
      ],
      tally: 'reached {most:reg_alpha}, best {best}',
      explanation: paragraphs(
        '**Stock Optuna** keeps the old trials too, and they hold it near the old wall. It also fits reg_alpha apart from the other parameter, because its range has changed.',
        '**Frontier TPE**, this playground’s own, does not wait to be led. It sends its first trials onto the new ground as probes, and goes on from what they find. It was the best of the three on {wins:Frontier TPE} of {seeds} seeds, TPE on {wins:TPE} and stock Optuna on {wins:Stock Optuna}.',
      ),
    },
    {
      title: 'Narrow',
      view: { curves: 'slice' },
      experiment: widenedFor(40),
      panels: ['densities', 'map', 'best'],
      intro:
        'Forty trials after widening, the left half of the range is plainly poor. You can stop searching there.',
      question: {
        text: 'What happens to the trials that a narrower range leaves outside?',
        options: ['They are deleted', 'They are set aside', 'They move to the new wall'],
        answer: 'They are set aside',
      },
      task: 'Drag the left-hand wall from 0 to 1 or beyond.',
      check: [
        { fact: 'low:reg_alpha', atLeast: 1 },
        { fact: 'outOfRange', atLeast: 1 },
      ],
      solution: { ranges: { reg_alpha: { low: 1 } } },
      explanation: paragraphs(
        'The {outOfRange} hollow trials are out of range. TPE makes its cut and fits its curves with the other {used}.',
        'The study still has all {trials}. Drag the wall back, and they count again.',
      ),
    },
  ],
};

import type { PrunerInput } from '../../core/pruners/registry.ts';
import type { PlanStep } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { example, PAPERS, paragraphs } from './parts.ts';

const STEADY = example('pruning');
const SLOW = example('slow-starters');

const halvingFrom = (minResource: number): PrunerInput => ({
  kind: 'halving',
  minResource,
  reductionFactor: 3,
});

/** Random trials are the same under every pruner, so a trial can be followed from one run to the next. */
const atRandom = (pruner?: PrunerInput): PlanStep[] => [
  { ...SLOW.steps[0], trials: 40, sampler: { kind: 'random' }, pruner },
];

const withTpe = (pruner?: PrunerInput): PlanStep[] => [{ ...SLOW.steps[0], trials: 40, pruner }];

export const PRUNING: LessonInput = {
  version: 1,
  title: 'Pruning slow starters',
  summary: 'Successive halving and Hyperband save training, and can stop the trial that would have won.',
  cover: { part: 4 },
  experiment: { ...SLOW, steps: atRandom() },
  stages: [
    {
      title: 'Median',
      experiment: STEADY,
      variants: [
        { name: 'Train every trial in full', steps: [{ ...STEADY.steps[0], pruner: undefined }] },
        { name: 'Stop those that lag' },
      ],
      panels: ['curves'],
      controls: ['variants'],
      intro:
        'A sampler chooses **what** to try. A **pruner** chooses **how long** to train it. Here 50 trials train for up to 20 epochs each, and each line is one trial’s error.',
      question: {
        text: 'Suppose trials stop once they lag behind the median. What happens?',
        options: [
          'Less training, a far worse best',
          'Less training, about the same best',
          'Nothing is saved',
        ],
        answer: 'Less training, about the same best',
      },
      task: 'Switch the pruner on.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: '{epochs} epochs, best {best}',
      explanation:
        'Both runs found the same best, and the pruned one took about half of the epochs. It works because these curves seldom cross: a poor start foretells a poor end.',
    },
    {
      title: 'Halving',
      variants: [
        { name: 'Train every trial in full' },
        { name: 'Halve from epoch 1', steps: atRandom(halvingFrom(1)) },
      ],
      panels: ['rungs'],
      controls: ['variants'],
      intro: paragraphs(
        '**Successive halving** is bolder. It compares trials at **rungs**, here epochs 1, 3, 9 and 27, and only the best third at each rung go on.',
        'In this new problem, a high learning rate drops fast and then stalls, and a lower one starts slowly and ends better.',
      ),
      question: {
        text: 'Suppose the same 40 trials run under successive halving. What happens?',
        options: ['Far less training, the same best', 'Far less training, a worse best', 'Nothing is saved'],
        answer: 'Far less training, a worse best',
      },
      task: 'Switch the pruner on.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: '{epochs} epochs, best {best}',
      explanation:
        'It took less than a fifth of the epochs, and it stopped the trial that would have won. These curves cross, so the first rung picks the quick starters. The pruned run shows no sign of its loss: a curve that is cut short never shows how it would have ended.',
    },
    {
      title: 'First rung',
      view: { prunerIf: halvingFrom(1) },
      panels: ['rungs'],
      intro:
        'Here all 40 trials were trained in full, so any pruner can be replayed on their curves. The dotted lines are what it would never train, and the red one is the best trial.',
      question: {
        text: 'Suppose the first rung comes just late enough for the best trial to survive. How much training is still saved?',
        options: ['Hardly any', 'About a quarter', 'More than half'],
        answer: 'More than half',
      },
      task: 'Drag the first rung to the right, until the best trial survives.',
      check: [
        { fact: 'survives', is: true },
        {
          fact: 'saved',
          atLeast: 51,
          hint: 'It survives, but the rung is later than it needs to be. Move it back a little.',
        },
      ],
      solution: { view: { prunerIf: halvingFrom(4) } },
      explanation:
        'With the first rung at epoch {firstRung} the best trial survives, and {saved}% of the epochs are still saved. A rung need not wait for the end, only until the good trials have caught up. In your own study, train a few trials in full and see where their curves cross.',
    },
    {
      title: 'Hyperband',
      experiment: { ...SLOW, steps: withTpe({ kind: 'hyperband', maxResource: 30 }) },
      variants: [
        { name: 'Halving from 1', steps: withTpe(halvingFrom(1)) },
        { name: 'Hyperband' },
        { name: 'Halving from 9', steps: withTpe(halvingFrom(9)) },
        { name: 'No pruner', steps: withTpe() },
      ],
      seeds: 20,
      epochs: 450,
      panels: ['race', 'rungs'],
      intro: paragraphs(
        'What if you cannot tell where the curves cross? **Hyperband** (Li et al. 2018) hedges. It deals trials into **brackets**, each a successive halving of its own, here with a first rung at epoch 1, 3, 9 or 27.',
        'In this race TPE gets 450 epochs under each pruner, so whatever a pruner saves buys more trials.',
      ),
      question: {
        text: 'Where will Hyperband end?',
        options: ['Ahead of both halvings', 'Between them', 'Behind both'],
        answer: 'Between them',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 20 }],
      explanation: paragraphs(
        'Its median best is {median:Hyperband}, between {median:Halving from 9} for the patient halving and {median:Halving from 1} for the hasty one. It insures against a rung that is too early, and pays by giving many trials to just such a bracket. With no pruner the median is {median:No pruner}: on slow starters, hasty pruning is worse than none.',
        'A pruner is no rival to TPE, and the two work together. Here, as in Optuna 4.9 and 5, TPE learns from the trials of all brackets.',
      ),
    },
  ],
  references: [PAPERS.hyperband],
};

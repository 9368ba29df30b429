import { float, formula, logFloat } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { example, PAPERS, tex } from './parts.ts';

const CONSTRAINED = example('constrained');

export const REAL_WORLD: LessonInput = {
  version: 1,
  title: 'The real world',
  summary: 'Log scales, conditional parameters, constraints and parallel workers.',
  cover: { part: 3 },
  experiment: {
    version: 1,
    objective: formula('(log10(lr) + 4)**2'),
    steps: [{ trials: 30, space: { lr: float(0.000001, 1) } }],
  },
  stages: [
    {
      title: 'Log scales',
      variants: [
        { name: 'Plain scale' },
        { name: 'Log scale', steps: [{ trials: 30, space: { lr: logFloat(0.000001, 1) } }] },
      ],
      panels: ['densities'],
      controls: ['variants'],
      intro:
        'This learning rate may be anywhere from 0.000001 to 1. The best is 0.0001, and TPE has had 30 trials.',
      question: {
        text: 'On a plain scale, how much of the range lies below 0.001?',
        options: ['A half', 'A tenth', 'A thousandth'],
        answer: 'A thousandth',
      },
      task: 'Search the same range on a log scale.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'best {best} at lr = {bestAt:lr}',
      explanation:
        'On the plain scale, everything that matters is squeezed into a sliver far thinner than a kernel. On a log scale each factor of ten gets the same room, so half of the range lies below 0.001. Use one when you are unsure of the number of zeros.',
      formulas: [
        {
          tex: tex`u = \log(\text{lr}) \qquad \log 10^{-6} \le u \le \log 1`,
          caption: 'TPE fits its kernels and draws its candidates in $u$.',
        },
      ],
    },
    {
      title: 'Conditions',
      experiment: example('conditional'),
      view: { trial: 76, parameter: 'optimizer' },
      panels: ['densities', 'tree'],
      intro:
        'Some parameters exist only for some choices, as the tree shows. Here momentum belongs to the optimizer sgd, and beta2 to adam. For a choice such as the optimizer, $l$ and $g$ are bars, not curves.',
      question: {
        text: 'Which trials teach TPE about momentum?',
        options: ['All of them', 'Only those that used sgd', 'Only the good ones'],
        answer: 'Only those that used sgd',
      },
      task: 'Click momentum in the tree, or choose it above the plot.',
      check: [{ fact: 'parameter', is: 'momentum' }, { fact: 'modelled:momentum' }],
      solution: { view: { parameter: 'momentum' } },
      explanation:
        'The curves for momentum come from the {modelled:momentum} trials, of {used} so far, that used sgd. TPE picks the optimizer first, and then only the parameters on that branch. These branches are the “tree” in its name.',
    },
    {
      title: 'Constraints',
      experiment: CONSTRAINED,
      view: { trial: 10 },
      panels: ['player', 'map'],
      intro:
        'A trial can score well and still be unusable: too slow, say, or too large. Here x + y may be at most 2, and the bottom of the bowl is in the red part, which breaks this rule.',
      question: {
        text: 'Where will the good trials gather?',
        options: ['Along the edge of the red part', 'At the bottom of the bowl', 'Far from the red part'],
        answer: 'Along the edge of the red part',
      },
      task: 'Play or drag the timeline to trial 50 or later.',
      check: [{ fact: 'trial', atLeast: 50 }],
      solution: { view: { trial: 60 } },
      explanation:
        'Only the ranking changes: a trial that breaks a constraint ranks behind all that keep it, however low its value. TPE cannot see the edge, so it still steps over, in {infeasible} of the {trials} trials so far. The best that keeps the rule has {best}; the best possible is 2.',
      formulas: [
        {
          tex: tex`\text{violation} = \sum_j \max\bigl(0,\ c_j(x)\bigr)`,
          caption: 'Trials with no violation are ranked by value, and the others after them by violation.',
        },
      ],
    },
    {
      title: 'Workers',
      experiment: example('parallel'),
      variants: [
        { name: 'Ignore running trials', sampler: { kind: 'tpe', constantLiar: false } },
        { name: 'Count them as poor' },
      ],
      view: { trial: 40, curves: 'slice' },
      panels: ['densities'],
      controls: ['variants'],
      intro:
        'With eight workers, each trial is chosen while seven others are still running: the squares. A TPE that ignores those cannot tell that a spot is already being tried.',
      question: {
        text: 'What if TPE pretended that the running trials had turned out poor?',
        options: ['The workers would bunch up', 'The workers would spread out', 'Nothing would change'],
        answer: 'The workers would spread out',
      },
      task: 'Count them as poor. Compare the gap from a new trial to the nearest running one, as a share of the range.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'typical gap {crowding}%',
      explanation:
        'Counted as poor, each running trial adds an orange kernel, so $l / g$ dips where a worker is already busy and the next one goes elsewhere. The lie is dropped when the real value arrives. Optuna calls this the **constant liar**.',
    },
  ],
  references: [PAPERS.tpe],
};

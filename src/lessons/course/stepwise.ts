import type { Plan } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { example, paragraphs, tex } from './parts.ts';

/** The plan as it is, and one step of as many trials over all of its parameters. */
function bothWays({ steps }: Plan): LessonInput['stages'][number]['variants'] {
  const trials = steps.reduce((sum, step) => sum + step.trials, 0);
  const space = Object.fromEntries(steps.flatMap((step) => Object.entries(step.space)));
  return [{ name: 'Stepwise' }, { name: 'All at once', steps: [{ name: 'all at once', trials, space }] }];
}

const [APART, VALLEY] = [example('stepwise-wins'), example('stepwise-stalls')];

const OPTIONS = ['Much better', 'About the same', 'Much worse'];

export const STEPWISE: LessonInput = {
  version: 1,
  title: 'Stepwise tuning',
  summary: 'One parameter after another: when that works, and when it stalls.',
  cover: { part: 2 },
  experiment: APART,
  stages: [
    {
      title: 'Six parameters',
      variants: bothWays(APART),
      panels: ['best'],
      controls: ['variants'],
      intro:
        '**Stepwise tuning** tunes one parameter, holds it at its best value, and moves to the next. Here six parameters get 25 trials each. They do not interact: the best x1 is the same whatever the others are.',
      question: {
        text: 'How would TPE do with the same 150 trials on all six at once?',
        options: OPTIONS,
        answer: 'Much worse',
      },
      task: 'Run it all at once, and compare the best values. Lower is better.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'best {best} in {trials} trials',
      explanation: paragraphs(
        'Six searches along a line are far easier than one search in six dimensions, where a trial is good only if all six values are good together.',
        'Tuned stepwise, each step puts one parameter right, and no later step can spoil it. Optuna’s LightGBMTuner works in steps like these.',
      ),
      formulas: [
        {
          tex: tex`\min_{x_1, \dots, x_6} \sum_i f_i(x_i) = \sum_i \min_{x_i} f_i(x_i)`,
          caption: 'A sum of separate parts can be minimised part by part.',
        },
      ],
    },
    {
      title: 'A valley',
      experiment: VALLEY,
      variants: bothWays(VALLEY),
      panels: ['map', 'best'],
      controls: ['variants'],
      intro:
        'Now there are just two parameters, tuned in turn: x, y, x, y. But the good values lie in a narrow diagonal valley, so the best x depends on y. Stepwise tuning starts at the bottom left, and the lowest point is at the cross.',
      question: {
        text: 'How would TPE do with the same 80 trials on both at once?',
        options: OPTIONS,
        answer: 'Much better',
      },
      task: 'Run it all at once, and compare the two maps.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'best {best} in {trials} trials',
      explanation: paragraphs(
        'Moving x or y alone climbs the side of the valley, so each step gains only a little. The way down needs both to move together.',
        'Put parameters that interact in the **same step**, and give the others steps of their own.',
      ),
      formulas: [
        {
          tex: tex`f = 10\,(x - y)^2 + \tfrac14 (x + y - 6)^2`,
          caption: 'The valley. Its lowest point is at x = y = 3, and the steps start from x = y = −4.',
        },
        {
          tex: tex`x_{\text{best}} - 3 = \tfrac{39}{41}\,(y - 3)`,
          caption: 'Even a perfect step in x leaves it 95% as far from the optimum as y is.',
        },
      ],
    },
  ],
};

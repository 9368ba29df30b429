import { float, formula } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, SQUARE, tex } from './parts.ts';

/** With next to no prior, and few candidates from its tails, l keeps the search where it has been. */
const GREEDY = { kind: 'tpe', startupTrials: 2, priorWeight: 0.001, gamma: 0.25, candidates: 4 } as const;

const RIVALS = [
  { name: 'Exploit' },
  { name: 'Balanced', sampler: { kind: 'tpe', startupTrials: 20 } } as const,
  { name: 'Explore', sampler: { kind: 'random' } } as const,
];

export const EXPLORE: LessonInput = {
  version: 1,
  title: 'Explore or exploit',
  summary: 'Look around, or dig where it looks good? Three searches race on two landscapes.',
  cover: { part: 2 },
  experiment: {
    version: 1,
    objective: formula('(x - 1)**2 + (y + 2)**2'),
    steps: [{ trials: 40, space: SQUARE, sampler: GREEDY }],
  },
  stages: [
    {
      title: 'One bowl',
      variants: RIVALS,
      panels: ['race', 'map'],
      intro:
        'A trial can look somewhere new, or refine what looks good. Three searches get 40 trials. **Exploit**, on the map, is a TPE that stays near its good trials after only 2 random ones. **Explore** is all random. **Balanced** explores for 20, then runs the usual TPE.',
      question: {
        text: 'On a single bowl, which is the best of the three on the most seeds?',
        options: ['Exploit', 'Balanced', 'Explore'],
        answer: 'Exploit',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 50 }],
      explanation:
        'Exploit was the best of the three on {wins:Exploit} of {seeds} seeds, Balanced on {wins:Balanced} and Explore on {wins:Explore}. With one bowl, any good trial points the right way, and there is nothing else to discover. Trials spent looking around are trials not spent closing in.',
    },
    {
      title: 'Two dips',
      experiment: {
        version: 1,
        // One of the many on which it stays in the wide dip.
        seed: 2,
        objective: formula('min(1 + 0.1 * (x - 3)**2, 3 * (x - 8.5)**2)'),
        steps: [{ trials: 40, space: { x: float(0, 10) }, sampler: GREEDY }],
      },
      variants: RIVALS,
      panels: ['race', 'densities'],
      intro:
        'The same three meet a wide dip that goes down to 1, and a narrow one that goes down to 0. The plot along x shows one run of Exploit, which never finds the narrow one.',
      question: {
        text: 'Which is the best of the three on the most seeds now?',
        options: ['Exploit', 'Balanced', 'Explore'],
        answer: 'Balanced',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 50 }],
      explanation: paragraphs(
        'Balanced was the best of the three on {wins:Balanced} seeds, Exploit on {wins:Exploit} and Explore on {wins:Explore}. Exploit’s median is {median:Exploit}: it often polishes the wrong dip. Explore finds the right one, but only roughly.',
        'No balance wins everywhere, and you seldom know your landscape. So TPE hedges: it begins with random trials, and its prior keeps every place possible.',
      ),
      formulas: [
        {
          tex: tex`1 - (1 - 0.115)^{20} \approx 0.91 \qquad 1 - (1 - 0.115)^{2} \approx 0.22`,
          caption:
            'Values below 1 take up 11.5% of the range. These are the chances that 20 random trials find one, and that 2 do.',
        },
      ],
    },
  ],
  references: [PAPERS.review, PAPERS.components],
};

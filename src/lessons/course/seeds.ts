import { formula } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, SQUARE, tex } from './parts.ts';

const RIVALS = [{ name: 'TPE' }, { name: 'Random search', sampler: { kind: 'random' } } as const];

export const SEEDS: LessonInput = {
  version: 1,
  title: 'One seed proves nothing',
  summary: 'TPE against random search over many seeds, on two landscapes.',
  cover: { part: 3 },
  experiment: {
    version: 1,
    seed: 3,
    objective: formula('(x - 1)**2 + (y + 2)**2'),
    steps: [{ trials: 30, space: SQUARE }],
  },
  stages: [
    {
      title: 'One run',
      variants: RIVALS,
      panels: ['map', 'best'],
      controls: ['variants'],
      intro:
        'Every sampler rolls dice, and the **seed** fixes how they fall. TPE has had 30 trials on a simple bowl, with one particular seed.',
      question: {
        text: 'Can random search beat TPE on a problem this easy?',
        options: ['No, never', 'Yes, now and then', 'Yes, usually'],
        answer: 'Yes, now and then',
      },
      task: 'Run random search on the same seed.',
      check: [{ fact: 'tried', atLeast: 2 }],
      tally: 'best {best}',
      explanation:
        'Random search won, with one lucky trial. The run is real, but its seed was picked from the first few because this happens on it. A plot of a single run can show whatever its author hoped to see.',
    },
    {
      title: 'Fifty runs',
      variants: RIVALS,
      panels: ['race', 'map'],
      intro:
        'A fair test runs both samplers on many seeds, with the same number of trials, and counts the wins.',
      question: {
        text: 'On the same bowl, how many of 50 seeds will TPE win?',
        options: ['About half', 'Most, but not all', 'All 50'],
        answer: 'Most, but not all',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 50 }],
      explanation: paragraphs(
        'TPE won {wins:TPE} seeds and random search {wins:Random search}. Their median results were {median:TPE} and {median:Random search}. Tossing a coin would almost never give so lopsided a score.',
        'Yet the two clouds of results overlap, which is why one run could mislead.',
      ),
      formulas: [
        {
          tex: tex`p = 2 \sum_{i = w}^{n} \binom{n}{i} \frac{1}{2^n}`,
          caption:
            'The sign test: the chance that either of two equal samplers wins $w$ or more of $n$ untied seeds, for $w$ above half.',
        },
      ],
    },
    {
      title: 'A hidden hole',
      experiment: {
        version: 1,
        objective: formula(
          'slope = 1 + 0.05 * ((x + 3)**2 + (y + 3)**2)',
          'hole = (x - 3.5)**2 + (y - 3.5)**2',
          'hole if hole < 1 else slope',
        ),
        steps: [{ trials: 80, space: SQUARE }],
      },
      variants: RIVALS,
      panels: ['race', 'map'],
      intro:
        'This landscape slopes gently down to a value of 1 at the bottom left. But the real prize is a small hole at the top right, and nothing around it hints that it is there. The map shows one run of TPE.',
      question: {
        text: 'Over 50 seeds of 80 trials, which sampler wins more often?',
        options: ['TPE', 'Random search', 'Neither'],
        answer: 'Random search',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 50 }],
      explanation: paragraphs(
        'Random search won {wins:Random search} seeds and TPE {wins:TPE}. Unless it hits the hole by luck, TPE follows the slope and spends its trials polishing the wrong answer. Random search learns nothing, so it cannot be misled.',
        'TPE is a bet that good trials lie near other good trials. To learn whether that bet pays on a problem like yours, race it.',
      ),
      formulas: [
        {
          tex: tex`1 - \Bigl(1 - \frac{\pi}{100}\Bigr)^{80} \approx 0.92`,
          caption: 'The hole covers about 3% of the square, so 80 random trials nearly always hit it.',
        },
      ],
    },
  ],
  references: [PAPERS.random],
};

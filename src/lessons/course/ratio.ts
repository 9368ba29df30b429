import { float } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, TWO_DIPS, tex } from './parts.ts';

export const RATIO: LessonInput = {
  version: 1,
  title: 'Why the ratio',
  summary: 'Guess the winning candidate. It need not be where most good trials are.',
  experiment: {
    version: 1,
    // Chosen so that the winner is far from the peak of l, and the letters have room.
    seed: 140,
    objective: TWO_DIPS,
    steps: [{ trials: 28, space: { x: float(0, 10) }, sampler: { kind: 'tpe', candidates: 4, gamma: 0.25 } }],
  },
  stages: [
    {
      title: 'Pick the winner',
      panels: ['guess'],
      intro:
        'This search has spent most of its trials in the shallow dip, and counts the best quarter as good. For its next trial, TPE draws some **candidates** at random from the blue curve $l$: here four, A to D. It will run only one.',
      question: {
        text: 'What makes a place promising to TPE?',
        options: ['A high blue curve', 'A low orange curve', 'Blue high compared with orange'],
        answer: 'Blue high compared with orange',
      },
      task: 'Compare the two curves at each letter, and click the candidate that TPE will run.',
      check: [{ fact: 'guess' }],
      explanation: paragraphs(
        'TPE runs {winner}. Of the four, the blue curve is highest at {likeliest}, but many trials there turned out ordinary, so the orange curve is high too.',
        'TPE divides one by the other, and runs the candidate with the highest $l / g$, the purple curve. It asks “what share of the trials around here were good?”, and not “where are the most good trials?”.',
      ),
      formulas: [
        {
          tex: tex`x_{\text{next}} = \operatorname*{arg\,max}_{x \,\in\, \text{candidates}} \frac{l(x)}{g(x)}`,
          caption: 'The whole rule.',
        },
        {
          tex: tex`P(\text{good} \mid x) = \frac{\gamma\, l(x)}{\gamma\, l(x) + (1 - \gamma)\, g(x)}`,
          caption: 'By Bayes’ rule, the chance that a trial at x turns out good. It rises with $l / g$.',
        },
      ],
    },
    {
      title: 'More candidates',
      panels: ['densities'],
      controls: ['candidates'],
      intro:
        'This is the same decision. The triangles in the bottom row are the candidates, and the star is the winner. TPE usually draws 24.',
      question: {
        text: 'With 200 candidates, where will the winner be?',
        options: ['At the peak of $l$', 'Anywhere: the draws are random', 'At the peak of $l / g$'],
        answer: 'At the peak of $l / g$',
      },
      task: 'Raise the number of candidates to 200.',
      check: [{ fact: 'candidates', atLeast: 200 }],
      solution: { settings: { candidates: 200 } },
      explanation: paragraphs(
        'The winner is at x = {next:x}. The peak of $l / g$ is at {ratioPeak:x}, and the peak of $l$ at {peak:x}.',
        'So $l$ proposes, and $l / g$ decides. More candidates make TPE greedier. With a single one there is nothing to decide, and the trial is just a draw from $l$.',
        'That is all of TPE: **split, fit, draw, pick**, and again for the next trial.',
      ),
      formulas: [
        {
          tex: tex`\begin{gathered} x_1, \dots, x_n \sim l \\ \text{score}_i = \log l(x_i) - \log g(x_i) \end{gathered}`,
          caption: 'Scores are compared as logarithms. In Optuna, $n$ is n_ei_candidates.',
        },
      ],
    },
  ],
  references: [PAPERS.tpe],
};

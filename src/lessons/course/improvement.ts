import { float } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, TWO_DIPS, tex } from './parts.ts';
import { RATIO } from './ratio.ts';

export const IMPROVEMENT: LessonInput = {
  version: 1,
  title: 'Expected improvement',
  summary: 'Why l / g? What a trial can gain, and where it is expected to gain most.',
  experiment: {
    version: 1,
    objective: TWO_DIPS,
    steps: [{ trials: 30, space: { x: float(0, 10) }, sampler: { kind: 'tpe', startupTrials: 30 } }],
  },
  stages: [
    {
      title: 'Below the cut',
      panels: ['improvement'],
      controls: ['cut'],
      intro:
        'Why should $l / g$ be the right score? Start from what we want: a trial that beats the cut, the dashed line. Its **improvement** is how far below the line it lands: a blue stem.',
      question: {
        text: 'One trial lands just above the cut, and another far above. Which has more improvement?',
        options: ['The one just above', 'The one far above', 'Both have none'],
        answer: 'Both have none',
      },
      task: 'Raise the good share to 0.3 or more, and watch the stems.',
      check: [{ fact: 'gamma', atLeast: 0.3 }],
      solution: { settings: { gamma: 0.3 } },
      explanation: paragraphs(
        'The cut is now at {cut}. The {good} good trials beat it by {gain} on average, and the other {rest} count as zero.',
        'A bad trial does no harm beyond its cost, because you keep only the best. So a gamble can be worth more than a safe, middling bet.',
      ),
      formulas: [
        {
          tex: tex`I(y) = \max(y^* - y,\ 0)`,
          caption: 'The improvement of a value $y$ on the cut $y^*$, when lower is better.',
        },
      ],
    },
    {
      title: 'Where to expect it',
      experiment: { ...RATIO.experiment, title: 'Expected improvement' },
      panels: ['densities'],
      reveal: { label: 'Draw the expected improvement', panels: ['expected'] },
      intro:
        'This is the search from lesson 3. A new trial’s **expected improvement** is its chance of being good, times what a good trial gains. TPE can estimate that at every x from $l$ and $g$.',
      question: {
        text: 'Where will expected improvement be highest?',
        options: ['At the peak of $l$', 'At the peak of $l / g$', 'At a bound of the range'],
        answer: 'At the peak of $l / g$',
      },
      task: 'Draw it, and compare the peaks.',
      check: [{ fact: 'revealed' }],
      explanation: paragraphs(
        'Expected improvement peaks at {expectedPeak:x}, and $l / g$ at {ratioPeak:x}. They always agree. TPE’s model gives every good trial the same expected gain, here {gain}, wherever it lies. That leaves the chance of being good, which rises with $l / g$ (Bergstra et al. 2011).',
        'That is also its blind spot: it cannot tell a place that is barely good from one that is far better.',
      ),
      formulas: [
        {
          tex: tex`p(x \mid y) = \begin{cases} l(x) & y < y^* \\ g(x) & y \ge y^* \end{cases}`,
          caption: tex`TPE’s model: where a trial lies depends only on its side of the cut. A share $\gamma$ of trials is below it.`,
        },
        {
          tex: tex`\begin{aligned} \mathrm{EI}(x) &= \int_{-\infty}^{y^*} (y^* - y)\, \frac{p(x \mid y)\, p(y)}{p(x)}\, dy \\ &= \frac{l(x)}{p(x)} \int_{-\infty}^{y^*} (y^* - y)\, p(y)\, dy \end{aligned}`,
          caption: tex`By Bayes’ rule. The last integral has no x in it: it is $\gamma$ times the mean gain $A$ of a good trial.`,
        },
        {
          tex: tex`\mathrm{EI}(x) = \frac{\gamma A}{\gamma + (1 - \gamma)\, g(x) / l(x)}`,
          caption: tex`With $p(x) = \gamma\, l(x) + (1 - \gamma)\, g(x)$. Only $g / l$ depends on x. Song et al. (2022) go on to weigh each trial by its own gain.`,
        },
      ],
    },
  ],
  references: [PAPERS.tpe, PAPERS.improvement, PAPERS.likelihoodFree],
};

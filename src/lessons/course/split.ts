import { float } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, TWO_DIPS, tex } from './parts.ts';

export const SPLIT: LessonInput = {
  version: 1,
  title: 'Good and the rest',
  summary: 'Move the cut, and watch two curves form from the trials.',
  experiment: {
    version: 1,
    objective: TWO_DIPS,
    steps: [{ trials: 30, space: { x: float(0, 10) }, sampler: { kind: 'tpe', startupTrials: 30 } }],
  },
  stages: [
    {
      title: 'The cut',
      panels: ['densities'],
      controls: ['cut'],
      intro:
        'The top row has 30 random trials on the curve from lesson 1. TPE ranks them and makes one cut: the best tenth are **good** (blue), the others are **the rest** (orange). The middle row shows where each group lies: the curves $l$ and $g$. The bottom row can wait for lesson 3.',
      question: {
        text: 'If half of the trials counted as good, what would the blue curve $l$ do?',
        options: ['Grow one sharper peak', 'Spread over both dips', 'Stay as it is'],
        answer: 'Spread over both dips',
      },
      task: 'Move the cut until half of the trials are good: drag its dashed line, or use the slider.',
      check: [{ fact: 'good', atLeast: 15 }],
      solution: { settings: { gamma: 0.5 } },
      explanation: paragraphs(
        'Now {good} trials are good and {rest} are the rest. Trials in the shallow dip have turned blue, so $l$ has a hill there too. The dotted curves are the old ones.',
        'The cut is all that TPE takes from the values. It never tries to draw the green curve: it asks only **where** the good trials are.',
      ),
      formulas: [
        {
          tex: tex`n_{\text{good}} = \min\bigl(\lceil \gamma\, n \rceil,\ 25\bigr)`,
          caption: 'How many of $n$ trials are good. Optuna calls the two groups “below” and “above”.',
        },
        {
          tex: tex`\begin{aligned} l(x) &= p(x \mid \text{good}) \\ g(x) &= p(x \mid \text{the rest}) \end{aligned}`,
          caption: 'Both are densities: the area under each is 1.',
        },
      ],
    },
    {
      title: 'Kernels',
      view: { trial: 3 },
      panels: ['player', 'kernels'],
      intro:
        'Where do the curves come from? Every trial adds one bump, a **kernel**, centred on its x. In the bottom row, blue bumps add up to $l$, and orange ones to $g$. This is the same study, played from its first trials.',
      question: {
        text: 'As the orange trials crowd together, what happens to their bumps?',
        options: ['They get narrower', 'They get wider', 'They keep their width'],
        answer: 'They get narrower',
      },
      task: 'Press Play, and watch the bumps arrive up to trial 30.',
      check: [{ fact: 'trial', atLeast: 30 }],
      solution: { view: { trial: 30 } },
      explanation: paragraphs(
        'A bump is as wide as the larger gap to its two neighbours. In $g$ the widths now run from {narrowest:x} in a crowd to {widest:x} beside a gap.',
        'The {good} blue trials crowd too, yet their bumps are {goodWidth:x} wide. That is a **floor** on the width, which is high for a small group: so few trials are too little to be sure of.',
        'The flat dashed curve in each colour is the **prior**. It spans the whole range, so no x is ever ruled out.',
      ),
      formulas: [
        {
          tex: tex`l(x) = w_0\, k_0(x) + \sum_{i \,\in\, \text{good}} w_i\, k_i(x)`,
          caption:
            'Kernel $i$ is a normal density around trial $i$, cut off at the bounds. Kernel 0 is the prior. The weights add up to 1, and $g$ is built in the same way.',
        },
        {
          tex: tex`\begin{aligned} \sigma_i &= \max(x_i - x_{i-1},\ x_{i+1} - x_i,\ \text{floor}) \\ \text{floor} &= \frac{\text{high} - \text{low}}{\min(100,\ m + 2)} \end{aligned}`,
          caption: 'The width of a kernel, in a group of $m$ trials sorted by x.',
        },
      ],
    },
  ],
  references: [PAPERS.tpe, PAPERS.components],
};

import { float, formula } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs, SQUARE, TWO_DIPS, tex } from './parts.ts';

export const GP: LessonInput = {
  version: 1,
  title: 'TPE and its rivals',
  summary: 'A Gaussian process on the same trials, and where CMA-ES fits in.',
  cover: { panel: 'versus' },
  experiment: {
    version: 1,
    objective: TWO_DIPS,
    steps: [{ trials: 10, space: { x: float(0, 10) }, sampler: { kind: 'tpe', gamma: 0.3 } }],
  },
  stages: [
    {
      title: 'Two models',
      panels: ['densities'],
      reveal: { label: 'Fit a Gaussian process', panels: ['versus'] },
      intro:
        'After ten random trials, TPE knows only where the good ones are and where the rest are. A **Gaussian process** (GP) models the other way round: at every x it predicts the value, with a band for how unsure it is.',
      question: {
        text: 'Where will the band be thinnest?',
        options: ['At the trials', 'Midway between trials', 'It is the same everywhere'],
        answer: 'At the trials',
      },
      task: 'Fit one to the same ten trials.',
      check: [{ fact: 'revealed' }],
      explanation: paragraphs(
        'The band pinches at each trial and swells in the gaps. The GP’s expected improvement is high where its prediction is low or its band is wide (Jones et al. 1998). It picks x = {gpNext:x}, and TPE picks {next:x}.',
        'Both are **Bayesian optimisation**: fit a model, and run the trial that promises most. The GP uses the values themselves, and TPE only their order.',
      ),
      formulas: [
        {
          tex: tex`\begin{gathered} \mathrm{EI}(x) = \sigma(x) \bigl(z\, \Phi(z) + \varphi(z)\bigr) \\ z = \frac{y^* - \mu(x)}{\sigma(x)} \end{gathered}`,
          caption: tex`For a prediction $\mu$ with spread $\sigma$, and the best so far $y^*$. $\Phi$ and $\varphi$ are the normal distribution and its density. This GP first rescales the values.`,
        },
      ],
    },
    {
      title: 'A race',
      experiment: {
        version: 1,
        objective: formula('(x - 1)**2 + (y + 2)**2'),
        steps: [{ trials: 20, space: SQUARE }],
      },
      variants: [{ name: 'TPE' }, { name: 'GP', sampler: { kind: 'gp' } }],
      seeds: 20,
      panels: ['race', 'map'],
      intro:
        'Both get 20 trials on a smooth bowl, and the first ten are the same random ones. The map shows one run of TPE.',
      question: {
        text: 'Over 20 seeds, which will win more often?',
        options: ['TPE', 'The GP', 'Neither'],
        answer: 'The GP',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 20 }],
      explanation: paragraphs(
        'The GP won {wins:GP} seeds and TPE {wins:TPE}, with medians of {median:GP} and {median:TPE}. A few values reveal a smooth shape. But an exact GP’s work grows with the cube of its trials, while TPE stays cheap and takes choices and conditions as they come.',
        '**CMA-ES** (Hansen 2016) is a third way. It draws a batch from one bell-shaped cloud, then moves and stretches the cloud towards the batch’s best. It is meant for continuous parameters and large budgets. This playground does not have it.',
      ),
    },
  ],
  references: [PAPERS.improvement, PAPERS.tpe, PAPERS.review, PAPERS.cma],
};

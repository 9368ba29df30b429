import { float, formula } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { example, PAPERS, paragraphs, SQUARE, TWO_DIPS, tex } from './parts.ts';

export const GP: LessonInput = {
  version: 1,
  title: 'TPE and its rivals',
  summary: 'A Gaussian process on the same trials, and the moving cloud of CMA-ES.',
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
      ),
    },
    {
      title: 'A cloud that learns',
      experiment: example('cma-valley'),
      view: { trial: 6 },
      panels: ['player', 'map'],
      intro:
        '**CMA-ES** (Hansen 2016) is a third way, with no model of the results. It draws a **generation** of six trials from one bell-shaped cloud, ranks them, and moves the cloud towards the best three. Here the good values lie in a slanted valley.',
      question: {
        text: 'The cloud began wide, with no slant. What will it look like after ten generations?',
        options: [
          'The same, but smaller',
          'Long, and lying along the valley',
          'Long, and lying across the valley',
        ],
        answer: 'Long, and lying along the valley',
      },
      task: 'Press Play, and watch the cloud to the end.',
      check: [{ fact: 'generations', atLeast: 10 }],
      solution: { view: { trial: 60 } },
      explanation: paragraphs(
        'After {generations} generations it is {elongation} times as long as it is wide. Steps along the valley were chosen again and again, and steps across it lost, so the cloud draws more of the first kind.',
        'It has learnt that x and y must change together. That takes many generations, so CMA-ES suits numbers that interact, and budgets of hundreds of trials.',
      ),
      formulas: [
        {
          tex: tex`\begin{gathered} m \leftarrow m + \sigma \sum_{i \le \mu} w_i\, y_i \\ C \leftarrow (1 - c)\, C + c \sum_{i \le \mu} w_i\, y_i\, y_i^{\top} \end{gathered}`,
          caption: tex`The centre $m$ and the shape $C$, from the steps $y_i$ of the best $\mu$ trials. The whole rule also learns from the losers and from the centre’s path, and adapts the step size $\sigma$.`,
        },
      ],
    },
    {
      title: 'A cloud at a wall',
      experiment: example('cma-valley'),
      panels: ['map', 'best'],
      controls: ['run'],
      intro:
        'The valley goes on falling until x = 11, but the range of x ends at 8. The cloud has come up against that wall.',
      question: {
        text: 'You move the wall. What becomes of the cloud?',
        options: [
          'It starts again from scratch',
          'It stays behind the old wall',
          'It slides on along the valley',
        ],
        answer: 'It slides on along the valley',
      },
      task: 'Drag the right-hand wall from 8 out to 12 or more, and watch the cloud. Then press Run.',
      check: [
        { fact: 'high:x', atLeast: 12 },
        { fact: 'bestAt:x', atLeast: 9, hint: 'Now press Run, until the best trial lies past x = 9.' },
      ],
      solution: { ranges: { x: { high: 13 } }, run: true },
      explanation: paragraphs(
        'The cloud kept its slant, so its next trials lay in the valley beyond the old wall. The best value fell from {bestBefore} to {best}, at x = {bestAt:x}.',
        'Optuna’s own CmaEsSampler does not do this: once a range has changed, it leaves that parameter out of its cloud, and draws it at random.',
      ),
    },
  ],
  references: [PAPERS.improvement, PAPERS.tpe, PAPERS.review, PAPERS.cma],
};

import type { LessonInput } from '../schema.ts';
import { example, paragraphs, tex } from './parts.ts';

export const CLIMB: LessonInput = {
  version: 1,
  title: 'Hill climbing',
  summary: 'Neighbours, local optima, restarts, and a wall that moves.',
  experiment: example('climb-hills'),
  stages: [
    {
      title: 'Four hills',
      view: { trial: 1 },
      panels: ['player', 'map', 'why'],
      intro:
        'A hill climber needs no model. It tries its **neighbours**, one step up or down in one parameter, and moves to the best if that is better. Here higher is better, the tallest hill is at the top right, and the climber starts at the bottom left.',
      question: {
        text: 'Where will its first climb end?',
        options: ['On the tallest hill', 'On the nearest hill', 'In a corner'],
        answer: 'On the nearest hill',
      },
      task: 'Press Play, and watch until the climber is stuck and jumps.',
      check: [
        { fact: 'restarts', atLeast: 1 },
        {
          fact: 'summit',
          atMost: 9,
          hint: 'This climb began on the tallest hill, and reached its top. Click the map at the bottom left, to start where the climber can get stuck.',
        },
      ],
      solution: { view: { trial: 30 } },
      explanation: paragraphs(
        'The first climb ended at a height of {summit}, though the tallest hill reaches 10. Every neighbour was lower: a **local optimum**. From there, the climber cannot tell it from the best one.',
        'So it **restarts** from a random point that it has not tried. It finds the tallest hill only when a restart lands on that hill’s slopes.',
      ),
      formulas: [
        {
          tex: tex`x \leftarrow \operatorname*{arg\,max}_{x' \,\in\, N(x)} f(x') \quad \text{if } f(x') > f(x)`,
          caption: 'N(x) are the neighbours of x: up to two for each range. No point is evaluated twice.',
        },
      ],
    },
    {
      title: 'A wall that moves',
      experiment: example('climb-wall'),
      panels: ['map', 'densities', 'best'],
      controls: ['run'],
      intro:
        'This landscape has one hill, with its summit at x = 13. The range of x ends at 8, so the climb has stopped at the wall.',
      question: {
        text: 'You move the wall and run again. Where does the climber begin?',
        options: ['At its first start', 'At a random point', 'At its best point so far'],
        answer: 'At its best point so far',
      },
      task: 'Drag the right-hand wall from 8 out to 14 or more. Then press Run.',
      check: [
        { fact: 'high:x', atLeast: 13 },
        { fact: 'bestAt:x', is: 13, hint: 'Now press Run, until the climb reaches the summit.' },
      ],
      solution: { ranges: { x: { high: 15 } }, run: true },
      explanation: paragraphs(
        'It walked on from the wall, and the best value rose from {bestBefore} to {best} at x = {bestAt:x}. The old point was a local optimum only because its better neighbour was out of bounds.',
        'Whatever the sampler, a best trial that sits on a bound is a hint to look beyond it.',
      ),
    },
  ],
};

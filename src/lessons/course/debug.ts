import type { Parameter } from '../../core/space/parameter.ts';
import type { Plan } from '../../objectives/gallery/problem.ts';
import type { LessonInput } from '../schema.ts';
import { PAPERS, paragraphs } from './parts.ts';

/** The table has levels 0 to 5 of each. */
const levels = (low: number, high: number): Parameter => ({ type: 'int', low, high, limits: [0, 5] });

const FIRST_GUESS: Plan['steps'][number] = {
  trials: 30,
  sampler: { kind: 'frontier' },
  space: { n_units_1: levels(0, 2), n_units_2: levels(0, 2), init_lr: levels(2, 5) },
};

const LONGER = { ...FIRST_GUESS, trials: 45 };

export const DEBUG: LessonInput = {
  version: 1,
  title: 'Debug a real study',
  summary: 'Read its findings, fix it, and race it against bounds that widen themselves.',
  cover: { part: 2, panel: 'best' },
  experiment: {
    version: 1,
    objective: { table: 'protein_structure' },
    defaults: {
      activation_fn_1: 'relu',
      activation_fn_2: 'relu',
      batch_size: 2,
      dropout_1: 0,
      dropout_2: 1,
      lr_schedule: 'cosine',
    },
    steps: [FIRST_GUESS],
  },
  stages: [
    {
      title: 'Read',
      panels: ['best'],
      reveal: { label: 'Show the findings', panels: ['findings'] },
      intro:
        'These are the errors of real neural networks, trained on protein data (Klein and Hutter 2019). The study tunes two layers’ widths and the learning rate, each as a numbered level. After {trials} trials, it is stuck at {best}.',
      question: {
        text: 'The best value has stopped falling. Is the tuning finished?',
        options: ['Yes: it has converged', 'This plot cannot say'],
        answer: 'This plot cannot say',
      },
      task: 'Ask what the trials say about the ranges.',
      check: [{ fact: 'findings' }],
      explanation: paragraphs(
        'A flat line means at most that the search has found the best **within its ranges**. Here the best trial has the widest layers on offer, level 2 or 64 units, and the lowest learning rate.',
        'In each plot, blue marks the best trials, solid lines the bounds, and a dashed line the proposed one. The Study view shows such findings for any study, including your own from Optuna.',
      ),
    },
    {
      title: 'Fix',
      panels: ['findings', 'best'],
      controls: ['run'],
      intro: 'A finding offers a fix, which applies from the next trial on, and all earlier trials are kept.',
      question: {
        text: 'What will wider ranges do to the best error?',
        options: ['Nothing', 'Lower it by about 1%', 'Lower it by 10% or more'],
        answer: 'Lower it by 10% or more',
      },
      task: 'Use the fixes to move all three bounds. Then press Run.',
      check: [
        { fact: 'high:n_units_1', atLeast: 3, hint: 'The upper bound of n_units_1 has not moved yet.' },
        { fact: 'high:n_units_2', atLeast: 3, hint: 'The upper bound of n_units_2 has not moved yet.' },
        { fact: 'low:init_lr', atMost: 1, hint: 'The lower bound of init_lr has not moved yet.' },
        { fact: 'improved', atLeast: 10, hint: 'Now press Run, and again if the error has hardly fallen.' },
      ],
      solution: { mend: true, run: true },
      explanation: paragraphs(
        'In the first ranges the best error was {bestFirst}. It is now {best}, which is {improved}% lower.',
        'Read the findings again: the best trials may now press against the new bounds. Debugging a search is a loop of reading, fixing and running.',
      ),
    },
    {
      title: 'By itself',
      variants: [
        { name: 'Fixed bounds', steps: [LONGER] },
        { name: 'Self-widening', steps: [{ ...LONGER, widen: true }] },
      ],
      seeds: 20,
      panels: ['race', 'best'],
      intro:
        'A run can do that loop itself, and move a bound whenever its best trial sits on it. Both searches start from the same narrow ranges, with up to 45 trials. The best so far is that of one run with fixed bounds.',
      question: {
        text: 'On how many of 20 seeds will the bounds that widen themselves win?',
        options: ['About half', 'All, or nearly all', 'Hardly any'],
        answer: 'All, or nearly all',
      },
      task: 'Start the race.',
      check: [{ fact: 'seeds', atLeast: 20 }],
      explanation: paragraphs(
        'They won {wins:Self-widening} seeds, with a median error of {median:Self-widening} against {median:Fixed bounds}. More trials cannot find what lies outside the ranges.',
        'Widening follows a slope, so it misses a better dip behind a rise. It also knows nothing of cost, such as a wider layer’s, so give a parameter **limits** where that matters.',
      ),
    },
  ],
  references: [PAPERS.table],
};

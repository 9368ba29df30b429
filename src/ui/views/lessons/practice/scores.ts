import * as z from 'zod/mini';
import { createStore } from 'zustand';
import { perObject } from '../../../../core/records.ts';
import type { Workspace } from '../../../../workspace/workspace.ts';
import { hookFor } from '../../../state/hooks.ts';
import { keep, kept } from '../notes.ts';

/** In the order of their addresses: `#lesson.practice` and `#lesson.practice/2`. */
export const DRILLS = [
  {
    kind: 'pick',
    title: 'Pick the next trial',
    summary: 'A new search each round. Which candidate will TPE run?',
  },
  {
    kind: 'fault',
    title: 'What is wrong with this space?',
    summary: 'A new study each round. Find the fault in its ranges.',
  },
] as const;

const scoreSchema = z.object({
  /** It makes the round on show, so that a reload gives no second try. */
  key: z.string(),
  answer: z.optional(z.string()),
  right: z.number(),
  rounds: z.number(),
  streak: z.number(),
});

export type Score = z.output<typeof scoreSchema>;

const scoresSchema = z.object({ pick: z.optional(scoreSchema), fault: z.optional(scoreSchema) });

type Scores = z.output<typeof scoresSchema>;

export const scoresOf = perObject((workspace: Workspace) =>
  createStore<Scores>(() => kept(workspace, 'practice', scoresSchema) ?? {}),
);

export const useScores = hookFor(scoresOf);

export function putScores(workspace: Workspace, scores: Scores): void {
  scoresOf(workspace).setState(scores, true);
  keep(workspace, 'practice', Object.keys(scores).length > 0 && scores);
}

export function scoreText(score: Score | undefined): string {
  return score?.rounds ? `${score.right} of ${score.rounds} right` : '';
}

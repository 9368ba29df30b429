import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import * as z from 'zod/mini';
import { createStore } from 'zustand';
import { recent } from '../../../core/recent.ts';
import { perObject } from '../../../core/records.ts';
import type { Place } from '../../../experiment/place.ts';
import { parseExperiment } from '../../../experiment/schema.ts';
import { actionsSchema, factListSchema, viewSchema } from '../../../lessons/work.ts';
import type { Workspace } from '../../../workspace/workspace.ts';
import { hookFor } from '../../state/hooks.ts';
import { keep, kept, keptKeys } from './kept.ts';

export type LessonPlace = NonNullable<Place['lesson']>;

const notesSchema = z.extend(actionsSchema, {
  prediction: z.optional(z.string()),
  /** The facts that the explanation quotes, and the plots that it describes. */
  outcome: z.optional(factListSchema),
  setting: z.optional(
    z.object({
      experiment: z.pipe(
        z.unknown(),
        z.transform((input) => parseExperiment(input)),
      ),
      view: viewSchema,
      variant: z.optional(z.number()),
    }),
  ),
  /** It outlasts starting the part again. */
  finished: z.optional(z.boolean()),
});

/** What the learner has done in one stage. */
export type Notes = z.output<typeof notesSchema>;

type Notebook = Record<string, Notes | undefined>;

const digests = recent<string>(1);

/** A teacher's lesson is packed into its id, which is too long for a key. */
export function keyOf({ id, stage }: LessonPlace): string {
  return `${id.length > 40 ? digests(id, () => bytesToHex(sha256(utf8ToBytes(id))).slice(0, 20)) : id}/${stage}`;
}

export const notebookOf = perObject((_: Workspace) =>
  createStore<Notebook>(() => {
    const keys = keptKeys().filter((key) => key.includes('/'));
    return Object.fromEntries(keys.map((key) => [key, kept(key, notesSchema)]));
  }),
);

export const useNotebook = hookFor(notebookOf);

const NONE: Notes = {};

export const notesIn = (notebook: Notebook, place: LessonPlace): Notes => notebook[keyOf(place)] ?? NONE;

export const notesOf = (workspace: Workspace, place: LessonPlace): Notes =>
  notesIn(notebookOf(workspace).getState(), place);

export const useNotes = (place: LessonPlace): Notes => useNotebook((notebook) => notesIn(notebook, place));

export function putNotes(workspace: Workspace, changes: Notebook): void {
  notebookOf(workspace).setState(changes);
  for (const [key, notes] of Object.entries(changes)) keep(key, notes);
}

export function note(workspace: Workspace, place: LessonPlace, change: Notes): void {
  putNotes(workspace, { [keyOf(place)]: { ...notesOf(workspace, place), ...change } });
}

export function clearNotes(workspace: Workspace, place: LessonPlace): void {
  putNotes(workspace, { [keyOf(place)]: { finished: notesOf(workspace, place).finished } });
}
